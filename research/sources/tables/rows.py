"""A text's paragraphs, with the cells of those that are rows: "Year: 2024; Revenue: 12".

Readers repeat a table's title before each row, or its scale after it. That is the row's caption, and no cell.
"""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

MOST_COLUMNS = 1000
LONGEST_HEADER = 200
_SCALE = r"thousand|million|billion|000|\b(?:m|mn|bn|k|mio|mrd|tsd)\b|[単单]位"
_SCALE_AFTER = re.compile(rf" (\((?=[^()]*(?:{_SCALE}))[^()]*\))$", re.IGNORECASE)
_PATH = re.compile(r"([^:;—]+) — (?=[^;]+: )")  # of a list in JSON or XML
_LIKE_A_TITLE = re.compile(
    rf"^(?:table|exhibit) \w+:|^[^:]*(?:(?:{_SCALE})[^:]*\)|\bended\b|\bas of\b)|^[^:]{{30,}}$", re.IGNORECASE
)


class Paragraph(NamedTuple):
    start: int
    text: str
    cells: dict[str, str]  # by header; "" stands for none, and "\0" with a number for a place in a row without any
    caption: str = ""


def paragraphs(text: str, is_sheet: bool, offset: int = 0) -> Iterator[Paragraph]:
    caption, recent = "", ""
    for (start, paragraph), (_, following) in pairwise(chain(_split(text, offset), [(0, "")])):
        if is_sheet:
            yield Paragraph(start, paragraph, _cells(paragraph))
            continue
        first, border, rest = paragraph.partition("; ")
        is_repeated = border and following.startswith(f"{first}; ")
        if border and (first == caption or (is_repeated and (_LIKE_A_TITLE.search(first) or first[:20] in recent))):
            yield Paragraph(start, paragraph, _cells(rest), caption := first)
        elif (path := _PATH.match(paragraph)) and (path[1] == caption or following.startswith(path[0])):
            yield Paragraph(start, paragraph, _cells(paragraph[path.end() :]), caption := path[1])
        elif scale := _SCALE_AFTER.search(paragraph[-LONGEST_HEADER:]):
            yield Paragraph(start, paragraph, _cells(paragraph.removesuffix(scale[0])), scale[1])
        else:
            yield Paragraph(start, paragraph, _cells(paragraph))
        if not border:
            recent = f"{recent} {paragraph.removeprefix('# ')[:LONGEST_HEADER]}"[-2 * LONGEST_HEADER :]


def _split(text: str, start: int) -> Iterator[tuple[int, str]]:
    while start < len(text):
        end = text.find("\n\n", start)
        end = len(text) if end < 0 else end
        yield start, text[start:end]
        start = end + 2


def _cells(paragraph: str) -> dict[str, str]:
    """Empty for what cannot be a row."""
    if "\n" in paragraph:
        return {}
    pieces = paragraph.split("; ")
    if ": " not in paragraph:
        is_row = 1 < len(pieces) < MOST_COLUMNS and all(len(piece) < 80 for piece in pieces)
        return {f"\0{place}": piece for place, piece in enumerate(pieces, 1)} if is_row else {}
    row: dict[str, str] = {}
    last = ""
    for piece in pieces:
        header, colon, value = piece.partition(": ")
        if colon and len(header) <= LONGEST_HEADER:
            while header in row:
                header += "′"
            row[last := header] = value
        else:
            row[last] = f"{row[last]}; {piece}" if row else piece
    return {} if list(row) == [""] or len(row) > MOST_COLUMNS else row
