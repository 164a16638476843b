"""Orders the passages of an index for a query."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log
from typing import NamedTuple

from research.sources.keywords import keywords, phrases
from research.sources.mentions import possible_names

_BM25 = "-bm25(words, 3, 2, 1)"  # the weights of title, heading and body
_CANDIDATES = 300
_COMMON = 0.15  # of all passages
_PHRASE_WEIGHT = 0.25
_LEADERS = 3
_MENTION_SHARE = 0.8
_REPEAT, _MOST_REPEATS = 0.95, 6
_HOLDERS = "SELECT count(*) FROM words WHERE words MATCH ?"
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
    wanted = keywords(query)
    if not wanted or limit < 1:
        return []
    weights = dict.fromkeys(wanted, 1.0) | dict.fromkeys(phrases(query), _PHRASE_WEIGHT)
    (total,) = database.execute("SELECT count(*) FROM passage").fetchone()
    holders = {term: database.execute(_HOLDERS, (term,)).fetchone()[0] for term in weights}
    count = max(_CANDIDATES, 2 * limit)
    if among is None:
        candidates = _candidates(database, {word: holders[word] for word in wanted}, total, count)
    else:
        candidates = _candidates_among(database, wanted, among, count)
    factors = {term: weights[term] * _rarity_factor(count, total) for term, count in holders.items() if count}
    found = _weighed(database, _scores(database, candidates, factors))
    leaders = _best_first(found)[:_LEADERS]
    for leader in leaders:
        is_best = leader == leaders[0]
        rows = [leader, *(_introduction(database, found[leader].document_id) if is_best else [])]
        _follow_mentions(database, found, found[leader], rows)
    if among is not None:
        kept = set(among)
        found = {row: passage for row, passage in found.items() if passage.document_id in kept}
    varied = _varied(found)
    return [varied[row] for row in _best_first(varied)[:limit]]


def _candidates(database: sqlite3.Connection, holders: dict[str, int], total: int, count: int) -> list[int]:
    """Common words cost the most time and decide the least, so they sit this round out if the others find plenty."""
    rare = [word for word in holders if holders[word] < _COMMON * total]
    words = rare if sum(holders[word] for word in rare) >= 2 * count else holders
    best = f"SELECT rowid FROM words WHERE words MATCH ? ORDER BY {_BM25} DESC LIMIT ?"
    return [row for (row,) in database.execute(best, (" OR ".join(words), count))]


def _candidates_among(database: sqlite3.Connection, words: list[str], among: Sequence[int], count: int) -> list[int]:
    theirs = f"+rowid IN (SELECT id FROM passage WHERE document_id {_AMONG})"
    best = f"SELECT rowid FROM words WHERE words MATCH ? AND {theirs} ORDER BY {_BM25} DESC LIMIT ?"
    return [row for (row,) in database.execute(best, (" OR ".join(words), json.dumps(list(among)), count))]


def _rarity_factor(holders: int, total: int) -> float:
    """Swaps FTS5's measure of rarity for Lucene's, which stays above zero.

    FTS5 ignores a word that half the passages have, which in a few pages on one subject is the subject itself.
    """
    odds = (total - holders + 0.5) / (holders + 0.5)
    return log(1 + odds) / (log(odds) if odds > 1 else 1e-6)


def _scores(database: sqlite3.Connection, candidates: list[int], factors: dict[str, float]) -> dict[int, float]:
    alone = f"SELECT rowid, {_BM25} FROM words WHERE words MATCH ? AND +rowid {_AMONG}"
    among = json.dumps(candidates)
    scores = defaultdict[int, float](float)
    for term, factor in factors.items():
        for row, score in database.execute(alone, (term, among)):
            scores[row] += factor * score
    return scores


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
    bodies = database.execute(f"SELECT body FROM words WHERE rowid {_AMONG}", (json.dumps(rows),))
    names = [name for (body,) in bodies for name in possible_names(body)]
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
