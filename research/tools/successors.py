"""What now stands at a source's address, and its row among the query's sources."""

from django.db import transaction
from django.db.models import QuerySet

from research.documents.rights import collections_of
from research.evidence.papers import Paper
from research.models import Document, Pass, Query, Source, StoredText, Upload
from research.models.queries import FINISHED
from research.sources.reading import Reading
from research.sources.web.pages import Page
from research.sources.web.papers import abstract_of, as_recorded, is_only_abstract
from research.sources.web.scope import Scope
from research.text.messages import Message
from research.text.words import similarity
from research.tools import webcache
from research.tools.earlier import report_again
from research.tools.readiness import await_documents
from research.tools.recording import FILE_GONE, Entry, document_entry, page_entry, record, update_paper
from research.tools.texts import text_of

_PATIENCE = 25
_COMPARED = 20_000  # characters
_REPLACEMENT_UNREAD = Message(
    "replacement_unread", "The file that was to replace it could not be read; its collection says why."
)
_PAPER_UNREAD = Message("paper_unread", "Its full text could not be read again.")
_ABSTRACT_UNCONFIRMED = Message("abstract_unconfirmed", "No catalogue gave the same abstract again.")
_MAYBE_ANOTHER_COPY = Message(
    "paper_other_copy", "Its text differs from what was read, but may be that of another copy, so its quotes were kept."
)


def current(source: Source) -> Entry:
    """Raises NotYet while files are being read."""
    if source.paper:
        return _paper_again(source, source.paper)
    if source.kind == Source.Kind.PAGE:
        return page_entry(webcache.read_pages([source.url], Scope(), fresh=True, patience=_PATIENCE)[0])
    if source.kind == Source.Kind.REPORT:
        return report_again(source)
    await_documents(source.query)
    documents = Document.objects.filter(upload__collection__in=collections_of(source.query))
    if source.collection_id or source.original:  # version 0.1.0 stored neither
        documents = documents.filter(upload__collection=source.collection_id)
    documents = documents.filter(upload__state=Upload.State.READY).select_related("upload", "text")
    name, _, row = source.url.rpartition("#")
    named = documents.filter(upload__name=source.url, external_id="") | documents.filter(
        upload__name=name, external_id=row
    )
    was = text_of(str(source.text_id))[:_COMPARED]
    document = max(named, key=lambda each: similarity(was, each.text.content[:_COMPARED]), default=None)
    if document is None:
        return Entry(source.kind, source.url, reason=FILE_GONE)
    upload = document.upload
    if Upload.objects.filter(collection=upload.collection_id, name=upload.name, pk__gt=upload.pk).exists():
        return Entry(source.kind, source.url, reason=_REPLACEMENT_UNREAD)
    return document_entry(document)


def _paper_again(source: Source, known: Paper) -> Entry:
    """Its record may now say that it is retracted. A text that differs counts only if it must be the same copy."""
    query, url = source.query, source.url
    listed = webcache.look_up_papers([url], query.scope).get(url) if query.use_web else None
    paper = listed or known
    recorded = as_recorded(Reading("", source.title, source.publisher, source.published), paper)
    update_paper(source, page_entry(Page(url, url, recorded, paper=paper)))
    if is_only_abstract(source.gaps):
        is_unchanged = listed and abstract_of(listed, "").text == text_of(str(source.text_id))
        return Entry(source.kind, url, reason="" if is_unchanged else _ABSTRACT_UNCONFIRMED)
    page = webcache.read_pages([url], Scope(), {url: paper}, fresh=True)[0]
    if not page.reading or is_only_abstract(page.reading.gaps):
        return Entry(source.kind, url, reason=_PAPER_UNREAD)
    entry = page_entry(page)
    has_one_copy = max(len(known.copies), len(paper.copies)) <= 1
    if entry.digest == source.text_id or (has_one_copy and bool(page.reading.page_starts) == bool(source.page_starts)):
        return entry
    return Entry(source.kind, url, reason=_MAYBE_ANOTHER_COPY)


def is_same(source: Source, entry: Entry) -> bool:
    """The same words may lie on other pages."""
    has_same_layout = all(
        getattr(source, name) == entry.description[name] for name in ("page_starts", "packed_regions_id")
    )
    return (source.url, source.text_id) == (entry.url, entry.digest) and has_same_layout


def successor_of(old: Source, entry: Entry) -> Source:
    """Never an earlier version that the source has gone back to, whose quotes stay withdrawn."""
    query = old.query
    with transaction.atomic():
        Query.lock(query.pk)
        newest = _versions(old, entry.url).last()
        if newest and newest.pk > old.pk and is_same(newest, entry) and not newest.stale_quotes:
            return newest
        known = set(query.sources.filter(url=entry.url).exclude(text=None).values_list("pk", flat=True))
        (new,) = record(query, [entry])
        if new.pk in known:
            StoredText.keep_all(filter(None, [entry.packed_regions]))
            new = query.sources.create(kind=old.kind, url=entry.url, text_id=new.text_id, **entry.description)
        new.copy_of_id, new.excluded = old.origin, query.sources.get(pk=old.pk).excluded
        new.save(update_fields=["copy_of", "excluded"])
        return new


def last_compared(research_pass: Pass, old: Source, url: str) -> Source:
    """The version whose news a refresh has worked in already. Sentences that it left alone cite an older one."""
    passes = research_pass.query.passes.order_by("pk")
    ended = passes.filter(kind=Pass.Kind.REFRESH, status__in=FINISHED)
    whole = [each.pk for each in ended if each.progress.is_whole]
    following = passes.filter(pk__gt=whole[-1]).first() if whole else None
    seen = following and _versions(old, url).filter(pk__gt=old.pk, read_at__lt=following.created).last()
    return seen or old


def _versions(old: Source, url: str) -> QuerySet[Source]:
    same = old.query.sources.filter(kind=old.kind, url=url).exclude(text=None)
    return same.filter(collection=old.collection_id) if old.collection_id else same
