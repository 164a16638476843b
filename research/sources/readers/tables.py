"""Tables as paragraphs, a row each, in which every value keeps its column's header."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from typing import NamedTuple

from research.sources.readers import table_heads as heads
from research.sources.readers.grid import FIGURE, WORD, YEAR, Row, column_kinds, has_figures, kind, numbered
from research.sources.readers.limits import check_length

_LOOK_AHEAD = 30
_LONG_TABLE = 200  # rows, after which words among figures are odd values and no header, unless they are set apart
_NOTE = re.compile(r"(?:sources?|notes?|quelle|注|出典)\b.*|[*†#].*|(?:\S+ ){5,}\S+\.", re.IGNORECASE)
_FALSE_BORDER = re.compile(r"; (?=.*: )")


class Line(NamedTuple):
    row: int
    text: str
    names: Sequence[str] | None = None  # of its table's columns; None for a title or a note


def labelled(header: Sequence[str], row: Sequence[str]) -> str:
    """Punctuation within a cell that could pass for a border between cells gets a no-break space."""
    cells = zip_longest(map(_label, header), row, fillvalue="")
    return "; ".join(label + _FALSE_BORDER.sub(";\xa0", value) for label, value in cells if value)


def table_paragraphs(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """For a table that does not mark its header. Titles and notes stay as paragraphs."""
    length = 0
    for line in table_lines(numbered(rows)):
        check_length(length := length + len(line.text))
        yield line.text


def table_lines(rows: Iterable[Row]) -> Iterator[Line]:
    """Reads down the rows, which may hold several tables. Only a few are in memory at a time."""
    coming = iter(rows)
    ahead = deque(islice(coming, _LOOK_AHEAD))
    table, last, is_apart = None, 0, True
    while ahead:
        row, taken = ahead[0], 1
        is_apart = is_apart or row.number > last + 1
        is_alone = len(row.cells) - row.cells.count("") == 1
        if table and is_alone and table.is_aside(ahead, is_apart):
            yield Line(row.sheet_row, labelled((), row.cells))
            is_apart = True
        elif table and row.cells in table.head:
            is_apart = False
        elif table and is_apart and table.figures and heads.is_detail(row) and len(_block(list(ahead))) == 1:
            yield Line(row.sheet_row, labelled([row.cells[row.filled[0]]], [row.cells[row.filled[1]]]))
        elif table and not table.ends_at(ahead, is_apart):
            yield Line(row.sheet_row, table.paragraph(row), table.names)
            is_apart = False
        elif table := _table_at(list(ahead)):
            taken, is_apart = len(table.head), False
            if not taken:
                yield Line(row.sheet_row, table.paragraph(row), table.names)
        else:
            yield Line(row.sheet_row, labelled((), row.cells))
        for _ in range(taken or 1):
            last = ahead.popleft().number
            if following := next(coming, None):
                ahead.append(following)


@dataclass
class _Table:
    kinds: dict[int, str]
    head: list[list[str]] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    is_pairs: bool = False
    is_dense: bool = False
    length: int = 0

    def __post_init__(self) -> None:
        self.labels = [_label(name) for name in self.names]
        self.columns = sorted(
            {*self.kinds, *(column for level in self.head for column, name in enumerate(level) if name)}
        )
        self.figures = [column for column, found in self.kinds.items() if found == FIGURE]

    def paragraph(self, row: Row) -> str:
        self.length += 1
        if self.is_pairs:
            cells = [row.cells[column] for column in row.filled]
            return labelled(cells[::2], cells[1::2])
        if not self.names:  # a value is then known by its place alone
            return labelled(
                (), [cell or "–" * (self.is_dense and at in self.kinds) for at, cell in enumerate(row.cells)]
            )
        if len(row.cells) <= len(self.labels) and not row.spans and "; " not in "".join(row.cells):
            return "; ".join([label + cell for label, cell in zip(self.labels, row.cells, strict=False) if cell])
        names = self.names + [f"Column {column + 1}" for column in range(len(self.names), len(row.cells))]
        for column, width in row.spans.items():
            if column > self.columns[0]:
                spanned = [name for name in names[column + 1 : column + width] if not name.startswith("Column ")]
                names[column] = " / ".join([names[column], *spanned])
        return labelled(names, row.cells)

    def is_aside(self, ahead: deque[Row], is_apart: bool) -> bool:
        """Whether a cell that is alone in its row is a title or a note, and not a record with one value."""
        row = ahead[0]
        if (
            len(self.columns) == 1
            or row.filled[0] > self.columns[0]
            or kind(text := row.cells[row.filled[0]]) == FIGURE
        ):
            return self.is_pairs
        if is_apart or row.is_bold or row.spans or not self.names or _NOTE.fullmatch(text):
            return True
        return len(ahead) > 2 and len(ahead[1].filled) > 1 and heads.names_figures(ahead[1], ahead[2])

    def ends_at(self, ahead: deque[Row], is_apart: bool) -> bool:
        row = ahead[0]
        if self.length > _LONG_TABLE and not is_apart and not row.is_bold:
            return False
        if not self.length:
            return False
        if self.is_pairs and (is_apart or not heads.is_paired(row)):
            return True
        filled, body = row.filled, _block(list(islice(ahead, 1, 6)))
        if is_apart and 2 * len(set(filled) - set(self.columns)) >= len(filled):
            return True
        if not body or len(filled) < 2:
            return False
        if is_apart and len(self.columns) > 2 and len(filled) == 2 and heads.are_pairs([row, *body]):
            return True
        words = [row.at(column) for column in self.figures if kind(row.at(column)) == WORD]
        years = [int(row.at(column)) for column in self.figures if kind(row.at(column)) == YEAR]
        are_years = len(years) > 1 and max(years) - min(years) == len(set(years)) - 1 > 0
        if has_figures(row) or (years and not are_years and not words):
            return is_apart and bool(words) and heads.can_head(row, body) and len(words) == len(self.figures)
        if is_apart:
            is_new = bool(words) or are_years or heads.names_figures(row, body[0]) or row.is_bold
            is_other = set(filled) != set(self.columns) and all(other.filled == filled for other in body)
            return is_new or heads.has_column_names(row) or (is_other and not self.figures) or not self.names
        if not heads.names_figures(row, body[0]):
            return False
        if len(set(filled) - set(self.columns)) > 1:
            return True
        is_titled = all(not word[0].islower() for word in words) and len(set(words)) == len(words) > 1
        return row.is_bold or is_titled or are_years or not self.names or (bool(words) and heads.has_column_names(row))


def _table_at(rows: list[Row]) -> _Table | None:
    """The table that begins with the first of the rows, if one does."""
    first, block = rows[0], _block(rows)
    is_above_table = any(len(row.filled) > len(first.filled) for row in rows[len(block) : len(block) + 2])
    if heads.are_pairs(block, is_above_table) and (len(block) > 1 or len(rows) == 1 or not has_figures(rows[1])):
        return _Table(column_kinds(block), is_pairs=True)
    depth = 1
    while depth < min(4, len(rows)) and heads.is_upper_level(rows[depth - 1], rows[depth], _block(rows[depth + 1 :])):
        depth += 1
    body = _block(rows[depth:])
    if body and (depth > 1 or _is_header(first, body, rows)):
        kinds, names = column_kinds(body), heads.column_names(rows[:depth])
        left = min(*kinds, first.filled[0])
        names = [name or f"Column {column + 1}" * (column > left) for column, name in enumerate(names)]
        return _Table(kinds, [level.cells for level in rows[:depth]], names)
    if len(first.filled) > 1 and len(block) > 1 and has_figures(first):
        is_dense = sum(row.filled == first.filled for row in block) >= 0.6 * len(block)
        return _Table(column_kinds(block), is_dense=is_dense)
    return None


def _is_header(row: Row, body: list[Row], rows: list[Row]) -> bool:
    width, widths = len(row.filled), [len(other.filled) for other in body]
    usual = max(widths, key=lambda found: (widths.count(found) * (found > 1), found))
    is_apart = body[0].number > row.number + 1
    if width == 1 and row.filled == body[0].filled[:1]:
        is_list = all(other.filled == row.filled for other in rows) and not _NOTE.fullmatch(row.cells[row.filled[0]])
        is_title = len(body) > 1 and (is_apart or heads.names_figures(body[0], body[1]))
        return is_list and not is_title and heads.can_head(row, body)
    if width == 1 < usual - 1:
        return False
    lacks_only_corner = width == usual - 1 and row.filled[0] > body[0].filled[0]
    if not (width >= usual or lacks_only_corner or width > max(2, usual / 2) or heads.names_figures(row, body[0])):
        return False
    if all(other.is_bold for other in body) and not all(other.is_bold for other in rows):
        return False  # a block of titles
    if len(body) > 1 and heads.names_figures(body[0], body[1]) and (is_apart or widths[0] > width):
        return False
    return not (is_apart and usual == 1) and heads.can_head(row, body)


def _block(rows: list[Row]) -> list[Row]:
    """The rows down to an empty one, or to what looks like the header of a wider table."""
    for position in range(1, len(rows)):
        row, above = rows[position], rows[position - 1]
        is_wider = len(row.filled) > max(2, *(len(other.filled) for other in rows[:position]))
        is_header = position + 1 < len(rows) and len(above.filled) > 1 and heads.names_figures(row, rows[position + 1])
        if row.number > above.number + 1 or (is_header and (is_wider or heads.has_column_names(row))):
            return rows[:position]
    return rows


def _label(name: str) -> str:
    return name.removesuffix(":").replace(": ", ":\xa0").replace("; ", ";\xa0") + ": " if name else ""
