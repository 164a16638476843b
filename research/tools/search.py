"""The search tool: the unread passages that best match a query, in the named sources or in all."""

from collections.abc import Iterator
from itertools import islice

from research.evidence.lookups import Lookup, interleaved
from research.sources.web.routing import split_pick
from research.text.words import printable
from research.tools.desk import Desk, Ranking
from research.tools.readable import Excerpt, Readable
from research.tools.tool import Outcome

_WEAK, _RIVAL = 0.25, 0.6  # of the best unread passage's score
_LEADING = 3
_ROOM_FOR_CONTEXT = 600  # tokens
_FEW_SOURCES = 6
_MOST_LOOKED_AT = 150


def web_query(lookup: Lookup, desk: Desk) -> str:
    return "" if lookup.source else _query(lookup, desk)


def run(lookup: Lookup, desk: Desk) -> Outcome:
    query = _query(lookup, desk)
    words = split_pick(query)[1]
    rankings = _within(words, desk.sources_called(lookup.source), desk) if lookup.source else _everywhere(words, desk)
    # Where sources were named, that each of them says the same thing is a finding.
    hits = interleaved(_best_unread(ranking, distinct=not lookup.source) for ranking in rankings)
    notes = _already_read(query, rankings)
    if not lookup.source and query in desk.visit.failures:
        notes.append(f"The web could not be searched for “{query}”. Try again later, or use the sources in hand.")
    elif not lookup.source and query in desk.visit.unsent:
        notes.append(f"The web was not searched for “{query}”: it allows few searches a turn. Ask again if needed.")
    elif not hits and not notes:
        where = f" in {lookup.source}" if lookup.source else ""
        notes.append(f"Nothing{where} matches “{query}”. Try other words, or the sources' own language.")
    if not lookup.source and (unread := desk.visit.unread.get(query, [])[:2]):
        notes.append("Also found, and can be opened: " + "; ".join(f"{hit.url} ({hit.title})" for hit in unread))
    excerpts = list(_with_context(hits)) if desk.share >= _ROOM_FOR_CONTEXT else hits
    return Outcome(excerpts, notes, anywhere=not lookup.source)


def _query(lookup: Lookup, desk: Desk) -> str:
    return lookup.text or printable(desk.question)


def _everywhere(query: str, desk: Desk) -> list[Ranking]:
    documents = desk.rank_documents(query, desk.shelf.searched)
    return [documents, *desk.rank(query, desk.named), *desk.rank(query, desk.pages)]


def _within(query: str, sources: list[Readable], desk: Desk) -> list[Ranking]:
    """A few named sources are there to be compared, so each has its own turn."""
    groups = [[source] for source in sources] if len(sources) <= _FEW_SOURCES else [sources]
    rankings = [ranking for group in groups for ranking in desk.rank(query, group) if ranking]
    return sorted(rankings, key=lambda ranking: -ranking[0][1])


def _best_unread(ranking: Ranking, *, distinct: bool) -> list[Excerpt]:
    """The best of each of a few sources come first, if they match about as well."""
    unread = list(islice(_unread(ranking, distinct), _MOST_LOOKED_AT))
    leaders: dict[Readable, Excerpt] = {}
    for excerpt, score in unread:
        if score >= _RIVAL * unread[0][1] and len(leaders) < _LEADING:
            leaders.setdefault(excerpt.readable, excerpt)
    return list(dict.fromkeys([*leaders.values(), *(excerpt for excerpt, _ in unread)]))


def _unread(ranking: Ranking, distinct: bool) -> Iterator[tuple[Excerpt, float]]:
    seen = {excerpt.wording for excerpt, _ in ranking if distinct and not excerpt.unread}
    best = 0.0
    for excerpt, score in ranking:
        if score < _WEAK * best:
            return
        if excerpt.unread and not (distinct and excerpt.wording in seen):
            seen.add(excerpt.wording)
            best = best or score
            yield excerpt, score


def _with_context(hits: list[Excerpt]) -> Iterator[Excerpt]:
    """After every few hits come the neighbours of the next best, so the more room there is, the more have theirs."""
    for place, start in enumerate(range(0, len(hits), _LEADING)):
        yield from hits[start : start + _LEADING]
        yield from (neighbour for neighbour in hits[place].neighbours if neighbour.unread)


def _already_read(query: str, rankings: list[Ranking]) -> list[str]:
    best = interleaved([excerpt for excerpt, _ in ranking[:_LEADING]] for ranking in rankings)
    places = list(dict.fromkeys(_place(excerpt) for excerpt in best if not excerpt.unread))[:_LEADING]
    return [f"Good matches for “{query}” were read before. To see one again: {'; '.join(places)}."] if places else []


def _place(excerpt: Excerpt) -> str:
    heading = excerpt.span.heading if excerpt.span.heading != excerpt.readable.title else ""
    place = f"page {excerpt.page}" if excerpt.page else heading or " ".join(excerpt.text.split()[:6])[:60]
    return f"open {excerpt.readable.address} at “{place}”"
