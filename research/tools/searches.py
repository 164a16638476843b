"""A run's web searches: sent together, noted for its readers, and reused by all runs while fresh."""

from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import astuple
from datetime import date, timedelta
from typing import Any

from django.conf import settings
from django.db import connection
from django.utils import timezone

from research.connections import release_connection
from research.evidence.papers import Paper
from research.models import CachedSearch, Query, SentSearch
from research.sources.web.scope import Scope
from research.sources.web.search import Hit, SearchFailed
from research.tools import rests
from research.tools.webcache import cache_key, new_searcher, overwrite

SEARCH_FRESH = timedelta(hours=6)


class Searches:
    """Several web searches, which begin at once and run while the caller does something else."""

    def __init__(self, query: Query, texts: list[str], scope: Scope, *, fresh: bool = False) -> None:
        self._query, self._searcher = query, new_searcher()
        self.detours = self._searcher.detours
        where = (astuple(scope), settings.REDRAFT_SEARCH, settings.SEARXNG_URL)
        self._keys = {text: cache_key("found", " ".join(text.casefold().split()), *where) for text in texts}
        recent = CachedSearch.objects.filter(fetched__gt=timezone.now() - SEARCH_FRESH)
        rows = recent.in_bulk([] if fresh else self._keys.values())
        self._cached = {text: list(map(_as_hit, rows[key].hits)) for text, key in self._keys.items() if key in rows}
        if missing := [text for text in texts if text not in self._cached]:
            rests.share_rests()
        admitted = self._searcher.admitted(missing, scope)
        self.unsent = [text for text in missing if text not in admitted]
        pool = ThreadPoolExecutor(max(1, len(admitted)))
        self._asked = {text: pool.submit(self._searcher.search, text, scope) for text in admitted}
        pool.shutdown(wait=False)

    def results(self, patience: float | None = None) -> tuple[dict[str, list[Hit]], dict[str, SearchFailed]]:
        """The hits and the failures, by search. One that outlasts `patience` is in neither."""
        release_connection()
        done, late = wait(self._asked.values(), patience)
        hits: dict[str, list[Hit]] = {}
        failures = {}
        for text, future in self._asked.items():
            try:
                hits |= {text: future.result()} if future in done else {}
            except SearchFailed as failure:
                failures[text] = failure
        if self._asked:
            rests.share_rests()
            self._note_sent()
        kept = {self._keys[text]: found for text, found in hits.items() if found and text not in self.detours}
        overwrite(
            CachedSearch, [CachedSearch(key, list(map(_as_row, kept[key])), timezone.now()) for key in sorted(kept)]
        )
        for future in late:
            future.add_done_callback(self._note_late)
        hits |= self._cached
        return {text: hits[text] for text in self._keys if text in hits}, failures

    def _note_sent(self) -> None:
        sent = [self._searcher.sent.pop(0) for _ in range(len(self._searcher.sent))]
        SentSearch.objects.bulk_create(SentSearch(query=self._query, provider=name, text=text) for name, text in sent)

    def _note_late(self, future: Future[list[Hit]]) -> None:
        try:
            self._note_sent()
        finally:
            connection.close()


def _as_row(hit: Hit) -> list[Any]:
    published = hit.published.isoformat() if hit.published else ""
    return [hit.url, published, hit.title, hit.snippet, hit.paper and hit.paper.model_dump(mode="json")]


def _as_hit(row: list[Any]) -> Hit:
    url, published, title, snippet, paper = row
    return Hit(url, date.fromisoformat(published) if published else None, title, snippet, paper and Paper(**paper))
