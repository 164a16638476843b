"""Rows of cells as a sheet shows them, and the kind of thing that a cell holds."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from research.sources.readers.prose import one_line
from research.text.money import CURRENCY_SIGNS

WORD, FIGURE, YEAR, DATE, NOTHING = "word", "figure", "year", "date", ""

_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}\.?"
_DATE = re.compile(
    rf"(?:\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}|\d\d?[-. ]+{_MONTH}[-, ]+\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}})(?:[T ]\d.*)?"
    r"|\d{4}-[01]\d|\d{4}年\d.*",
    re.IGNORECASE,
)
_FIGURE = re.compile(
    rf"[-+−(]?(?:[A-Z]{{0,2}}[{CURRENCY_SIGNS}] ?|(?:USD|EUR|GBP|CHF|JPY) ?)?[-−(]?\.?\d[\d.,'’\s]*(?:[eE][-+]?\d+)?\)?"
    rf"(?: ?[%{CURRENCY_SIGNS}円]|[xkKmM]|bn| (?:[A-Z]{{3}}|k?g|k?m²?|bps|zł|kr))?\)?"
)
_YEAR = re.compile(r"(?:19|20)\d\d")
NO_VALUE = re.compile(
    rf"[{CURRENCY_SIGNS}]? ?[-–—−.?:*]*|n[/.]?[adm]\.?|null|none|nan|nil|tb[acd]|unknown|missing"
    r"|#[A-Z/0]+[!?]?|=.* \(not computed\)",
    re.IGNORECASE,
)


class Row(NamedTuple):
    number: int  # among the rows that are shown; where numbers are skipped, rows are empty
    cells: list[str]
    is_bold: bool = False
    spans: Mapping[int, int] = {}  # the width of each cell that is merged across, by its column
    sheet_row: int = 0  # as a spreadsheet numbers it

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[int]:
        return [column for column, cell in enumerate(self.cells) if cell]


def numbered(rows: Iterable[Sequence[str]]) -> Iterable[Row]:
    for number, row in enumerate(rows, 1):
        whole = "".join(row)
        is_clean = whole.isprintable() and "  " not in whole and "#" not in whole  # most are, and it is far quicker
        cells = list(map(str.strip if is_clean else one_line, row))
        if any(cells):
            yield Row(number, cells, sheet_row=number)


def kind(cell: str) -> str:
    if NO_VALUE.fullmatch(cell):
        return NOTHING
    if _YEAR.fullmatch(cell):
        return YEAR
    return DATE if _DATE.fullmatch(cell) else FIGURE if _FIGURE.fullmatch(cell) else WORD


def column_kinds(rows: Sequence[Row]) -> dict[int, str]:
    """What each column that is in use mostly holds. Figures that only happen to look like years are figures."""
    counts: dict[int, Counter[str]] = {}
    for row in rows:
        for column in row.filled:
            counts.setdefault(column, Counter())[kind(row.cells[column])] += 1
    kinds = {}
    for column, count in sorted(counts.items()):
        del count[NOTHING]
        if count[FIGURE]:
            count[FIGURE] += count.pop(YEAR, 0)
        kinds[column] = max(count, key=lambda found: (count[found], found != WORD), default=NOTHING)
    return kinds


def has_figures(row: Row) -> bool:
    return any(kind(cell) in (FIGURE, DATE) for cell in row.cells if cell)
