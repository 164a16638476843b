"""An errand's visit to the web: all of its searches at once, and then all of their pages."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import chain

from django.utils import timezone

from research.evidence.lookups import interleaved
from research.models import Lead, Pass, Query, Source
from research.sources.web.pages import Page
from research.sources.web.providers import edgar
from research.sources.web.scope import Scope
from research.sources.web.search import Hit, Offline, SearchFailed
from research.text.messages import Message
from research.tools import webcache
from research.tools.papers import papers_at
from research.tools.recording import page_entry, record
from research.tools.searches import Searches
from research.tools.shelf import Shelf

PAGES_AN_ERRAND = 12
_OPENING_PATIENCE = 20  # seconds; a page that was asked for has no stand-in among the others


@dataclass
class Visit:
    found: list[Source] = field(default_factory=list)
    opened: dict[str, Source] = field(default_factory=dict)  # by the address asked for
    unread: dict[str, list[Hit]] = field(default_factory=dict)  # by query, the hits that there was no room for
    failures: dict[str, SearchFailed] = field(default_factory=dict)  # by query
    detours: dict[str, SearchFailed] = field(default_factory=dict)  # by query, why another provider answered
    unsent: list[str] = field(default_factory=list)  # the queries that the provider's pace left no time for
    dead_end: str = ""  # why the searches gave no page to read


def browse(shelf: Shelf, queries: list[str], addresses: list[str]) -> Visit:
    visit, scope = Visit(), scope_of(shelf)
    searches = Searches(shelf.query, queries, scope, fresh=bool(shelf.since))
    if addresses:
        papers = papers_at(shelf.query, addresses)
        pages = webcache.read_pages(addresses, scope, papers, patience=_OPENING_PATIENCE, grace=1)
        visit.opened = dict(zip(addresses, record(shelf.query, list(map(page_entry, pages))), strict=True))
    hits, visit.failures = searches.results()
    visit.unsent, visit.detours = searches.unsent, searches.detours
    for failure in visit.failures.values():
        # A network that worked earlier in the run is likely to come back.
        failure.passing |= isinstance(failure, Offline) and _was_online(shelf.research_pass)
    keep_leads(shelf.query, chain.from_iterable(hits.values()))

    in_turn = dict.fromkeys(hit.url for hit in interleaved(hits.values()))
    urls = list(filter(shelf.offers, in_turn))
    begun = shelf.research_pass.created
    # Only those that the model had begun to read, so that an errand which is done again finds the same.
    opened = (source for source in shelf.sources if source.pk in shelf.read)
    held = {s.url: s for s in opened if s.kind == Source.Kind.PAGE and s.text_id and s.read_at >= begun}
    fetched = [url for url in urls if url not in held][:PAGES_AN_ERRAND]
    pages = webcache.read_pages(fetched, scope, papers_at(shelf.query, fetched)) if fetched else []
    listed = {hit.url: hit for hit in chain.from_iterable(hits.values())}
    pages = [_as_listed(page, listed[page.url]) for page in pages]
    visit.found = record(shelf.query, [page_entry(page) for page in pages if _is_wanted(page, shelf)])
    visit.found += [held[url] for url in urls if url in held][:PAGES_AN_ERRAND]
    left = set(urls) - {*fetched, *held}
    visit.unread = {query: [hit for hit in found if hit.url in left] for query, found in hits.items()}
    if hits and not any(page.text_id for page in visit.found):
        visit.dead_end = _dead_end(shelf.query)
    return visit


def _dead_end(query: Query) -> str:
    pages = query.sources.filter(kind=Source.Kind.PAGE)
    if not query.leads.exists():
        return Message(
            "searches_empty",
            "Every search came back empty. Check the search provider with `redraft doctor`, then resume; or ask again "
            "with fewer limits on sites and dates.",
        )
    if not pages.exists() or pages.exclude(text=None).exists():
        return ""
    reason = Counter(page.reason for page in pages.only("reason")).most_common(1)[0][0]
    return Message(
        "pages_unreadable",
        "Searches found pages, but none could be fetched. Most often: %(reason)s Check the network with "
        "`redraft doctor`, then resume.",
        reason=reason,
    )


def scope_of(shelf: Shelf) -> Scope:
    scope = shelf.query.scope
    if not shelf.since:
        return scope
    days = (timezone.now() - shelf.since).days + 1
    return replace(scope, days=min(days, scope.days or days))


def keep_leads(query: Query, hits: Iterable[Hit]) -> None:
    hits = list(hits)
    papers = {hit.url: hit.paper.model_dump(mode="json") for hit in hits if hit.paper}
    titles = {hit.url: hit.title for hit in hits}
    known = set(query.leads.filter(url__in=titles).values_list("url", flat=True))
    new = (url for url in titles if url not in known)
    Lead.objects.bulk_create(Lead(query=query, url=url, title=titles[url], paper_data=papers.get(url)) for url in new)
    for url in sorted(known & papers.keys()):  # it may have been retracted since
        query.leads.filter(url=url).update(paper_data=papers[url])


def _as_listed(page: Page, hit: Hit) -> Page:
    """A filing's own title is a file name, and the dates in it are those of its accounts."""
    if not (page.reading and hit.published and page.url.startswith(f"{edgar.HOME}/Archives/")):
        return page
    return replace(page, reading=replace(page.reading, title=hit.title, published=hit.published))


def _is_wanted(page: Page, shelf: Shelf) -> bool:
    """A refresh cannot tell that an undated page is new."""
    return not shelf.since or bool(page.reading and page.reading.published and page.final_url not in shelf.reported)


def _was_online(research_pass: Pass) -> bool:
    pages = research_pass.query.sources.filter(kind=Source.Kind.PAGE, read_at__gte=research_pass.created)
    return pages.exclude(text=None).exists()
