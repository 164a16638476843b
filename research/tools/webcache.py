"""Searches and page reads that all workers share: paced, and reused while fresh."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import astuple, replace
from datetime import date, datetime, timedelta
from functools import lru_cache
from hashlib import sha256

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from research.connections import release_connection
from research.models import CachedPage, CachedSearch, Pace, StoredText
from research.models.sources import description_of
from research.sources.reading import Reading
from research.sources.web.pages import GRACE, Page, PageReader
from research.sources.web.scope import Scope
from research.sources.web.search import Hit, Searcher, SearchFailed, SearchSettings
from research.tools import rests

SEARCH_FRESH = timedelta(hours=6)
PAGE_FRESH = timedelta(hours=24)


def search_settings() -> SearchSettings:
    addresses = {"duckduckgo": settings.DUCKDUCKGO_URL} if settings.DUCKDUCKGO_URL else {}
    keys = (settings.BRAVE_API_KEY, settings.TAVILY_API_KEY)
    return SearchSettings(settings.REDRAFT_SEARCH, settings.SEARXNG_URL, *keys, addresses)


def wait_turn(name: str, interval: float) -> None:
    """Books the next free moment for a provider or a site, then sleeps until it comes."""
    if not interval:
        return
    now = timezone.now()
    with transaction.atomic():
        pace, _ = Pace.objects.select_for_update().get_or_create(name=name[:300], defaults={"next_turn": now})
        turn = max(now, pace.next_turn)
        pace.next_turn = turn + timedelta(seconds=interval)
        pace.save()
    release_connection()
    time.sleep(max(0, (turn - timezone.now()).total_seconds()))


def claim_turn(name: str, seconds: float) -> bool:
    """True for one caller, and for no other until `seconds` have passed."""
    now = timezone.now()
    Pace.objects.get_or_create(name=name, defaults={"next_turn": now})
    return bool(Pace.objects.filter(name=name, next_turn__lte=now).update(next_turn=now + timedelta(seconds=seconds)))


class Searches:
    """Several web searches, which begin at once and run while the caller does something else."""

    def __init__(self, texts: list[str], scope: Scope, *, fresh: bool = False) -> None:
        where = (astuple(scope), settings.REDRAFT_SEARCH, settings.SEARXNG_URL)
        self._keys = {text: cache_key("hits", " ".join(text.casefold().split()), *where) for text in texts}
        recent = CachedSearch.objects.filter(fetched__gt=timezone.now() - SEARCH_FRESH)
        rows = recent.in_bulk([] if fresh else self._keys.values())
        self._cached = {text: list(map(_as_hit, rows[key].hits)) for text, key in self._keys.items() if key in rows}
        searcher = Searcher(search_settings(), _wait_on_own_thread, rests.GATES)
        missing = [text for text in texts if text not in self._cached][: searcher.most_at_once()]
        if missing:
            rests.share_rests()
        self.unsent = [text for text in texts if text not in self._cached and text not in missing]
        pool = ThreadPoolExecutor(max(1, len(missing)))
        self._asked = {text: pool.submit(searcher.search, text, scope) for text in missing}
        pool.shutdown(wait=False)

    def results(self, patience: float | None = None) -> tuple[dict[str, list[Hit]], dict[str, SearchFailed]]:
        """The hits and the failures, by search. One that outlasts `patience` is in neither."""
        release_connection()
        done = wait(self._asked.values(), patience).done
        hits: dict[str, list[Hit]] = {}
        failures = {}
        for text, future in self._asked.items():
            try:
                hits |= {text: future.result()} if future in done else {}
            except SearchFailed as failure:
                failures[text] = failure
        if self._asked:
            rests.share_rests()
        rows = {self._keys[text]: list(map(_as_row, found)) for text, found in hits.items() if found}
        _overwrite(CachedSearch, [CachedSearch(key, rows[key], timezone.now()) for key in sorted(rows)])
        hits |= self._cached
        return {text: hits[text] for text in self._keys if text in hits}, failures


def _as_row(hit: Hit) -> list[str]:
    return [hit.url, hit.published.isoformat() if hit.published else "", hit.title, hit.snippet]


def _as_hit(row: list[str]) -> Hit:
    url, published, title, snippet = row
    return Hit(url, date.fromisoformat(published) if published else None, title, snippet)


def read_pages(
    urls: list[str], scope: Scope, *, fresh: bool = False, patience: float = 8, grace: float = GRACE
) -> list[Page]:
    keys = {_page_key(url): url for url in urls}
    stored = CachedPage.objects.filter(key__in=[] if fresh else keys, fetched__gt=timezone.now() - PAGE_FRESH)
    pages = {
        keys[row.key]: _as_page(keys[row.key], row)
        for row in stored.select_related("text")
        if scope.permits(keys[row.key]) and scope.permits(row.final_url) and scope.is_recent(row.published)
    }
    missing = [url for url in urls if url not in pages]
    reader = _reader(settings.REDRAFT_PRIVATE_HOSTS, rests.last_mended())
    release_connection()
    read = reader.read_many(missing, scope, patience, _keep_late, grace)
    _keep(read)
    pages |= {page.url: page for page in read}
    return [pages[url] for url in urls]


@lru_cache(maxsize=1)
def _reader(private_hosts: tuple[str, ...], mended: datetime | None) -> PageReader:
    """A new one after each mending, as it remembers the sites that failed."""
    return PageReader(private_hosts, _wait_on_own_thread)


def _wait_on_own_thread(name: str, interval: float) -> None:
    try:
        wait_turn(name, interval)
    finally:
        connection.close()


def cache_key(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()


def _page_key(url: str) -> str:
    """A page of a private host is no longer served once that host is taken off the list."""
    return cache_key(url, settings.REDRAFT_PRIVATE_HOSTS)


def _as_page(url: str, row: CachedPage) -> Page:
    links = tuple((label, address) for label, address in row.links)
    reading = Reading(row.text.content, row.title, row.publisher, row.published, tuple(row.page_starts), links=links)
    return Page(url, row.final_url, replace(reading, regions=tuple(row.layout), gaps=tuple(row.gaps)))


def _keep(pages: list[Page]) -> None:
    readings = {_page_key(page.url): (page.final_url, page.reading) for page in pages if page.reading}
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
        _overwrite(CachedPage, rows)


def _overwrite(table: type[Model], rows: Sequence[Model]) -> None:
    fields = [field.name for field in table._meta.fields if not field.primary_key]
    table._default_manager.bulk_create(rows, update_conflicts=True, unique_fields=["key"], update_fields=fields)


def _keep_late(page: Page) -> None:
    try:
        _keep([page])
    finally:
        connection.close()
