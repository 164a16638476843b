"""Gathers the rows in a reading's text into tables."""

import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, takewhile
from operator import attrgetter

from research.sources.readers.grid import DATE, FIGURE, YEAR, kind
from research.sources.tables.rows import LONGEST_HEADER, MOST_COLUMNS, paragraphs

SECTION = "\0section"
_BATCH = 2000
_TRY_BATCH_EVERY = 20  # rows
_SECTION_TITLE = re.compile(r"(?!(?:table|figure|exhibit) \d).{0,60}[^.!?。]", re.IGNORECASE)


@dataclass
class Cells:
    """A column. Each distinct text is kept once, as most columns repeat a few."""

    texts: dict[str, int] = field(default_factory=lambda: {"": 0})
    codes: array = field(default_factory=lambda: array("i"))


@dataclass
class Found:
    heading: str
    title: str
    caption: str = ""
    columns: dict[str, Cells] = field(default_factory=dict)
    starts: array = field(default_factory=lambda: array("q"))
    ends: array = field(default_factory=lambda: array("q"))
    sections: list[tuple[int, str]] = field(default_factory=list)  # a title among the rows, and the row after it

    def add(self, row: dict[str, str], start: int, end: int) -> None:
        if not row.keys() <= self.columns.keys():
            self._widen(list(row))
        for header, cells in self.columns.items():
            cells.codes.append(cells.texts.setdefault(row.get(header, ""), len(cells.texts)))
        self.starts.append(start)
        self.ends.append(end)

    def add_full_rows(self, text: str) -> None:
        """Takes the rows that follow and fill every column a batch at a time, which is several times quicker."""
        cells = "; ".join(f"{re.escape(header)}: ([^;\\n]+)" for header in self.columns)
        shape = re.compile(rf"\n\n{cells}(?=\n\n|\Z)|")  # the empty match marks where they end
        while batch := list(islice(takewhile(attrgetter("lastindex"), shape.finditer(text, self.ends[-1])), _BATCH)):
            self.starts.extend([row.start() + 2 for row in batch])
            self.ends.extend(map(re.Match.end, batch))
            for column, texts in zip(
                self.columns.values(), zip(*map(re.Match.groups, batch), strict=True), strict=True
            ):
                known = column.texts
                column.codes.extend([known.setdefault(cell, len(known)) for cell in texts])

    def takes(self, row: dict[str, str], caption: str, between: list[str], is_sheet: bool) -> bool:
        """A row omits its empty cells, so it need not have all the headers, nor only those seen so far."""
        shared = len(row.keys() & self.columns.keys())
        if caption != self.caption and len(row) > 1:
            return False
        if caption and all(map(_SECTION_TITLE.fullmatch, between)):
            between = []
        if "\x001" in row:
            return shared == len(row) == len(self.columns) and (is_sheet or not between)
        if is_sheet:  # its reader puts a heading between tables
            return shared > 0 and (shared == len(row) or len(self.columns) < MOST_COLUMNS)
        if between:
            return shared == len(row) > 1 and len(between) == 1 and bool(_SECTION_TITLE.fullmatch(between[0]))
        named = shared - ("" in row and "" in self.columns)
        return named > 0 and 2 * shared >= len(row) + ("" in row) and len(self.columns) < MOST_COLUMNS

    def is_table(self, is_sheet: bool) -> bool:
        """Prose has colons and semicolons too."""
        kinds = (kind(text) for cells in self.columns.values() for text in cells.texts)
        named = [header for header in self.columns if header and header[0] != "\0"]
        if len(self.starts) > 1 and (len(named) > 1 or (is_sheet and named) or (named and len(self.columns) > 1)):
            return True
        is_enough = len(named) > 1 or len(self.starts) > (1 if len(self.columns) > 1 else 2)
        return is_enough and any(found in (FIGURE, DATE, YEAR) for found in kinds)

    def _widen(self, headers: list[str]) -> None:
        order = list(self.columns)
        for position, header in enumerate(headers):
            if header not in self.columns:
                self.columns[header] = Cells(codes=array("i", bytes(4 * len(self.starts))))
                later = next((other for other in headers[position + 1 :] if other in order), None)
                order.insert(len(order) if later is None else order.index(later), header)
        self.columns = {header: self.columns[header] for header in order}


def find_tables(text: str, is_sheet: bool) -> Iterator[Found]:
    table, heading, between = None, "", list[str]()
    coming = paragraphs(text, is_sheet)
    while found := next(coming, None):
        start, paragraph, row, caption = found
        if paragraph.startswith("# "):
            if table and table.is_table(is_sheet):
                yield table
            table, heading, between = None, paragraph[2:], []
            continue
        if row and table and table.takes(row, caption, between, is_sheet):
            if between and not paragraph.startswith(f"{caption};"):  # such rows name their section themselves
                table.sections.append((len(table.starts), between[-1]))
        elif not row or (table and len(row) == 1 and len(table.columns) > 1) or (is_sheet and _is_note(row, table)):
            between = [*between[-2:], paragraph[:LONGEST_HEADER]]
            continue
        else:
            if table and table.is_table(is_sheet):
                yield table
            elif table:
                between = [text[table.starts[-1] : table.ends[-1]][:LONGEST_HEADER], *between][-3:]
            table = Found(heading, caption or " / ".join(between), caption)
            table.sections += [(0, title) for title in between[-1:]]
        table.add(row, start, start + len(paragraph))
        between = []
        if is_sheet and len(table.starts) % _TRY_BATCH_EVERY == 0:
            table.add_full_rows(text)
            coming = paragraphs(text, is_sheet, table.ends[-1] + 2)
    if table and table.is_table(is_sheet):
        yield table


def _is_note(row: dict[str, str], table: Found | None) -> bool:
    """A line with a semicolon, amid the rows of a sheet's table, must not end it."""
    return table is not None and len(table.starts) > 1 and "\x001" in row and "\x001" not in table.columns
