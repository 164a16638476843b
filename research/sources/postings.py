"""Reads where a word stands in the index, as FTS5's own ranking cannot weigh a document's name or a page."""

import sqlite3
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.int64]
Weights = NDArray[np.float64]
_SPAN = 1 << 16  # more than a passage has words
_PLACES = f"SELECT group_concat(doc * {_SPAN} + offset) FROM places WHERE "


class Counts(NamedTuple):
    rows: Rows  # of passages, in order
    times: Rows

    def at(self, rows: Rows) -> Rows:
        if not len(self.rows):
            return np.zeros_like(rows)
        nearest = np.searchsorted(self.rows, rows).clip(max=len(self.rows) - 1)
        return np.where(self.rows[nearest] == rows, self.times[nearest], 0)


class Extents(NamedTuple):
    """The rows of each document's passages, which follow one another."""

    firsts: Rows
    sizes: Rows

    def spread(self, counts: Counts, shortest: int = 1) -> Counts:
        """From documents' first passages to all of their passages, in those that have `shortest` or more."""
        if not len(counts.rows):
            return counts
        sizes = self.sizes[np.searchsorted(self.firsts, counts.rows)]
        sizes = sizes * (sizes >= shortest)
        rows = np.repeat(counts.rows - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum())
        return Counts(rows, np.repeat(counts.times, sizes))


def extents_in(database: sqlite3.Connection) -> Extents:
    both = np.sort(numbers(database, "SELECT group_concat(first << 32 | passages) FROM document WHERE passages > 0"))
    return Extents(both >> 32, both & 0xFFFFFFFF)


def numbers(database: sqlite3.Connection, joined: str, *values: object) -> Rows:
    """`joined` selects one group_concat, which is many times quicker than a row for each number."""
    (text,) = database.execute(joined, values).fetchone()
    return np.fromstring(text or "", dtype=np.int64, sep=",")


def places_of(database: sqlite3.Connection, term: str, *, is_prefix: bool = False) -> Rows:
    """In order. A place is a passage and a word's position in it, as one number."""
    if is_prefix:
        return np.sort(numbers(database, f"{_PLACES} term >= ? AND term <= ?", term, f"{term}\U0010ffff"))
    return np.sort(numbers(database, f"{_PLACES} term = ?", term), kind="stable")


def counts_of(places: Rows) -> Counts:
    return Counts(*np.unique(places // _SPAN, return_counts=True)) if len(places) else Counts(places, places)


def summed(*weighed: tuple[Counts, int]) -> Counts:
    rows = np.concatenate([counts.rows for counts, _ in weighed])
    sums = np.bincount(rows, np.concatenate([counts.times * weight for counts, weight in weighed])).astype(np.int64)
    return Counts(held := np.flatnonzero(sums), sums[held])


def followed(first: Rows, second: Rows, gaps: tuple[int, ...]) -> Counts:
    """How often the second word stands one of `gaps` places after the first."""
    if len(first) > len(second):
        return followed(second, first, tuple(-gap for gap in gaps))
    present = Counts(second, np.ones_like(second))
    return counts_of(first[np.any([present.at(first + gap) for gap in gaps], axis=0)])
