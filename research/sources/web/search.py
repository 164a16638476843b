"""One search, through the configured providers in their order."""

from collections.abc import Callable
from dataclasses import dataclass, field
from time import sleep
from types import ModuleType

from research.sources.web.gates import SHORT_RESTS, Gate
from research.sources.web.providers import brave, duckduckgo, searxng, tavily
from research.sources.web.providers.base import Busy, Hit, SearchFailed, SearchSettings, Unreachable
from research.sources.web.scope import Scope
from research.text.messages import Message, joined
from research.text.words import printable

__all__ = ["PROVIDERS", "Hit", "Offline", "SearchFailed", "SearchSettings", "Searcher", "new_gates"]

PROVIDERS: dict[str, ModuleType] = {"duckduckgo": duckduckgo, "searxng": searxng, "brave": brave, "tavily": tavily}
LONGEST_WAIT_SECONDS = 5
_SLOW_PACE_SECONDS, _MOST_AT_A_SLOW_PACE = 1, 3
_MOST_IN_FLIGHT = 1000
_NO_NETWORK = Message(
    "offline",
    "There seems to be no network. Check the connection and the provider's address, or research your own "
    "documents instead: upload them, or pass --docs PATH --no-web.",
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

    def search(self, query: str, scope: Scope) -> list[Hit]:
        """The hits of the first provider that answers. An empty list is its answer, never a failure in disguise."""
        if not (query := printable(query).strip()):
            return []
        for _ in SHORT_RESTS:
            try:
                return self._ask_in_turn(query, scope)
            except SearchFailed as failure:
                if not 0 < failure.retry_after <= LONGEST_WAIT_SECONDS:
                    raise
                sleep(failure.retry_after)
        return self._ask_in_turn(query, scope)

    def most_at_once(self) -> int | None:
        """A long queue at a provider that must be asked slowly would hold up the run, and provoke its rate limit."""
        first = next((PROVIDERS[name] for name in self.settings.providers if name in PROVIDERS), None)
        return _MOST_AT_A_SLOW_PACE if first and first.INTERVAL_SECONDS >= _SLOW_PACE_SECONDS else None

    def _ask_in_turn(self, query: str, scope: Scope) -> list[Hit]:
        failures: list[SearchFailed] = []
        for name in self.settings.providers:
            try:
                return _within(scope, self._ask(name, query, scope))
            except SearchFailed as failure:
                failures.append(failure)
        raise _summary(failures)

    def _ask(self, name: str, query: str, scope: Scope) -> list[Hit]:
        if name not in PROVIDERS:
            raise SearchFailed(
                Message(
                    "provider_unknown",
                    "“%(name)s” is not a search provider. Set REDRAFT_SEARCH to any of %(choices)s.",
                    name=name,
                    choices=", ".join(PROVIDERS),
                )
            )
        provider = PROVIDERS[name]
        with self.gates[name].passage(lambda: self.wait_turn(name, provider.INTERVAL_SECONDS)):
            try:
                return provider.search(query, scope, self.settings)
            except (ValueError, LookupError, TypeError, AttributeError):  # such as a proxy's page
                message = Message(
                    "search_not_results",
                    "%(name)s answered with something other than results. Check its address and any proxy.",
                    name=provider.NAME,
                )
                raise SearchFailed(message) from None


def _within(scope: Scope, hits: list[Hit]) -> list[Hit]:
    kept: dict[str, Hit] = {}
    for hit in hits:
        if scope.permits(hit.url) and scope.is_recent(hit.published):
            kept.setdefault(hit.url.partition("#")[0], hit)
    return list(kept.values())


def _summary(failures: list[SearchFailed]) -> SearchFailed:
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
