"""A refresh's job: reads one cited source again, and compares what it says now with what it said."""

from research.drafts.draft import Sentence
from research.evidence.facts import Quote
from research.evidence.lookups import Reread
from research.models import Pass, Source
from research.sources.passages import Span
from research.sources.tables import QueryFailed
from research.sources.versions import Stretch, Version, find_again, heirs, new_statements
from research.text.messages import Message
from research.text.quotes import Place
from research.text.words import terms
from research.tools.hauling import passages_in
from research.tools.readable import Excerpt, Readable
from research.tools.recording import record
from research.tools.results import compute_again
from research.tools.shelf import Shelf
from research.tools.successors import current, is_same, last_compared, successor_of
from research.tools.texts import text_of

_QUERY_FAILS = Message("query_fails", "Its query no longer fits the table, so it could not be computed again.")


def reread(research_pass: Pass, *, source: int, quotes: list[str]) -> Reread:
    """The quotes of a source that can no longer be read still stand, on the stored copy."""
    old = research_pass.query.sources.get(pk=source)
    if old.kind == Source.Kind.BRIEF or old.text_id is None:
        return Reread(successor=old.pk)
    if old.computed:
        return _recomputed(old, quotes)
    entry = current(old)
    old.dead = entry.reason
    old.save(update_fields=["dead"])
    if not entry.content or (is_same(old, entry) and not set(quotes) & set(old.stale_quotes)):
        return Reread(successor=old.pk)
    found = _compared(research_pass, old, successor_of(old, entry), quotes)
    old.stale_quotes = sorted({*old.stale_quotes, *found.stale})
    old.save(update_fields=["stale_quotes"])
    return found


def _compared(research_pass: Pass, old: Source, new: Source, quotes: list[str]) -> Reread:
    found, latest = Reread(successor=new.pk), research_pass.query.latest
    readable = next(iter(Shelf(research_pass, {}, new.pk).in_hand), None)
    if not (readable and latest):  # it was excluded meanwhile
        return found
    before, now, seen = (
        Version(text_of(str(s.text_id))) for s in (old, new, last_compared(research_pass, old, new.url))
    )
    fresh, news = new_statements(before, now), set(new_statements(seen, now))
    for place in map(Place.of, quotes):
        quote_id, run = place.quote_id, before.run_at(place.start, place.end)
        citing = [claim for claim in latest.draft.claims if quote_id in claim.cites]
        if again := run and find_again(before, run, now):
            if quote_id in old.stale_quotes or _is_reframed(before, run, now, again, citing):
                found.reframed.append(quote_id)
            has_moved = (old.url, old.spot(*before.stretch(run))) != (new.url, new.spot(*now.stretch(again)))
            if has_moved or quote_id in found.reframed:
                found.moved[quote_id] = _quote(readable, now.stretch(again)).model_copy(update={"was": quote_id})
        else:
            standing = heirs(before, run, now, fresh) if citing else []
            found.stale[quote_id] = _stretches(now, standing)
            news.difference_update(standing)
    found.news = _stretches(now, sorted(news))
    return found


def _stretches(version: Version, places: list[int]) -> list[Stretch]:
    return [version.stretch(range(place, place + 1)) for place in places]


def _is_reframed(before: Version, run: range, now: Version, again: range, citing: list[Sentence]) -> bool:
    """Its headings or lead-in have changed, or a sentence took words from the line before it that are gone."""
    was, stands = before.statements[run.start], now.statements[again.start]
    own = terms(" ".join(map(before.words, run)))
    gone = terms(before.words(run.start - 1)) - terms(now.words(again.start - 1)) - own
    is_under_another = (was.headings, was.lead_in) != (stands.headings, stands.lead_in)
    return is_under_another or any(gone & terms(claim.text) for claim in citing)


def _quote(readable: Readable, stretch: Stretch) -> Quote:
    (start, end), around = stretch, readable.between(*stretch)[0].span
    excerpt = Excerpt(readable, Span(min(start, around.start), end, around.heading))
    (passage,) = passages_in(excerpt, is_asked=True)
    return passage.quote(start - passage.start, end - passage.start)


def _recomputed(old: Source, quotes: list[str]) -> Reread:
    """A row of a result stands only while it keeps its place, which may be its rank."""
    query, new = old.query, old
    operands = list(query.sources.filter(pk__in=old.rests_on))
    entries = [current(operand) for operand in operands]
    old.dead = next((entry.reason for entry in entries if not entry.content), "")
    if not old.dead:
        try:
            new = compute_again(old, dict(zip((each.pk for each in operands), record(query, entries), strict=True)))
        except QueryFailed:
            old.dead = _QUERY_FAILS
    before, now = (text_of(str(result.text_id)) + "\n\n" for result in (old, new))
    rows_up_to = {place.quote_id: before[: before.index("\n\n", place.end) + 2] for place in map(Place.of, quotes)}
    stale = [quote_id for quote_id, rows in rows_up_to.items() if not now.startswith(rows)]
    old.stale_quotes = sorted({*old.stale_quotes, *stale})
    old.save(update_fields=["dead", "stale_quotes"])
    rows = Version(now)
    news = [] if stale else _stretches(rows, new_statements(Version(before), rows))
    return Reread(successor=new.pk, stale={quote_id: [] for quote_id in stale}, news=news, is_computed=True)
