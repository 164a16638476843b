"""A search job: finds pages and documents for one question, and picks the passages to read."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from django.utils import timezone

from research.documents.retrieval import IndexBusy, search_collections, search_within
from research.documents.rights import collections_of
from research.evidence.facts import Passage
from research.models import Pass, Query, Source
from research.models.queries import FINISHED
from research.sources.choice import Candidate, choose
from research.sources.index import Found, rank
from research.sources.web.search import Offline, SearchFailed
from research.text.messages import Message, joined, to_json
from research.tools import webcache
from research.tools.named_pages import named_pages, unread_pages
from research.tools.readiness import NotYet, await_documents, unread_files
from research.tools.recording import document_entry, page_entry, record

PAGES_A_SEARCH = 10
_PASSAGE_TOKENS = 150
_EARLIER_SOURCES = 40


def gather(
    research_pass: Pass,
    *,
    question: str,
    search: str,
    tokens: int,
    used: list[str],
    only_source: int | None,
    subject: str = "",
    within: str = "",
) -> dict[str, Any]:
    query = research_pass.query
    text, limit = f"{search} {question}", 20 + tokens // _PASSAGE_TOKENS
    since = _last_report(research_pass) if research_pass.kind == Pass.Kind.REFRESH else None
    rankings, troubles = [], []
    pages: list[Source] = []
    if only_source:
        rankings.append(_rank(text, list(query.sources.filter(pk=only_source).select_related("text")), 3))
    else:
        rankings.append(_from_documents(query, text, limit, since, within))
        troubles += [*_closed_collections(query), *unread_files(query)]
        if not since:
            named = named_pages(research_pass)
            rankings.append(_rank(text, named, limit))
            troubles += unread_pages(named)
        if query.use_web:
            try:
                pages = _from_the_web(research_pass, search, since)
                rankings.append(_rank(text, pages, 3 * limit))
            except SearchFailed as error:
                # A network that worked earlier in the run is likely to come back.
                error.passing |= isinstance(error, Offline) and _was_online(research_pass)
                if not any(rankings):
                    raise
                troubles.append(joined(Message("web_not_searched", "The web was not searched."), str(error)))
    passages = choose(text, rankings, tokens, used, timezone.localdate(), subject)
    in_hand = dict.fromkeys([*(passage.source_id for passage in passages), *(p.pk for p in pages[:PAGES_A_SEARCH])])
    return {
        "passages": [passage.model_dump() for passage in passages],
        "sources": list(in_hand),
        "troubles": list(map(to_json, troubles)),
    }


def _closed_collections(query: Query) -> list[str]:
    is_closed = query.collections.exclude(pk__in=collections_of(query)).exists()
    note = Message(
        "collections_closed", "Some documents were not searched, as the report's owner may no longer use them."
    )
    return [note] if is_closed else []


def _was_online(research_pass: Pass) -> bool:
    return (
        research_pass.query.sources.filter(kind=Source.Kind.PAGE, read_at__gte=research_pass.created)
        .exclude(text=None)
        .exists()
    )


def _last_report(research_pass: Pass) -> datetime:
    earlier = research_pass.query.passes.filter(pk__lt=research_pass.pk, kind__in=[Pass.Kind.FIRST, Pass.Kind.REFRESH])
    return (earlier.filter(status__in=FINISHED).order_by("pk").last() or research_pass).created


def _from_documents(query: Query, text: str, limit: int, since: datetime | None, within: str) -> list[Candidate]:
    await_documents(query)
    try:
        collections = collections_of(query)
        found = (
            search_within(collections, text, limit, within) if within else search_collections(collections, text, limit)
        )
    except IndexBusy as error:
        raise NotYet(Message("indexing", "Waiting for the documents to be indexed.")) from error
    if since:
        known = set(query.sources.values_list("url", flat=True))
        found = [(doc, hit) for doc, hit in found if doc.upload.created > since and doc.address not in known]
    documents = {document.pk: document for document, _ in found}
    sources = dict(zip(documents, record(query, list(map(document_entry, documents.values()))), strict=True))
    return [_candidate(sources[document.pk], hit) for document, hit in found if not sources[document.pk].excluded]


def _from_the_web(research_pass: Pass, search: str, since: datetime | None) -> list[Source]:
    query, scope = research_pass.query, research_pass.query.scope
    if since:
        days = (timezone.now() - since).days + 1
        scope = replace(scope, days=min(days, scope.days or days))
    urls = webcache.find_urls(search, scope, fresh=bool(since))[:PAGES_A_SEARCH]
    if since:
        known = set(query.sources.exclude(text=None).values_list("url", flat=True))
        pages = webcache.read_pages([url for url in urls if url not in known], scope)
        newer = [page for page in pages if page.reading and page.reading.published and page.final_url not in known]
        return record(query, list(map(page_entry, newer)))
    sources = record(query, list(map(page_entry, webcache.read_pages(urls, scope))))
    if research_pass.kind != Pass.Kind.FIRST:
        earlier = query.sources.filter(kind=Source.Kind.PAGE, read_at__lt=research_pass.created, stale_quotes=[])
        sources += earlier.exclude(text=None).select_related("text").order_by("-pk")[:_EARLIER_SOURCES]
    return sources


def _rank(text: str, sources: list[Source], limit: int) -> list[Candidate]:
    readable = {source.pk: source for source in sources if source.text_id and not source.excluded}
    documents = [(pk, source.title, source.text.content) for pk, source in readable.items() if source.text]
    return [_candidate(readable[hit.document_id], hit) for hit in rank(text, documents, limit)] if documents else []


def _candidate(source: Source, hit: Found) -> Candidate:
    assert source.text is not None
    passage = Passage(
        source_id=source.pk,
        origin=source.origin,
        title=source.title,
        heading="" if hit.heading == source.title else hit.heading,
        published=source.published.isoformat() if source.published else "",
        start=hit.start,
        text=source.text.content[hit.start : hit.end],
    )
    return Candidate(passage, hit.score, source.url)
