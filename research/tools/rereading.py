"""A refresh's job: reads one cited source again, and says which of its quotes are gone."""

from typing import Any

from research.documents.rights import collections_of
from research.evidence.papers import Paper
from research.models import Document, Query, Source
from research.models.sources import description_of
from research.sources.reading import Reading
from research.sources.tables import QueryFailed
from research.sources.web.pages import Page
from research.sources.web.papers import as_recorded, is_only_abstract
from research.sources.web.scope import Scope
from research.text.messages import Message
from research.text.quotes import Place
from research.tools import webcache
from research.tools.recording import FILE_GONE, Entry, document_entry, page_entry, record, update_paper
from research.tools.results import compute_again
from research.tools.texts import text_of

_PATIENCE = 25
_QUERY_FAILS = Message("query_fails", "Its query no longer fits the table, so it could not be computed again.")


def reread(query: Query, *, source: int, quotes: list[str]) -> dict[str, Any]:
    """The quotes of a source that can no longer be read still stand, on the stored copy."""
    old = query.sources.select_related("text").get(pk=source)
    unchanged = {"stale": [], "successor": old.pk}
    if old.kind == Source.Kind.BRIEF or old.text is None:
        return unchanged
    if old.computed:
        return _recomputed(old, quotes)
    entry = _paper_again(old, old.paper) if old.paper else _current(query, old)
    old.dead = entry.reason
    old.save(update_fields=["dead"])
    if not entry.content:
        return unchanged
    now = " ".join(entry.content.split())
    places = map(Place.of, quotes)
    stale = [p.quote_id for p in places if " ".join(old.text.content[p.start : p.end].split()) not in now]
    if not stale:
        return unchanged
    successor = record(query, [entry])[0]
    if successor.stale_quotes:  # it has gone back to an earlier version, whose quotes stay withdrawn
        address = {"kind": successor.kind, "url": successor.url, "excluded": successor.excluded}
        address |= {"original": successor.original, "member": successor.member, "collection": successor.collection}
        address |= {"paper_data": successor.paper_data}
        successor = query.sources.create(**address, **description_of(successor), text=successor.text)
    query.sources.filter(pk=successor.pk).exclude(pk=old.origin).update(copy_of=old.origin)
    query.sources.filter(pk=old.pk).update(stale_quotes=sorted({*old.stale_quotes, *stale}))
    return {"stale": stale, "successor": successor.pk}


def _recomputed(old: Source, quotes: list[str]) -> dict[str, Any]:
    """A row of a result stands only while it keeps its place, which may be its rank."""
    query, new = old.query, old
    operands = list(query.sources.filter(pk__in=old.rests_on))
    entries = [_current(query, operand) for operand in operands]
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
    return {"stale": stale, "successor": new.pk if stale else old.pk}


def _paper_again(source: Source, paper: Paper) -> Entry:
    """Its record may now say that it is retracted. Its text is held only against the same copy, read whole."""
    if source.query.use_web:
        paper = webcache.look_up_papers([source.url], source.query.scope).get(source.url, paper)
    recorded = as_recorded(Reading("", source.title, source.publisher, source.published), paper)
    update_paper(source, page_entry(Page(source.url, source.url, recorded, paper=paper)))
    if len(paper.copies) == 1 and not is_only_abstract(source.gaps):
        page = webcache.read_pages([source.url], Scope(), {source.url: paper}, fresh=True)[0]
        if page.reading and page.reading.page_starts and source.page_starts:
            return page_entry(page)
    return Entry(source.kind, source.url)


def _current(query: Query, source: Source) -> Entry:
    if source.kind == Source.Kind.PAGE:
        return page_entry(webcache.read_pages([source.url], Scope(), fresh=True, patience=_PATIENCE)[0])
    name, _, row = source.url.rpartition("#")
    documents = Document.objects.filter(upload__collection__in=collections_of(query)).select_related("upload", "text")
    document = (
        documents.filter(upload__name=source.url).first()
        or documents.filter(upload__name=name, external_id=row).first()
    )
    return document_entry(document) if document else Entry(source.kind, source.url, reason=FILE_GONE)
