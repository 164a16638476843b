"""Takes apart tables that stand beside each other on a sheet."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from research.sources.readers.grid import FIGURE, WORD, Row, column_kinds, has_figures, kind

_SAMPLE = 60


def strips(rows: Iterable[Row]) -> Iterator[Row | None]:
    """The rows of each table in turn, from left to right, with None where one strip ends and another begins."""
    coming = iter(rows)
    row = next(coming, None)
    while row:
        band = [row]
        while (row := next(coming, None)) and row.number == band[-1].number + 1 and len(band) < _SAMPLE:
            band.append(row)
        if not (cut := _cut(band)):
            yield from band
            last = band[-1].number
            while row and row.number == (last := last + 1):
                yield row
                row = next(coming, None)
            continue
        has_gap = not any(other.at(cut - 1) for other in band if len(other.filled) > 1)
        while row and (row.number == band[-1].number + 1 or (has_gap and not row.at(cut - 1))):
            band.append(row)
            row = next(coming, None)
        for side in (_part(band, 0, cut), _part(band, cut, None)):
            yield None
            yield from strips(side)
        yield None


def _cut(band: list[Row]) -> int:
    """The column at which a second table begins, or 0. An empty column may also be a mere spacer within one."""
    wide = [row for row in band if len(row.filled) > 1]
    used = sorted({column for row in wide for column in row.filled})
    if len(wide) < 2 or len(used) < 4:
        return 0
    repeats = {at for row in wide[:2] for at in row.filled[1:] if row.cells[at] == row.cells[row.filled[0]]}
    for before, column in pairwise(used[1:-1]):
        has_gap = column > before + 1
        if (has_gap or column in repeats) and _are_two(_part(band, 0, column), _part(band, column, None), has_gap):
            return column
    return 0


def _are_two(left: list[Row], right: list[Row], has_gap: bool) -> bool:
    left_wide, right_wide = ([row for row in side if len(row.filled) > 1] for side in (left, right))
    if len(left_wide) < 2 or len(right_wide) < 2:
        return False
    left_head, right_head = left_wide[0], right_wide[0]
    left_names, right_names = ([row.cells[column] for column in row.filled] for row in (left_head, right_head))
    if kind(right_names[0]) == WORD and not has_figures(right_head) and left_names[0] == right_names[0]:
        return has_gap or left_names == right_names
    if not has_gap:
        return False
    for head, other in ((right_head, left), (left_head, right)):
        beside = [row for row in other[1:] if row.number == head.number]
        if beside and has_figures(beside[0]) and all(kind(head.cells[column]) == WORD for column in head.filled):
            return True  # one's header stands beside the other's values
    left_kinds, right_kinds = (list(column_kinds(side[1:]).values()) for side in (left_wide, right_wide))
    if right_kinds[0] == FIGURE or not right_kinds[0]:
        return False
    is_full = all(row.filled == side[0].filled for side in (left_wide, right_wide) for row in side)
    is_unbroken = all(side[-1].number - side[0].number < len(side) for side in (left_wide, right_wide))
    ends_apart = is_full and is_unbroken and left[-1].number != right[-1].number
    return (FIGURE in left_kinds and FIGURE in right_kinds) or ends_apart


def _part(rows: list[Row], start: int, end: int | None) -> list[Row]:
    parts = []
    for row in rows:
        if any(cells := row.cells[start:end]):
            spans = {column - start: width for column, width in row.spans.items() if 0 <= column - start < len(cells)}
            parts.append(row._replace(cells=cells, spans=spans))
    return parts
