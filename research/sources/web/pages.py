"""Reads web pages, alone or several at once. A page that cannot be read comes back with the reason."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace

import httpx2

from research.evidence.papers import Paper
from research.sources.reading import Reading, Unreadable
from research.sources.web.content import read_content
from research.sources.web.fetch import Fetched, Fetcher, NotFetched
from research.sources.web.manners import Manners
from research.sources.web.network import Network
from research.sources.web.papers import abstract_of, as_recorded, read_copy
from research.sources.web.scope import Scope
from research.sources.web.walls import CHALLENGE, SIGN_IN
from research.text.messages import Message

log = logging.getLogger(__name__)

TOO_SLOW = Message("page_too_slow", "The page was too slow, so research went on without it.")
MOST = 2 / 3
GRACE = 0.25  # the share of its patience that a batch still waits once most of its pages are read


@dataclass(frozen=True)
class Page:
    url: str
    final_url: str
    reading: Reading | None
    reason: str = ""
    gone: bool = False
    paper: Paper | None = None

    def as_paper(self, paper: Paper, scope: Scope) -> "Page":
        """Under the address that it was listed at, whichever copy was read."""
        may_stand_in = paper.abstract and scope.permits(self.url) and scope.is_recent(paper.published)
        reading = self.reading or (abstract_of(paper, self.reason) if may_stand_in else None)
        return Page(self.url, self.url, as_recorded(reading, paper), paper=paper) if reading else self


class PageReader:
    """Thread-safe, and meant to be kept: it remembers each site's robots.txt."""

    def __init__(
        self, private_hosts: Iterable[str], wait_turn: Callable[[str, float], None], network: Network | None = None
    ) -> None:
        self._fetcher = Fetcher(private_hosts, network=network)
        self._manners = Manners(self._fetcher, wait_turn)

    def read(self, url: str, scope: Scope, paper: Paper | None = None) -> Page:
        """Of a paper, the first copy that can be read. Its own page is read only for want of an abstract."""
        if paper is None or not scope.permits(url):
            return self._read(url, scope, read_content)
        page = Page(url, url, None)
        for copy in paper.copies:
            page = self._read(copy, replace(scope, days=None) if paper.published else scope, read_copy)
            if page.reading:
                return replace(page, url=url, paper=paper)
        return Page(url, url, None, page.reason) if paper.abstract else self._read(url, scope, read_content)

    def _read(self, url: str, scope: Scope, read: Callable[[Fetched], Reading]) -> Page:
        final_url = url
        try:
            fetched = self._fetcher.fetch(url, lambda target: self._visit(target, scope))
            final_url = fetched.url
            self._manners.note_status(final_url, fetched.status)
            return Page(url, final_url, _read_within(scope, fetched, read))
        except (NotFetched, Unreadable) as error:
            return Page(url, final_url, None, str(error), gone=isinstance(error, NotFetched) and error.gone)
        except Exception:  # one strange page must not fail its question
            log.exception("Reading %r failed", url)
            return Page(
                url,
                final_url,
                None,
                Message("page_unexpected_error", "The page could not be read. The server's log has the details."),
            )

    def read_many(
        self,
        urls: Iterable[str],
        scope: Scope,
        patience: float = 8,
        late: Callable[[Page], None] | None = None,
        grace: float = GRACE,
        papers: Mapping[str, Paper] | None = None,
    ) -> list[Page]:
        """A page for each URL, in order. One that ends after this returns goes to `late`, on its own thread."""
        urls = list(urls)
        batch = _Batch(len(set(urls)), late)

        def read(url: str) -> None:
            batch.add(self.read(url, scope, (papers or {}).get(url)))

        for url in dict.fromkeys(urls):
            threading.Thread(target=read, args=[url], daemon=True).start()
        pages = batch.collect(patience, grace)
        return [pages.get(url) or Page(url, url, None, TOO_SLOW) for url in urls]

    @contextmanager
    def _visit(self, url: httpx2.URL, scope: Scope) -> Iterator[None]:
        if not scope.permits(str(url)):
            raise NotFetched(
                Message(
                    "page_outside_sites",
                    "The page is on %(host)s, outside the sites chosen for this research.",
                    host=url.host,
                )
            )
        with self._manners.visit(url):
            yield


def _read_within(scope: Scope, fetched: Fetched, read: Callable[[Fetched], Reading]) -> Reading:
    _check_status(fetched)
    reading = read(fetched)
    if not scope.is_recent(reading.published):
        raise NotFetched(
            Message(
                "page_too_old",
                "The page dates from %(date)s, before the period chosen for this research.",
                date=reading.published,
            )
        )
    return reading


def _check_status(fetched: Fetched) -> None:
    status = fetched.status
    if fetched.headers.get("cf-mitigated") == "challenge" or "x-amzn-waf-action" in fetched.headers:
        raise NotFetched(CHALLENGE)
    if status in (404, 410):
        raise NotFetched(Message("page_gone", "The page does not exist (HTTP %(status)s).", status=status), gone=True)
    if status in (401, 402):
        raise NotFetched(SIGN_IN)
    if status >= 500:
        raise NotFetched(Message("site_failing", "The site is out of order (HTTP %(status)s).", status=status))
    if status >= 300:
        raise NotFetched(Message("page_refused", "The site refused to show the page (HTTP %(status)s).", status=status))


class _Batch:
    def __init__(self, size: int, late: Callable[[Page], None] | None) -> None:
        self._size, self._late = size, late
        self._pages: dict[str, Page] = {}
        self._changed = threading.Condition()
        self._closed = False

    def add(self, page: Page) -> None:
        with self._changed:
            if not self._closed:
                self._pages[page.url] = page
                self._changed.notify()
                return
        try:
            if self._late:
                self._late(page)
        except Exception:
            log.exception("Keeping the late page %r failed", page.url)

    def collect(self, patience: float, grace: float) -> dict[str, Page]:
        deadline = time.monotonic() + patience
        with self._changed:
            self._changed.wait_for(self._mostly_read, patience)
            rest = min(patience * grace, deadline - time.monotonic())
            self._changed.wait_for(lambda: len(self._pages) == self._size, rest)
            self._closed = True
        return self._pages

    def _mostly_read(self) -> bool:
        """Quick refusals don't count, or they would cut short the wait for the pages that can be read."""
        read = sum(page.reading is not None for page in self._pages.values())
        return read >= MOST * (read + self._size - len(self._pages))
