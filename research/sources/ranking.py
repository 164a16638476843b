"""Orders the passages of an index for a query."""

import json
import sqlite3
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from research.sources.amounts import asks_for_figures
from research.sources.matching import Match, matches
from research.sources.mentions import possible_names
from research.sources.naming import favour
from research.sources.postings import Rows, Weights, extents_in, numbers

_CANDIDATES = 600
_PAGE_SHARE = 0.3
_FIGURES = 0.4
_LEADERS = 5
_MENTION_SHARE = 0.8
_REPEAT, _MOST_REPEATS = 0.95, 6
_AMONG = "IN (SELECT value FROM json_each(?))"


class Found(NamedTuple):
    document_id: int
    start: int
    end: int
    heading: str
    score: float  # higher is better


def best_passages(
    database: sqlite3.Connection, query: str, limit: int, among: Sequence[int] | None = None
) -> list[Found]:
    """`among` keeps to the documents with these ids."""
    total, length, last = database.execute("SELECT passages, words, (SELECT max(id) FROM passage) FROM size").fetchone()
    extents = extents_in(database)
    matched = matches(database, query, extents) if total and limit > 0 else []
    if not matched:
        return []
    factors = favour(database, query, matched, extents, last + 1)
    if among is not None:
        theirs = f"SELECT group_concat(id) FROM passage WHERE document_id {_AMONG}"
        factors *= np.bincount(numbers(database, theirs, json.dumps(list(among))), minlength=len(factors))
    rows = _candidates(matched, factors, max(_CANDIDATES, 2 * limit))
    if not len(rows):
        return []
    scores = factors[rows] * _scores(database, matched, rows, max(1, length / total), asks_for_figures(query))
    found = _weighed(database, dict(zip(rows.tolist(), scores.tolist(), strict=True)))
    leaders = _best_first(found)[:_LEADERS]
    for leader in leaders:
        is_best = leader == leaders[0]
        naming = [leader, *(_introduction(database, found[leader].document_id) if is_best else [])]
        _follow_mentions(database, found, found[leader], naming)
    if among is not None:
        kept = set(among)
        found = {row: passage for row, passage in found.items() if passage.document_id in kept}
    varied = _varied(found)
    return [varied[row] for row in _best_first(varied)[:limit]]


def _candidates(matched: list[list[Match]], factors: Weights, count: int) -> Rows:
    """The best, in the order of their rows, if all passages were of one length."""
    scores = np.zeros(len(factors))
    for options in matched:
        best = np.zeros(len(factors))
        for match in options:
            rows, times = match.counts
            best[rows] = np.maximum(best[rows], match.scores(times, 1.0))
        scores += best
    scores *= factors
    least = np.partition(scores, -count)[-count] if count < len(scores) else 0
    rows = np.flatnonzero((scores >= least) & (scores > 0))
    return np.sort(rows[np.argsort(-scores[rows], kind="stable")[:count]])


def _scores(
    database: sqlite3.Connection, matched: list[list[Match]], rows: Rows, mean_length: float, wants_figures: bool
) -> Weights:
    """A passage also gains from the words that only the rest of its page has, as a table's rows do from its title."""
    described = f"SELECT words, page, figures FROM passage WHERE id {_AMONG} ORDER BY id"
    lengths, pages, figures = np.array(database.execute(described, (json.dumps(rows.tolist()),)).fetchall()).T
    each = np.array(
        [np.max([m.scores(m.counts.at(rows), lengths / mean_length) for m in options], axis=0) for options in matched]
    )
    _, starts, page_of = np.unique(pages, return_index=True, return_inverse=True)
    of_pages = np.maximum.reduceat(each, starts, axis=1).sum(axis=0)
    scores = (1 - _PAGE_SHARE) * each.sum(axis=0) + _PAGE_SHARE * of_pages[page_of]
    return np.asarray(scores * (1 + _FIGURES * wants_figures * figures))


def _weighed(database: sqlite3.Connection, scores: dict[int, float]) -> dict[int, Found]:
    places = f"SELECT id, document_id, start, stop, heading, worth FROM passage WHERE id {_AMONG}"
    return {
        row: Found(document_id, start, end, heading, scores[row] * worth)
        for row, document_id, start, end, heading, worth in database.execute(places, (json.dumps(list(scores)),))
    }


def _best_first(found: dict[int, Found]) -> list[int]:
    return sorted(found, key=lambda row: (-found[row].score, row))


def _follow_mentions(database: sqlite3.Connection, found: dict[int, Found], lead: Found, rows: list[int]) -> None:
    """A document that a leading one names often holds the next step of the answer, in other words."""
    texts = database.execute(f"SELECT text FROM wording WHERE id {_AMONG}", (json.dumps(rows),))
    names = [name for (text,) in texts for name in possible_names(text)]
    named = f"SELECT min(id) FROM document WHERE name {_AMONG} GROUP BY name HAVING count(*) = 1"
    for (document_id,) in database.execute(named, (json.dumps(names),)).fetchall():
        if document_id == lead.document_id:
            continue
        best = [row for row in _best_first(found) if found[row].document_id == document_id][:1]
        for row in {*best, *_introduction(database, document_id)}:
            own = found[row].score if row in found else 0.0
            lifted = _weighed(database, {row: _MENTION_SHARE * lead.score + (1 - _MENTION_SHARE) * own})[row]
            found[row] = lifted._replace(score=max(own, lifted.score))


def _introduction(database: sqlite3.Connection, document_id: int) -> list[int]:
    """The passage that says what a document is about. What stands above an early first heading is front matter."""
    first = "SELECT id, heading FROM passage WHERE document_id = ? ORDER BY id LIMIT 2"
    rows = database.execute(first, (document_id,)).fetchall()
    return [row for row, heading in sorted(rows, key=lambda passage: not passage[1])][:1]


def _varied(found: dict[int, Found]) -> dict[int, Found]:
    """Each further passage of a document counts a little less, so that one title does not fill the list."""
    seen = Counter[int]()
    varied = {}
    for row in _best_first(found):
        passage = found[row]
        varied[row] = passage._replace(score=passage.score * _REPEAT ** min(seen[passage.document_id], _MOST_REPEATS))
        seen[passage.document_id] += 1
    return varied
