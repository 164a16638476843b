"""What the search providers share: their settings, results, failures and the call to a JSON API."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from html import unescape
from typing import Any

import httpx2
from dateutil.parser import parse as parse_date

from research.evidence.papers import Paper
from research.sources.web.fetch import PROXY_REFUSED, ssl_context
from research.sources.web.network import USER_AGENT, Network
from research.sources.web.scope import Scope
from research.text.messages import Message
from research.text.words import printable, printable_line

TIMEOUT_SECONDS = 15
RESULTS = 10
_MOST_SITES_IN_QUERY = 5
_PERIODS = {"day": 1, "week": 7, "month": 31, "year": 366}


@dataclass(frozen=True)
class SearchSettings:
    providers: tuple[str, ...]
    searxng_url: str = ""
    brave_key: str = field(default="", repr=False)
    tavily_key: str = field(default="", repr=False)
    addresses: dict[str, str] = field(default_factory=dict)  # a provider's name -> the full URL to ask instead
    openalex_key: str = field(default="", repr=False)
    ncbi_key: str = field(default="", repr=False)
    network: Network = field(default_factory=Network)


@dataclass(frozen=True)
class Hit:
    """The title and snippet say what is worth opening. Only what is read from the page itself is evidence."""

    url: str
    published: date | None = None
    title: str = ""
    snippet: str = ""
    paper: Paper | None = None


class SearchFailed(Exception):
    """Names cause and cure. `passing` means throttled or down, so worth trying again later."""

    def __init__(self, message: str, passing: bool = False, retry_after: float = 0) -> None:
        super().__init__(message)
        self.passing, self.retry_after = passing, retry_after


class Busy(SearchFailed):
    """Throttled, which `is_block`, or out of order. The provider is given a rest."""

    def __init__(self, message: str, retry_after: float = 0, *, is_block: bool = True) -> None:
        super().__init__(message, True, retry_after)
        self.is_block = is_block


class Unreachable(SearchFailed):
    def __init__(self, provider: str) -> None:
        super().__init__(Message("search_unreachable", "%(name)s could not be reached.", name=provider), passing=True)


class TooSlow(SearchFailed):
    def __init__(self, provider: str) -> None:
        super().__init__(
            Message("search_too_slow", "%(name)s did not answer in time. Try again later.", name=provider), passing=True
        )


def make_hit(url: object, published: object = None, title: object = "", snippet: object = "") -> Hit:
    return Hit(printable(str(url or "")).strip(), date_in(published), _line(title, 150), _line(snippet, 300))


def _line(markup: object, longest: int) -> str:
    return printable_line(unescape(re.sub(r'</?\w+( class="[^"]*")?>', "", str(markup or ""))))[:longest]


def date_in(text: object) -> date | None:
    try:
        return parse_date(str(text), ignoretz=True).date() if text else None
    except (ValueError, OverflowError):
        return None


def fit(query: str, characters: int, words: int = 1000, sites: tuple[str, ...] = ()) -> str:
    """Cuts a query between words, leaving room to name a few allowed sites."""
    operators = " OR ".join(f"site:{site}" for site in sites)
    if len(sites) > _MOST_SITES_IN_QUERY or len(operators) > characters // 2:
        operators = ""
    room = characters - len(operators) - bool(operators)
    text = " ".join(query.split()[: words - len(operators.split())])
    if len(text) > room:
        whole_words = text[: room + 1].rpartition(" ")[0]
        text = whole_words if len(whole_words) > room // 2 else text[:room]
    return f"{text} {operators}".strip()


def period(scope: Scope) -> str:
    """The shortest named period that covers the scope's days; empty if none does."""
    return next((name for name, days in _PERIODS.items() if scope.days is not None and scope.days <= days), "")


def require_key(provider: str, key: str, variable: str) -> str:
    if not re.fullmatch(r"[!-~]+", key.strip()):
        raise SearchFailed(
            Message(
                "search_without_key", "%(name)s has no usable key. Set %(variable)s.", name=provider, variable=variable
            )
        )
    return key.strip()


@cache
def _client(proxy: str) -> httpx2.Client:
    headers = {"User-Agent": USER_AGENT}
    return httpx2.Client(verify=ssl_context(), timeout=TIMEOUT_SECONDS, headers=headers, proxy=proxy or None)


def call(provider: str, method: str, url: str, network: Network, **options: Any) -> httpx2.Response:
    """An admin chose these addresses, so they may be private. Errors are not chained: they can quote a key."""
    try:
        return _client(network.proxy).request(method, url, **options)
    except (httpx2.InvalidURL, httpx2.UnsupportedProtocol):
        raise SearchFailed(
            Message(
                "search_address_invalid",
                "The address set for %(name)s is not valid. Write it as https://host/.",
                name=provider,
            )
        ) from None
    except httpx2.ReadTimeout:
        raise TooSlow(provider) from None
    except (httpx2.ProxyError, ImportError):  # the second for a SOCKS proxy in the environment
        raise SearchFailed(PROXY_REFUSED) from None
    except httpx2.HTTPError as error:
        if "certificate" in str(error).lower():
            raise SearchFailed(untrusted(provider)) from None
        raise Unreachable(provider) from None


def untrusted(provider: str) -> str:
    return Message(
        "search_untrusted",
        "The certificate of %(name)s is not trusted. If a proxy signs it, name its authority's file in SSL_CERT_FILE.",
        name=provider,
    )


def retry_after(headers: Mapping[str, str]) -> int:
    asked = headers.get("Retry-After", "")
    return int(asked) if asked.isdecimal() else 0


def check_status(provider: str, status: int, headers: Mapping[str, str], blocks: tuple[int, ...] = ()) -> None:
    """`blocks` are the provider's own statuses for too many requests."""
    wait = retry_after(headers)
    if status in (202, 429, *blocks):
        raise Busy(
            Message(
                "search_throttled",
                "%(name)s is limiting searches (HTTP %(status)s). Wait, or add a provider to REDRAFT_SEARCH.",
                name=provider,
                status=status,
            ),
            wait,
        )
    if status >= 500:
        raise Busy(
            Message(
                "search_failing",
                "%(name)s is out of order (HTTP %(status)s). Wait, or add a provider to REDRAFT_SEARCH.",
                name=provider,
                status=status,
            ),
            wait,
            is_block=False,
        )
    if status != 200:
        raise SearchFailed(
            Message(
                "search_refused",
                "%(name)s refused the search (HTTP %(status)s). Check its address and settings.",
                name=provider,
                status=status,
            )
        )


def read_json(provider: str, response: httpx2.Response, blocks: tuple[int, ...] = ()) -> Any:
    check_status(provider, response.status_code, response.headers, blocks)
    return response.json()
