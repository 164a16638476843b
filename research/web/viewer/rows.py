"""The rows of a sheet around a quote, set out in their columns again."""

from dataclasses import dataclass, field
from typing import NamedTuple

from research.models import Source
from research.text.rows import read_row
from research.web.viewer.window import Window

_ROWS_AROUND = 15


class Line(NamedTuple):
    number: int
    text: str
    cells: dict[str, str]  # by header; empty for a title or a note
    is_quoted: bool


@dataclass
class Grid:
    headers: list[str] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)

    @property
    def rows(self) -> list[tuple[Line, list[str]]]:
        return [(line, [line.cells.get(header, "") for header in self.headers]) for line in self.lines]

    def add(self, line: Line) -> None:
        """An empty cell is not stored, so a column that is new goes after the one that it follows here."""
        place = 0
        for header in line.cells:
            if header not in self.headers:
                self.headers.insert(place, header)
            place = self.headers.index(header) + 1
        self.lines.append(line)


def grids_of(source: Source, window: Window) -> list[Grid]:
    """One for each table."""
    spot, (start, end) = source.spot(*window.quote), window.quote
    if end <= start or not spot.row:
        return []
    grids: list[Grid] = []
    for region in source.layout.within(window.start, window.end):
        is_whole = window.start <= region.start and region.end <= window.end
        if is_whole and region.row and region.sheet == spot.sheet and abs(region.row - spot.row) <= _ROWS_AROUND:
            text = "".join(window.marked(region.start, region.end))
            line = Line(region.row, text, read_row(text), region.start < end and start < region.end)
            if not grids or _begins_a_table(line, grids[-1]):
                grids.append(Grid())
            grids[-1].add(line)
    return grids


def _begins_a_table(line: Line, grid: Grid) -> bool:
    return bool(line.cells and grid.headers) and 2 * len(line.cells.keys() & grid.headers) <= len(line.cells)
