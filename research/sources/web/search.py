"""One search, through the providers that it may go to."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from time import sleep
from typing import TypeVar

from research.evidence.papers import Paper
from research.sources.web.gates import SHORT_RESTS, Gate
from research.sources.web.providers import PROVIDERS, SPECIAL
from research.sources.web.providers.base import Busy, Hit, SearchFailed, SearchSettings, Unreachable
from research.sources.web.providers.catalogues import keywords, paper_hit
from research.sources.web.publishers import with_own_page
from research.sources.web.routing import permitted, route, split_pick
from research.sources.web.scope import Scope
from research.text.messages import Message, joined
from research.text.words import printable

__all__ = ["PROVIDERS", "Hit", "Offline", "SearchFailed", "SearchSettings", "Searcher", "new_gates"]

T = TypeVar("T")
LONGEST_WAIT_SECONDS = 5
_SLOW_PACE_SECONDS, _MOST_AT_A_SLOW_PACE = 1, 3
_MOST_IN_FLIGHT, _MOST_RECORDS = 1000, 50
_NO_NETWORK = Message(
    "offline",
    "There seems to be no network. Check the connection, REDRAFT_PROXY and the provider's address, or research your "
    "own documents instead: upload them, or pass --docs PATH --no-web.",
)


class Offline(SearchFailed):
    """No provider could be reached."""


def new_gates() -> dict[str, Gate]:
    return {name: Gate(one.NAME, getattr(one, "IN_FLIGHT", _MOST_IN_FLIGHT)) for name, one in PROVIDERS.items()}


@dataclass
class Searcher:
    settings: SearchSettings
    wait_turn: Callable[[str, float], None] = lambda name, interval: None
    gates: dict[str, Gate] = field(default_factory=new_gates)
    sent: list[tuple[str, str]] = field(default_factory=list)  # each provider that was asked, with the words
    detours: dict[str, SearchFailed] = field(default_factory=dict)  # by query, why one of another kind answered

    def search(self, query: str, scope: Scope) -> list[Hit]:
        """An empty list is a provider's answer, never a failure in disguise."""
        if not split_pick(printable(query))[1]:
            return []
        for _ in SHORT_RESTS:
            try:
                return self._ask_in_turn(query, scope)
            except SearchFailed as failure:
                if not 0 < failure.retry_after <= LONGEST_WAIT_SECONDS:
                    raise
                sleep(failure.retry_after)
        return self._ask_in_turn(query, scope)

    def admitted(self, queries: Iterable[str], scope: Scope) -> list[str]:
        """A long queue at a provider that must be asked slowly would hold up the run, and provoke its rate limit."""
        queues: dict[str, list[str]] = {}
        for query in queries:
            names = (name for name in route(query, self.settings.providers, scope) if name in PROVIDERS)
            first = next((name for name in names if self.gates[name].rest <= LONGEST_WAIT_SECONDS), "")
            queue = queues.setdefault(first, [])
            if not first or self._interval(first) < _SLOW_PACE_SECONDS or len(queue) < _MOST_AT_A_SLOW_PACE:
                queue.append(query)
        return [query for queue in queues.values() for query in queue]

    def papers_at(self, urls: Iterable[str], scope: Scope) -> dict[str, Paper]:
        """The records of those that a permitted catalogue knows by their address."""
        papers: dict[str, Paper] = {}
        names = permitted(self.settings.providers, scope)
        for name in (name for name in SPECIAL if name in names and hasattr(SPECIAL[name], "records")):
            with suppress(SearchFailed):  # the page is then read as any other
                papers |= self._records(name, [url for url in urls if url not in papers])
        return {url: with_own_page(url, paper) for url, paper in papers.items()}

    def _ask_in_turn(self, query: str, scope: Scope) -> list[Hit]:
        """That one kind of source has nothing does not settle it."""
        names, words = route(query, self.settings.providers, scope), split_pick(printable(query))[1]
        failures: dict[str, SearchFailed] = {}
        for name in names:
            try:
                hits = _within(scope, self._ask(name, words, scope))
            except SearchFailed as failure:
                failures[name] = failure
                continue
            if hits or name not in SPECIAL:
                if any(name in SPECIAL or failed in SPECIAL for failed in failures):
                    self.detours[query] = SearchFailed(joined(*map(str, failures.values())))
                return hits
        if names and not failures:
            return []
        raise _summary(list(failures.values()), self.settings)

    def _ask(self, name: str, words: str, scope: Scope) -> list[Hit]:
        if name not in PROVIDERS:
            raise SearchFailed(
                Message(
                    "provider_unknown",
                    "“%(name)s” is not a search provider. Set REDRAFT_SEARCH to any of %(choices)s.",
                    name=name,
                    choices=", ".join(PROVIDERS),
                )
            )
        if name in SPECIAL and not keywords(words):
            return []

        def send() -> list[Hit]:
            self.sent.append((name, words))
            return PROVIDERS[name].search(words, scope, self.settings)

        hits = self._request(name, send)
        if getattr(PROVIDERS[name], "GIVES_ONLY_NUMBERS", False):
            return [paper_hit(*found) for found in self._records(name, [hit.url for hit in hits]).items()]
        return hits

    def _records(self, name: str, urls: list[str]) -> dict[str, Paper]:
        provider = PROVIDERS[name]
        ids = {url: found for url in urls if (found := provider.identify(url))}
        wanted = list(dict.fromkeys(ids.values()))[:_MOST_RECORDS]
        if aliases := [one for one in wanted if one.startswith(getattr(provider, "ALIASES", ()))]:
            resolved = self._request(name, lambda: provider.resolve(aliases, self.settings))
            wanted = [one for one in dict.fromkeys([*wanted, *resolved]) if one not in aliases]
        papers = self._request(name, lambda: provider.records(wanted, self.settings)) if wanted else {}
        return {url: papers[found] for url, found in ids.items() if found in papers}

    def _request(self, name: str, send: Callable[[], T]) -> T:
        interval = self._interval(name)
        with self.gates[name].passage(lambda: self.wait_turn(name, interval), interval):
            try:
                return send()
            except (ValueError, LookupError, TypeError, AttributeError):  # such as a proxy's page
                message = Message(
                    "search_not_results",
                    "%(name)s answered with something other than results. Check its address and any proxy.",
                    name=PROVIDERS[name].NAME,
                )
                raise SearchFailed(message) from None

    def _interval(self, name: str) -> float:
        provider = PROVIDERS[name]
        return provider.interval(self.settings) if hasattr(provider, "interval") else provider.INTERVAL_SECONDS


def _within(scope: Scope, hits: list[Hit]) -> list[Hit]:
    kept: dict[str, Hit] = {}
    for hit in hits:
        if scope.permits(hit.url) and scope.is_recent(hit.published):
            kept.setdefault(hit.url.partition("#")[0], hit)
    return list(kept.values())


def _summary(failures: list[SearchFailed], settings: SearchSettings) -> SearchFailed:
    if not failures and settings.providers:
        return SearchFailed(
            Message(
                "provider_not_permitted",
                "None of the search services covers what was chosen for this research. Ask again with other sites "
                "or services, or add a provider to REDRAFT_SEARCH.",
            )
        )
    if not failures:
        return SearchFailed(
            Message(
                "provider_not_set",
                "No search provider is set. Set REDRAFT_SEARCH to any of %(choices)s.",
                choices=", ".join(PROVIDERS),
            )
        )
    message = joined(*map(str, failures))
    if all(isinstance(failure, Unreachable) for failure in failures):
        # Someone who is offline should hear so now, not after a run has waited for the network to return.
        return Offline(joined(message, _NO_NETWORK))
    rests = [failure.retry_after for failure in failures if isinstance(failure, Busy)]
    return SearchFailed(message, any(failure.passing for failure in failures), min(rests, default=0))
