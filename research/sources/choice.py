"""Which of the passages that match a question the model gets to read."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import chain, zip_longest
from typing import NamedTuple

from research.evidence.facts import Passage
from research.sources.keywords import searchable
from research.sources.mentions import name_of, possible_names
from research.sources.preference import is_primary
from research.text.quotes import Place
from research.text.titles import split_status
from research.text.words import estimate_tokens, overlap, terms

_HEARSAY = re.compile(r"\b(according to|reportedly|reported by|as reported|citing)\b|によると|据报道", re.IGNORECASE)
_PRIMARY, _SECOND_HAND, _READ_BEFORE = 1.15, 0.85, 0.6
_SCRAP, _SCRAP_WEIGHT = 330, 0.75  # BM25 flatters a few lines under a heading that matches
_ON_SUBJECT, _OFF_SUBJECT = 1.2, 0.3
_LEADING, _NAMED_PLACE = 3, 2
_MEASURE, _MEASURED = re.compile(r"\d ?(?:[%％×]|x\b|per ?cent|[mb]illion|[万亿億])|[$€£¥] ?\d"), 1.15
_NOT_IN_FORCE = 0.35
_RECENT, _RECENT_YEARS = 0.15, 5


class Candidate(NamedTuple):
    passage: Passage
    score: float
    url: str


def choose(
    search: str,
    rankings: Sequence[Sequence[Candidate]],
    tokens: int,
    used: Iterable[str],
    today: date,
    subject: str = "",
) -> list[Passage]:
    """Takes from the rankings in turn, as their scores don't compare, until `tokens` are filled.

    Measurements, and sources that are about the subject, first-hand or recent go up. Passages that were read before,
    that never mention the report's subject, or whose source is not in force go down. Copies of a text count once.
    """
    places = [Place.of(quote_id) for quote_id in used]
    on_subject = ([_weighed_by_subject(candidate, subject) for candidate in ranking] for ranking in rankings)
    ordered = (_by_preference(search, ranking, places, today) for ranking in on_subject)
    chosen: list[Passage] = []
    voices: dict[int, int] = {}
    for passage in filter(None, chain.from_iterable(zip_longest(*ordered))):
        if tokens > 0 and voices.setdefault(passage.origin, passage.source_id) == passage.source_id:
            chosen.append(passage)
            tokens -= estimate_tokens(passage.text)
    return chosen


def _weighed_by_subject(candidate: Candidate, subject: str) -> Candidate:
    passage = candidate.passage
    lacking = 1 - overlap(subject, f"{passage.title} {passage.heading} {passage.text}") if terms(subject) else 0
    devoted = overlap(subject, passage.title) ** 2
    return candidate._replace(score=candidate.score * _OFF_SUBJECT**lacking * (1 + devoted))


def _by_preference(search: str, ranking: Sequence[Candidate], used: list[Place], today: date) -> list[Passage]:
    present = {candidate.passage.source_id for candidate in ranking}
    weighed = []
    for passage, score, url in ranking:
        if passage.origin != passage.source_id and passage.origin in present:
            continue
        end = passage.start + len(passage.text)
        if any(place.source_id == passage.source_id and passage.start <= place.start < end for place in used):
            score *= _READ_BEFORE
        score *= 1 + _ON_SUBJECT * overlap(search, passage.title)
        if passage.start and len(passage.text) < _SCRAP:
            score *= _SCRAP_WEIGHT
        if _MEASURE.search(passage.text):
            score *= _MEASURED
        if split_status(passage.title)[1]:
            score *= _NOT_IN_FORCE
        if passage.published:
            years = max(0, (today - date.fromisoformat(passage.published)).days) / 365
            score *= 1 + _RECENT * max(0, 1 - years / _RECENT_YEARS)
        score *= _PRIMARY if is_primary(url) else _SECOND_HAND if _HEARSAY.search(passage.text) else 1
        weighed.append((score, passage))
    passages = _with_opening([passage for _, passage in sorted(weighed, key=lambda pair: -pair[0])], used)
    return _with_named(passages, used)


def _with_opening(passages: list[Passage], used: list[Place]) -> list[Passage]:
    """A new source's opening says what it is and whether it still stands, so it follows the best passage."""
    if not passages or not _is_new(passages[0], used):
        return passages
    best, *rest = passages
    return [best, *sorted(rest, key=lambda passage: (passage.source_id, passage.start) != (best.source_id, 0))]


def _with_named(passages: list[Passage], used: list[Place]) -> list[Passage]:
    """A new source that the best one names may share no word with the question, so it gets the next place."""
    leading = [passage.text for passage in passages[:_LEADING] if passage.source_id == passages[0].source_id]
    names = set(possible_names(searchable(" ".join(leading))))
    others = (passage for passage in passages if passage.source_id != passages[0].source_id)
    named = [passage for passage in others if name_of(passage.title) in names and _is_new(passage, used)]
    if not named:
        return passages
    own = [passage for passage in named if passage.source_id == named[0].source_id]
    chosen = min(own, key=lambda passage: passage.start)
    rest = [passage for passage in passages if passage != chosen]
    rest.insert(min(_NAMED_PLACE, passages.index(chosen)), chosen)
    return rest


def _is_new(passage: Passage, used: list[Place]) -> bool:
    return all(place.source_id != passage.source_id for place in used)
