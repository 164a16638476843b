"""Tries the search providers and the fetching of pages, and says how to mend each."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from urllib.request import getproxies

from django.conf import settings

from research.operations.diagnosis import Result
from research.sources.web.pages import PageReader
from research.sources.web.providers import PROVIDERS, SPECIAL
from research.sources.web.scope import Scope, host_of
from research.sources.web.search import Hit, Searcher, SearchFailed
from research.text.words import count_words
from research.tools.webcache import network, search_settings

_COMMON_SEARCH, _SPECIAL_SEARCH = "history of the printing press", "machine learning"
_PAGES_TRIED = 3  # a site or two may refuse any robot
_next_turns: dict[str, float] = {}


def try_web(*, is_full: bool = False, answered: Callable[[str], None] | None = None) -> Iterator[tuple[str, Result]]:
    """Each provider alone, so that a fallback cannot hide a fault. In full, all usable ones, and a page of each."""
    reader = PageReader(settings.REDRAFT_PRIVATE_HOSTS, _keep_pace, network())
    has_fetched = False
    for name in dict.fromkeys([*settings.REDRAFT_SEARCH, *(_usable() if is_full else ())]) or [""]:
        result, hits = _try_search(name)
        if answered and result.is_fine:
            answered(name)
        yield "search", result
        if hits and (is_full or not has_fetched):
            has_fetched = True
            yield "page", _try_pages(reader, hits)
    if not has_fetched:
        yield "page", Result(False, "Not tried, because no search listed a page. Mend that first.")


def _usable() -> list[str]:
    needs = {"searxng": "SEARXNG_URL", "brave": "BRAVE_API_KEY", "tavily": "TAVILY_API_KEY", "edgar": "REDRAFT_CONTACT"}
    return [name for name in PROVIDERS if name not in needs or getattr(settings, needs[name])]


def _keep_pace(name: str, interval: float) -> None:
    """Without the database, which may be what is broken."""
    time.sleep(max(0, _next_turns.get(name, 0) - time.monotonic()))
    _next_turns[name] = time.monotonic() + interval


def _try_search(name: str) -> tuple[Result, list[Hit]]:
    searcher = Searcher(replace(search_settings(), providers=(name,) if name else ()), _keep_pace)
    try:
        hits = searcher.search(_SPECIAL_SEARCH if name in SPECIAL else _COMMON_SEARCH, Scope())
    except SearchFailed as failure:
        return Result(False, str(failure)), []
    if not hits:
        return Result(False, f"{name} found nothing for a common search. Check its engines, or use another."), []
    return Result(True, f"{name} found {len(hits)} pages."), hits


def _try_pages(reader: PageReader, hits: list[Hit]) -> Result:
    likeliest = sorted(hits, key=lambda hit: not (hit.paper and hit.paper.copies))[:_PAGES_TRIED]
    for hit in likeliest:
        page = reader.read(hit.url, Scope(), hit.paper)
        if page.reading:
            record = f" It is by {hit.paper.byline or 'nobody named'}, in {hit.paper.venue}." if hit.paper else ""
            return Result(True, f"Read {count_words(page.reading.text):,} words at {host_of(page.final_url)}.{record}")
    return Result(False, f"None of {len(likeliest)} pages could be read. {page.url}: {page.reason} {_cure()}")


def _cure() -> str:
    if settings.REDRAFT_PROXY:
        return "Pages go through REDRAFT_PROXY. If it signs sites' certificates, name its authority in SSL_CERT_FILE."
    if {"http", "https", "all"} & getproxies().keys():
        return "This machine has a proxy, which pages use only if it is in REDRAFT_PROXY. Set that too."
    return "If this machine reaches the web only through a proxy, set REDRAFT_PROXY."
