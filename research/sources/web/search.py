"""One search, through the configured providers in their order."""

from collections.abc import Callable
from time import sleep
from types import ModuleType

from research.sources.web.providers import brave, duckduckgo, searxng, tavily
from research.sources.web.providers.base import Busy, Hit, SearchFailed, SearchSettings, Unreachable
from research.sources.web.scope import Scope
from research.text.messages import Message, joined
from research.text.words import printable

__all__ = ["PROVIDERS", "Hit", "Offline", "SearchFailed", "SearchSettings", "most_at_once", "search"]

PROVIDERS: dict[str, ModuleType] = {"duckduckgo": duckduckgo, "searxng": searxng, "brave": brave, "tavily": tavily}
BACK_OFF_SECONDS: tuple[float, ...] = (0.5, 1.5)
LONGEST_WAIT_SECONDS = 5
_SLOW_PACE_SECONDS, _MOST_AT_A_SLOW_PACE = 1, 3
_NO_NETWORK = Message(
    "offline",
    "There seems to be no network. Check the connection and the provider's address, or research your own "
    "documents instead: upload them, or pass --docs PATH --no-web.",
)

WaitTurn = Callable[[str, float], None]


class Offline(SearchFailed):
    """No provider could be reached."""


def search(query: str, scope: Scope, settings: SearchSettings, wait_turn: WaitTurn) -> list[Hit]:
    """The hits of the first provider that answers. An empty list is its answer, never a failure in disguise."""
    if not (query := printable(query).strip()):
        return []
    failures: list[SearchFailed] = []
    for name in settings.providers:
        try:
            return _within(scope, _ask_patiently(name, query, scope, settings, wait_turn))
        except SearchFailed as failure:
            failures.append(failure)
    raise _summary(failures)


def most_at_once(settings: SearchSettings) -> int | None:
    """A long queue at a provider that must be asked slowly would hold up the run, and provoke its rate limit."""
    first = next((PROVIDERS[name] for name in settings.providers if name in PROVIDERS), None)
    return _MOST_AT_A_SLOW_PACE if first and first.INTERVAL_SECONDS >= _SLOW_PACE_SECONDS else None


def _ask_patiently(name: str, query: str, scope: Scope, settings: SearchSettings, wait_turn: WaitTurn) -> list[Hit]:
    for pause in BACK_OFF_SECONDS:
        try:
            return _ask(name, query, scope, settings, wait_turn)
        except Busy as busy:
            if busy.retry_after > LONGEST_WAIT_SECONDS:
                raise
            sleep(max(pause, busy.retry_after))
    return _ask(name, query, scope, settings, wait_turn)


def _ask(name: str, query: str, scope: Scope, settings: SearchSettings, wait_turn: WaitTurn) -> list[Hit]:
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
    wait_turn(name, provider.INTERVAL_SECONDS)
    try:
        return provider.search(query, scope, settings)
    except (ValueError, LookupError, TypeError, AttributeError):  # a reply of another shape, such as a proxy's page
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
    return SearchFailed(message, passing=any(failure.passing for failure in failures))
