"""The open tool: a source from its top, or at a place in it."""

from itertools import pairwise

from research.evidence.lookups import Lookup
from research.sources.outline import columns, headings, spread
from research.text.words import overlap
from research.tools.desk import Desk
from research.tools.places import at_place
from research.tools.reach import named
from research.tools.readable import Excerpt, Readable
from research.tools.tool import LookupFailed, Outcome

_MOST_NAMED, _MOST_LINKS = 8, 4
_MOST_HEADINGS, _FEWEST_HEADINGS, _TOKENS_A_HEADING = 40, 8, 50
_OPENING = 2  # passages


def web_query(lookup: Lookup, desk: Desk) -> str:
    return ""


def run(lookup: Lookup, desk: Desk) -> Outcome:
    source = _the_one(lookup, desk)
    outcome = _at_place(source, lookup.text, desk) if lookup.text else _from_the_top(source, desk)
    outcome.notes += _links(source, desk)
    return outcome


def _the_one(lookup: Lookup, desk: Desk) -> Readable:
    if not lookup.source:
        raise LookupFailed("open needs a source: a file's name, a title or a web address.")
    sources = desk.sources_called(lookup.source)
    if len({source.address for source in sources}) > 1:
        names = "; ".join(map(named, sources[:_MOST_NAMED]))
        raise LookupFailed(f"“{lookup.source}” fits {len(sources)} sources. Open one by its name: {names}.")
    # Two collections may each hold a file of this name; opening it again then brings the other.
    return min(sources, key=lambda source: len(source.read))


def _at_place(source: Readable, place: str, desk: Desk) -> Outcome:
    excerpts = list(dict.fromkeys(at_place(source, place)))
    if not excerpts:
        note = f"{source.address} has no heading or words “{place}”; its nearest passages are given instead."
        return Outcome(_matches(source, place, desk)[:_MOST_NAMED], [f"{note} {_outline(source, desk)}"])
    if sum(excerpt.tokens for excerpt in excerpts) <= desk.share:
        return Outcome(excerpts, asked_for=True)
    excerpts.sort(key=lambda excerpt: not excerpt.unread)
    note = f"“{place}” of {source.address} may be too long for one turn. Open it again for any that is missing."
    return Outcome(excerpts, [note], asked_for=True)


def _from_the_top(source: Readable, desk: Desk) -> Outcome:
    unread = [excerpt for excerpt in source.excerpts if excerpt.unread]
    if not unread:
        return Outcome(notes=[f"All of {source.address} was read before. To see a part again, name its place."])
    tokens = sum(excerpt.tokens for excerpt in unread)
    if tokens <= desk.share:
        return Outcome(unread)
    matches = _matches(source, desk.question, desk)
    # The best match leads, as a small model may have room for no more.
    excerpts = [*matches[:1], *unread[:_OPENING], *matches[1:], *unread[_OPENING:]]
    note = f"{source.address} has about {tokens:,} unread tokens, so its opening and best matches are given."
    return Outcome(excerpts, [f"{note} {_outline(source, desk)}"])


def _matches(source: Readable, query: str, desk: Desk) -> list[Excerpt]:
    return [excerpt for ranking in desk.rank(query, [source]) for excerpt, _ in ranking if excerpt.unread]


def _outline(source: Readable, desk: Desk) -> str:
    if names := columns(source.address, source.text):
        return f"It is a table, with the columns {', '.join(names[:_MOST_HEADINGS])}. Use find to pick rows."
    starts = headings(source.text)
    sections = list(zip(starts, pairwise([*starts.values(), len(source.text)]), strict=True))
    most = max(_FEWEST_HEADINGS, min(_MOST_HEADINGS, desk.share // _TOKENS_A_HEADING))
    pages = f"It has {len(source.row.page_starts)} pages. " if source.row.page_starts else ""
    if not sections:
        return f"{pages}Open {'a page' if pages else 'it again'} for more, or search in it."
    some = "Headings" if len(sections) <= most else f"{most} of its {len(sections)} headings"
    entries = (_entry(source, heading, *stretch) for heading, stretch in spread(sections, most))
    return f"{pages}{some} to open: {'; '.join(entries)}."


def _entry(source: Readable, heading: str, start: int, end: int) -> str:
    page = f" (page {source.row.page_at(start)})" if source.row.page_starts else ""
    return heading + page + ("" if any(excerpt.unread for excerpt in source.between(start, end)) else " [read]")


def _links(source: Readable, desk: Desk) -> list[str]:
    if not desk.shelf.may_browse:
        return []
    scope = desk.shelf.query.scope
    scored = [(overlap(desk.question, f"{label} {url}"), label, url) for label, url in source.row.links]
    best = sorted((link for link in scored if link[0] and scope.permits(link[2])), key=lambda link: -link[0])
    links = "; ".join(f"{url} ({label})" for _, label, url in best[:_MOST_LINKS])
    return [f"{source.address} links to pages that can be opened: {links}"] if links else []
