"""The pace of providers and sites, and the page reads, that all workers share."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import lru_cache
from hashlib import sha256

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Model, Q
from django.utils import timezone

from research.connections import DATABASE_DOWN, release_connection
from research.evidence.papers import Paper
from research.models import CachedPage, Pace, StoredText
from research.models.sources import description_of
from research.sources.reading import Reading
from research.sources.web.network import Network
from research.sources.web.pages import GRACE, Page, PageReader
from research.sources.web.scope import Scope
from research.sources.web.search import Searcher, SearchSettings
from research.tools import rests

PAGE_FRESH = timedelta(hours=24)
_PAPERS_PATIENCE, _PAPERS_GRACE = 60, 0.5  # archives are asked slowly, and a PDF takes longer to read


def network() -> Network:
    return Network(settings.REDRAFT_PROXY, settings.REDRAFT_PROXY_RESOLVES, settings.REDRAFT_CONTACT)


def search_settings() -> SearchSettings:
    return SearchSettings(
        providers=settings.REDRAFT_SEARCH,
        searxng_url=settings.SEARXNG_URL,
        brave_key=settings.BRAVE_API_KEY,
        tavily_key=settings.TAVILY_API_KEY,
        openalex_key=settings.OPENALEX_API_KEY,
        ncbi_key=settings.NCBI_API_KEY,
        addresses={"duckduckgo": settings.DUCKDUCKGO_URL} if settings.DUCKDUCKGO_URL else {},
        network=network(),
    )


def wait_turn(name: str, interval: float) -> None:
    """Books the next free moment for a provider or a site, then sleeps until it comes."""
    if not interval:
        return
    with transaction.atomic():
        pace, _ = Pace.objects.select_for_update().get_or_create(
            name=name[:300], defaults={"next_turn": timezone.now()}
        )
        now = timezone.now()
        turn = now + max(timedelta(), pace.next_turn - max(now, pace.booked))  # the clock may have been set back
        pace.next_turn, pace.booked = turn + timedelta(seconds=interval), now
        pace.save()
    release_connection()
    time.sleep(max(0, (turn - timezone.now()).total_seconds()))


def claim_turn(name: str, seconds: float) -> bool:
    """True for one caller, and for no other until `seconds` have passed."""
    now = timezone.now()
    Pace.objects.get_or_create(name=name, defaults={"next_turn": now})
    span = timedelta(seconds=seconds)
    free = Q(next_turn__lte=now) | Q(next_turn__gt=now + 2 * span)  # the latter after the clock was set back
    return bool(Pace.objects.filter(free, name=name).update(next_turn=now + span))


def new_searcher() -> Searcher:
    return Searcher(search_settings(), _wait_on_own_thread, rests.GATES)


def look_up_papers(urls: list[str], scope: Scope) -> dict[str, Paper]:
    release_connection()
    with ThreadPoolExecutor(1) as pool:  # its turns are waited for on a thread of their own
        return pool.submit(new_searcher().papers_at, urls, scope).result()


def read_pages(
    urls: list[str],
    scope: Scope,
    papers: dict[str, Paper] | None = None,
    *,
    fresh: bool = False,
    patience: float = 8,
    grace: float = GRACE,
) -> list[Page]:
    papers = papers or {}
    keys = {_page_key(url, is_copy=url in papers and bool(papers[url].copies)): url for url in urls}
    stored = CachedPage.objects.filter(key__in=[] if fresh else keys, fetched__gt=timezone.now() - PAGE_FRESH)
    pages = {
        keys[row.key]: _as_page(keys[row.key], row)
        for row in stored.select_related("text")
        if scope.permits(keys[row.key]) and scope.permits(row.final_url) and scope.is_recent(row.published)
    }
    missing = [url for url in urls if url not in pages]
    if any(papers[url].copies for url in missing if url in papers):
        patience, grace = max(patience, _PAPERS_PATIENCE), max(grace, _PAPERS_GRACE)
    reader = _reader(settings.REDRAFT_PRIVATE_HOSTS, network(), rests.last_mended())
    release_connection()
    read = reader.read_many(missing, scope, patience, _keep_late, grace, papers)
    _keep(read)
    pages |= {page.url: page for page in read}
    return [pages[url].as_paper(papers[url], scope) if url in papers else pages[url] for url in urls]


@lru_cache(maxsize=1)
def _reader(private_hosts: tuple[str, ...], way: Network, mended: datetime | None) -> PageReader:
    """A new one after each mending, as it remembers the sites that failed."""
    return PageReader(private_hosts, _wait_on_own_thread, way)


def _wait_on_own_thread(name: str, interval: float) -> None:
    try:
        wait_turn(name, interval)
    finally:
        connection.close()


def cache_key(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()


def _page_key(url: str, *, is_copy: bool) -> str:
    """A page of a private host is no longer served once that host is taken off the list."""
    return cache_key(url, settings.REDRAFT_PRIVATE_HOSTS, is_copy)


def _as_page(url: str, row: CachedPage) -> Page:
    links = tuple((label, address) for label, address in row.links)
    reading = Reading(row.text.content, row.title, row.publisher, row.published, tuple(row.page_starts), links=links)
    return Page(url, row.final_url, replace(reading, regions=tuple(row.layout), gaps=tuple(row.gaps)))


def _keep(pages: list[Page]) -> None:
    readings = {
        _page_key(page.url, is_copy=bool(page.paper)): (page.final_url, page.reading) for page in pages if page.reading
    }
    if not readings:
        return
    with transaction.atomic():
        texts = StoredText.keep_readings(reading for _, reading in readings.values())
        rows = [
            CachedPage(
                key=key, final_url=url, text=texts[reading.text], fetched=timezone.now(), **description_of(reading)
            )
            for key, (url, reading) in sorted(readings.items())
        ]
        overwrite(CachedPage, rows)


def overwrite(table: type[Model], rows: Sequence[Model]) -> None:
    fields = [field.name for field in table._meta.fields if not field.primary_key]
    table._default_manager.bulk_create(rows, update_conflicts=True, unique_fields=["key"], update_fields=fields)


def _keep_late(page: Page) -> None:
    try:
        with suppress(*DATABASE_DOWN):  # it is only a cache, and the sweeper reports an outage
            _keep([page])
    finally:
        connection.close()
