"""What a text is made of, in a few words."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import TypeVar

T = TypeVar("T")
_TABLES = ("csv", "tsv", "xlsx")
_SAMPLE = 20_000  # characters
_SHORT_LINE = re.compile(r"(?:\A|(?<=\n\n))(#{1,6} +[^\n]{1,300}|[^\n]{4,120})(?=\n\n|\Z)")
_IN_CAPITALS = re.compile(
    r"(?:\w{1,9} \w{1,3}\. )?[^\W\d_]{3}[^\d]{3,}(?:\d{1,4}\D*)?(?<![.,;:])"
)  # "ITEM 2. PROPERTIES"
_CHARACTERS_A_HEADING = 20_000


def short_lines(text: str) -> Iterator[tuple[str, int]]:
    """The paragraphs that may be headings, marked as such or not, and where each starts."""
    return ((match[1], match.start()) for match in _SHORT_LINE.finditer(text))


def unmarked_headings(text: str) -> dict[int, str]:
    """By where they start, the lines in capitals of a long text that marks few headings, as many PDFs do."""
    if (text.count("\n# ") + 1) * _CHARACTERS_A_HEADING >= len(text):
        return {}
    return {start: line for line, start in short_lines(text) if line.isupper() and _IN_CAPITALS.fullmatch(line)}


def headings(text: str) -> dict[str, int]:
    """Where each first stands."""
    marked = {start: line[2:] for line, start in short_lines(text) if line.startswith("# ")}
    found: dict[str, int] = {}
    for start, heading in sorted((marked | unmarked_headings(text)).items()):
        found.setdefault(heading[:80], start)
    return found


def kind_of(file_name: str) -> str:
    return PurePosixPath(file_name).suffix.lower().removeprefix(".").partition("#")[0] or "file"


def columns(file_name: str, text: str) -> list[str]:
    """A table is stored as a paragraph a row, "header: value; header: value". Any other file has no columns."""
    if kind_of(file_name) not in _TABLES:
        return []
    rows = [row for row in text[:_SAMPLE].split("\n\n") if not row.startswith("# ")]
    names = Counter(cell.partition(": ")[0] for row in rows for cell in row.split("; ") if ": " in cell)
    return [name for name, count in names.items() if count > 1 or len(rows) == 1]


def spread(items: Sequence[T], most: int) -> list[T]:
    """Evenly from the start to the end, as the first few headings of a long text say little of the rest."""
    return list(items) if len(items) <= most else [items[place * len(items) // most] for place in range(most)]
