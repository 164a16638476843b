"""Running headers and footers, which are read once, and page numbers, which are not read."""

import re
from collections import Counter

from research.sources.readers.pdf_shapes import Phrase, Row, Sheet, is_amount, rows_of

_MARGIN = 0.1
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page|seite|p\.)? ?\d+(?: ?(?:of|von|/) ?\d+)?\W*")
Key = tuple[int, str, int | None]


def drop_running_lines(sheets: list[Sheet]) -> None:
    """A running line stands, but for its page number, in the same place on many pages."""
    margins = [[(row, _keys(row, page)) for row in _margin_rows(sheet)] for page, sheet in enumerate(sheets)]
    seen = Counter(key for rows in margins for _, keys in rows for key in keys)
    often = max(3, len(sheets) / 3)
    said: set[Key] = set()
    for sheet, rows in zip(sheets, margins, strict=True):
        dropped: list[Phrase] = []
        for row, keys in rows:
            if running := {key for key in keys if seen[key] >= often}:
                dropped += [phrase for phrase in row if running & said or _PAGE_NUMBER.fullmatch(phrase.text)]
                said |= running
        if len(dropped) < len(sheet.phrases):
            sheet.phrases = [phrase for phrase in sheet.phrases if all(phrase is not other for other in dropped)]


def _margin_rows(sheet: Sheet) -> list[Row]:
    """A page that was printed from the web ends where its text does. A table's header or row is no running line."""
    rows = rows_of(sheet.phrases)
    return [
        row
        for row in rows
        if min(row[0].baseline, sheet.height - row[0].baseline) < _MARGIN * sheet.height or _is_folio(row, rows)
        if len(row) < 4 and sum(is_amount(phrase.text) for phrase in row) < 2 and not _heads_columns(row, rows)
    ]


def _is_folio(row: Row, rows: list[Row]) -> bool:
    return row is rows[-1] and len(row) == 1 and bool(_PAGE_NUMBER.fullmatch(row[0].text))


def _heads_columns(row: Row, rows: list[Row]) -> bool:
    near = (other for other in rows if 0 < abs(other[0].baseline - row[0].baseline) < 2.5 * row[0].size)
    return len(row) > 1 and any(len(other) > 1 and any(is_amount(p.text) for p in other[1:]) for other in near)


def _keys(row: Row, page: int) -> set[Key]:
    text, height = " ".join(phrase.text for phrase in row), round(row[0].baseline / 4)
    if text.isdecimal() and len(text) < 6:
        return {(0, "", int(text) - page)}
    numbers = re.finditer(r"\d{1,6}", text[:200])
    return {(height, text, None), *((height, text[: n.start()] + text[n.end() :], int(n[0]) - page) for n in numbers)}
