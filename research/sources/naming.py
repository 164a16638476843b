"""Tells which documents a query names, as "Acme's margin in 2022" names Acme's report for that year."""

import sqlite3

import numpy as np

from research.sources.keywords import PERIOD
from research.sources.labels import years_in
from research.sources.matching import LONG, Match, rarity
from research.sources.postings import Extents, Weights, counts_of, places_of

_NAMED = 1.5
_LATEST_YEAR, _OTHER_YEAR = 0.6, 0.2


def nameness(match: Match) -> float:
    """A word is a name as far as it occurs only in the documents that it labels: "Acme", but not "policy"."""
    return (len(match.labelled) / len(match.counts.rows)) ** 2


def favour(database: sqlite3.Connection, query: str, found: list[list[Match]], extents: Extents, size: int) -> Weights:
    """A factor for each passage's score, by its row."""
    named, total = np.zeros(size), int(extents.sizes.sum())
    for options in found:
        best = np.zeros(size)
        for match in (match for match in options if nameness(match)):
            strength = nameness(match) * rarity(len(match.labelled), total)
            best[match.labelled] = np.maximum(best[match.labelled], strength)
        named += best
    named /= max(1.0, named.max())
    dated = np.zeros(size)
    years = sorted(set(years_in(query)))[-4:]
    for year in years:  # a later report also gives the years before it
        covering = extents.spread(counts_of(places_of(database, f"{PERIOD}{year}")), LONG)
        dated[covering.rows] = _LATEST_YEAR if year == years[-1] else _OTHER_YEAR
    return (1 + _NAMED * named) * (1 + dated)
