"""What can be worked out from a table. Keeping to its columns keeps the candidates few."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations, pairwise, permutations, zip_longest

Rows = Sequence[Sequence[Decimal]]


def net_amounts(rows: Rows) -> Iterator[Decimal]:
    """Three of a column, each added or taken off: profit, less a gain, plus a charge."""
    for column in _columns(rows):
        for one, two, three in combinations(column, 3):
            yield from (one + two + three, one + two - three, one - two + three, one - two - three)


def net_ratios(rows: Rows) -> Iterator[Decimal]:
    """A sum or difference against a third of its column: cash flow less investment, to sales."""
    for column in _columns(rows):
        for one, other, base in permutations(column, 3):
            if one >= other:
                yield from ((one + other) / base, (one - other) / base)


def margin_changes(rows: Rows) -> Iterator[Decimal]:
    """How one row's share of another moved between two columns, in points."""
    for parts, wholes in permutations(rows, 2):
        margins = [part / whole * 100 for part, whole in zip(parts, wholes, strict=False) if 0 < part < whole]
        yield from (one - other for one, other in combinations(margins, 2))


def plain_rates(rows: Rows) -> Iterator[Decimal]:
    """In per cent, and in one step: a change between neighbours in a row, or a share within a column."""
    for row in rows:
        for one, other in pairwise(filter(None, row)):
            yield from (abs(one - other) / base * 100 for base in (one, other))
    for column in _columns(rows):
        yield from (part / whole * 100 for part, whole in combinations(sorted(column), 2))


def _columns(rows: Rows) -> list[list[Decimal]]:
    return [[value for value in column if value] for column in zip_longest(*rows)]
