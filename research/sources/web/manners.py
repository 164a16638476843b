"""Politeness to each site: its robots.txt, its pace, and few connections at once."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache

import httpx2
from protego import Protego

from research.sources.web.fetch import Fetcher, NoAnswer, NotFetched
from research.sources.web.network import ROBOT_NAME
from research.sources.web.papers import service_of
from research.text.messages import Message

CONNECTIONS_PER_SITE = 2
INTERVAL_SECONDS = 0.25
LONGEST_CRAWL_DELAY = 30.0
_RULES_SECONDS, _RETRY_SECONDS = 3600, 60
_RULES_BYTES = 512_000  # RFC 9309 asks that 500 KiB be parsed
_SITES_REMEMBERED = 1000
_SERVICE_REST = 600


@dataclass
class _Site:
    connections: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(CONNECTIONS_PER_SITE))
    lock: threading.Lock = field(default_factory=threading.Lock)
    rules: Protego | str = ""  # or why no page may be read for now
    expires: float = float("-inf")


class Manners:
    def __init__(self, fetcher: Fetcher, wait_turn: Callable[[str, float], None]) -> None:
        self._fetcher, self._wait_turn = fetcher, wait_turn
        self._lock = threading.Lock()
        self._site: Callable[[str], _Site] = lru_cache(_SITES_REMEMBERED)(lambda origin: _Site())
        self._resting: dict[str, float] = {}  # by service, until when

    def note_status(self, url: str, status: int) -> None:
        """arXiv takes requests that go on after a refusal for an attack."""
        if status in (403, 429) and (service := service_of(url)):
            self._resting[service[0]] = time.monotonic() + _SERVICE_REST

    @contextmanager
    def visit(self, url: httpx2.URL) -> Iterator[None]:
        """Waits until `url` may be asked for, or raises NotFetched."""
        origin = f"{url.scheme}://{url.netloc.decode('ascii')}"
        with self._lock:
            site = self._site(origin)
        if service := service_of(str(url)):
            with site.connections:
                self._await_service(*service)
                yield
            return
        rules = self._rules(site, origin)
        if not rules.can_fetch(str(url), ROBOT_NAME):
            raise NotFetched(Message("robots_forbid", "The site's robots.txt asks that this page not be read."))
        if url in self._fetcher.private_hosts:
            yield
            return
        delay = rules.crawl_delay(ROBOT_NAME) or 0
        if delay > LONGEST_CRAWL_DELAY:
            raise NotFetched(
                Message(
                    "robots_delay",
                    "The site's robots.txt asks for %(seconds)s seconds between pages, too long to wait.",
                    seconds=f"{delay:g}",
                )
            )
        with site.connections:
            self._wait_turn(f"site:{url.host}", max(delay, INTERVAL_SECONDS))
            yield

    def _await_service(self, name: str, interval: float) -> None:
        if time.monotonic() >= self._resting.get(name, 0):
            self._wait_turn(name, interval)
        if time.monotonic() < self._resting.get(name, 0):
            raise NotFetched(Message("archive_resting", "The archive refused a request, so it is left alone for now."))

    def _rules(self, site: _Site, origin: str) -> Protego:
        with site.lock:
            if time.monotonic() >= site.expires:
                site.rules = self._fetch_rules(origin)
                site.expires = time.monotonic() + (_RETRY_SECONDS if isinstance(site.rules, str) else _RULES_SECONDS)
            if isinstance(site.rules, str):
                raise NotFetched(site.rules)
            return site.rules

    def _fetch_rules(self, origin: str) -> Protego | str:
        """By RFC 9309, a missing robots.txt allows every page, and one that the server fails to give allows none."""
        self._fetcher.checked_addresses(httpx2.URL(origin))  # so that these refusals speak of the site itself
        try:
            fetched = self._fetcher.fetch(f"{origin}/robots.txt")
        except NoAnswer as failure:
            return str(failure)
        except NotFetched:  # it redirects nowhere that we go, or is absurdly large
            return Protego.parse("")
        if fetched.status >= 500:
            return Message(
                "robots_failing",
                "The site is out of order (HTTP %(status)s for its robots.txt).",
                status=fetched.status,
            )
        return Protego.parse(fetched.body[:_RULES_BYTES].decode("utf-8-sig", errors="replace"))
