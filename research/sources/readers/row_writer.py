"""Writes the tables of sheets as a reading's text, and keeps the place of each row."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from research.sources.readers.grid import Row
from research.sources.readers.limits import check_length
from research.sources.readers.prose import heading
from research.sources.readers.side_by_side import strips
from research.sources.readers.tables import Line, table_lines
from research.sources.reading import Reading, Region
from research.text.messages import MessageText

_SINGLE_REGIONS = 5000  # after these, a region stands for a run of rows, as a million would fill the memory
_RUN = 500
_MOST_TITLES = 20


class RowWriter:
    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._regions: list[Region] = []
        self._run: list[str] = []
        self._sheet, self._first_row, self._length = "", 0, 0

    def add_sheet(self, name: str, rows: Iterable[Row], remarks: Sequence[tuple[int, str]] = ()) -> None:
        self._sheet = name
        for number, (row, text) in enumerate(_paragraphs(name, rows, remarks)):
            if name and not number:
                self._add(0, heading(name))
            self._add(row, text)
        self._end_run()

    def reading(self, title: str = "", gaps: Iterable[MessageText] = ()) -> Reading:
        return Reading("\n\n".join(self._pieces), title, regions=tuple(self._regions), gaps=tuple(dict.fromkeys(gaps)))

    def _add(self, row: int, text: str) -> None:
        size = len(self._run)
        follows = self._first_row and row == self._first_row + size
        if not follows or size == _RUN or len(self._regions) < _SINGLE_REGIONS:
            self._end_run()
            self._first_row = row
        self._run.append(text)

    def _end_run(self) -> None:
        if self._run:
            self._pieces.append(piece := "\n\n".join(self._run))
            end, lengths = self._length + len(piece), tuple(map(len, self._run)) if len(self._run) > 1 else ()
            if self._sheet or self._first_row:
                self._regions.append(Region(self._length, end, sheet=self._sheet, row=self._first_row, run=lengths))
            check_length(end)
            self._length, self._run = end + 2, []


def _paragraphs(sheet: str, rows: Iterable[Row], remarks: Sequence[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Each table after a sheet's first gets a heading, so that its rows are never taken for the one before."""
    names, count = None, 0
    waiting: list[Line] = []
    for is_strip, strip in groupby(strips(rows), bool):
        for line in table_lines(filter(None, strip)) if is_strip else ():
            if line.names is None:
                waiting.append(line)
                if len(waiting) > _MOST_TITLES:
                    yield waiting.pop(0)[:2]
                continue
            if line.names and line.names is not names:
                count += 1
                if names is not None:
                    title = waiting[-1].text[:100] if waiting and waiting[-1].row >= line.row - 4 else f"Table {count}"
                    yield 0, heading(f"{sheet}, {title}" if sheet else title)
            names = line.names
            if waiting:
                yield from (title_line[:2] for title_line in waiting)
                waiting = []
            yield line.row, line.text
    yield from (line[:2] for line in waiting)
    yield from remarks
