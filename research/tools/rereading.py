"""A refresh's job: reads one cited source again, and says which of its quotes are gone."""

from typing import Any

from research.documents.rights import collections_of
from research.models import Document, Query, Source
from research.models.sources import description_of
from research.sources.web.scope import Scope
from research.text.quotes import Place
from research.tools import webcache
from research.tools.recording import FILE_GONE, Entry, document_entry, page_entry, record

_PATIENCE = 25


def reread(query: Query, *, source: int, quotes: list[str]) -> dict[str, Any]:
    """The quotes of a source that can no longer be read still stand, on the stored copy."""
    old = query.sources.select_related("text").get(pk=source)
    unchanged = {"stale": [], "successor": old.pk}
    if old.kind == Source.Kind.BRIEF or old.text is None:
        return unchanged
    entry = _current(query, old)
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
        successor = query.sources.create(**address, **description_of(successor), text=successor.text)
    query.sources.filter(pk=successor.pk).exclude(pk=old.origin).update(copy_of=old.origin)
    query.sources.filter(pk=old.pk).update(stale_quotes=sorted({*old.stale_quotes, *stale}))
    return {"stale": stale, "successor": successor.pk}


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
