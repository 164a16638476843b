"""Reads where a word stands in the index, as FTS5's own ranking cannot weigh a document's name or a page."""

import sqlite3
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from research.sources.packing import PACKED, SPAN
from research.text.search_words import Word

Rows = NDArray[np.int64]
Weights = NDArray[np.float64]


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
    where, values = ("term >= ? AND term <= ?", (term, f"{term}\U0010ffff")) if is_prefix else ("term = ?", (term,))
    single = numbers(database, f"SELECT group_concat(doc * {SPAN} + offset) FROM places WHERE {where}", *values)
    packs = database.execute(f"SELECT first * {SPAN}, places FROM packed WHERE {where}", values).fetchall()
    if packs:
        starts, blobs = zip(*packs, strict=True)
        sizes = [len(blob) // PACKED.itemsize for blob in blobs]
        single = np.concatenate([np.repeat(starts, sizes) + np.frombuffer(b"".join(blobs), PACKED), single])
    return np.sort(single, kind="stable")  # quick for what is nearly in order


def holders_of(database: sqlite3.Connection, words: Sequence[Word]) -> Rows:
    """The passages that have these words in a row, or anywhere if some are pairs of characters."""
    each = [places_of(database, w.forms[0], is_prefix=w.is_paired and len(w.plain) == 1) for w in words]
    is_paired = any(word.is_paired for word in words)
    starts = [counts_of(places).rows * SPAN if is_paired else places - at for at, places in enumerate(each)]
    return counts_of(reduce(np.intersect1d, starts)).rows if starts else np.zeros(0, np.int64)


def counts_of(places: Rows) -> Counts:
    """`places` are in order."""
    if not len(places):
        return Counts(places, places)
    rows = places // SPAN
    borders = np.flatnonzero(np.concatenate([[True], rows[1:] != rows[:-1], [True]]))
    return Counts(rows[borders[:-1]], np.diff(borders))


def summed(*weighed: tuple[Counts, int]) -> Counts:
    rows = np.concatenate([counts.rows for counts, _ in weighed])
    sums = np.bincount(rows, np.concatenate([counts.times * weight for counts, weight in weighed])).astype(np.int64)
    return Counts(held := np.flatnonzero(sums > 0), sums[held])


def followed(first: Rows, second: Rows, gaps: tuple[int, ...]) -> Counts:
    """How often the second word stands one of `gaps` places after the first."""
    if len(first) > len(second):
        return followed(second, first, tuple(-gap for gap in gaps))
    if not len(first):
        return counts_of(first)

    def next_from(places: Rows) -> Rows:
        return second.take(np.searchsorted(second, places), mode="clip")

    near = first[next_from(first + min(gaps)) <= first + max(gaps)]
    return counts_of(near[np.any([next_from(near + gap) == near + gap for gap in gaps], axis=0)])
