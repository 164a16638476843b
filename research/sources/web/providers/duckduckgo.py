"""DuckDuckGo's HTML results, through the ddgs package."""

import re
from typing import Any
from urllib.parse import parse_qs, urlsplit

from ddgs.engines.duckduckgo import Duckduckgo
from ddgs.exceptions import DDGSException, TimeoutException

from research.sources.web.providers import base
from research.sources.web.regions import REGIONS, region_code
from research.sources.web.scope import Scope
from research.text.messages import Message

NAME = "DuckDuckGo"
INTERVAL_SECONDS = 2.0
_QUERY_CHARACTERS = 499
_ROBOT_CHECK = re.compile('class="anomaly-modal|id="challenge-form"')


class _Engine(Duckduckgo):
    """ddgs reports every refusal as "no results"; this tells the two apart."""

    def build_payload(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        payload = super().build_payload(*args, **kwargs)
        return payload | {"kl": payload["l"]}  # the name that DuckDuckGo's own form gives the region

    def request(self, *args: Any, **kwargs: Any) -> str:
        response = self.http_client.request(*args, **kwargs)
        if response.status_code in (403, 418) or _ROBOT_CHECK.search(response.text):
            raise base.Busy(
                Message(
                    "duckduckgo_throttled",
                    "%(name)s is limiting searches from this address. Wait, or add a provider to REDRAFT_SEARCH.",
                    name=NAME,
                )
            )
        base.check_status(NAME, response.status_code, {})
        if "result__" not in response.text and "no-results" not in response.text:
            raise ValueError("not a page of results")
        return response.text


def search(query: str, scope: Scope, settings: base.SearchSettings) -> list[base.Hit]:
    engine = _Engine(proxy=settings.network.proxy or None, timeout=base.TIMEOUT_SECONDS)
    engine.search_url = settings.addresses.get("duckduckgo", engine.search_url)
    region = REGIONS.get(region_code(scope.region))
    words = " ".join(word.lstrip("!\\") for word in query.split())  # these would redirect to another site
    try:
        results = engine.search(
            base.fit(words, _QUERY_CHARACTERS, sites=scope.allow),
            region=region.duckduckgo if region else "wt-wt",
            timelimit=base.period(scope)[:1],
        )
    except TimeoutException:
        raise base.TooSlow(NAME) from None
    except DDGSException as error:
        if "certificate" in str(error).lower():
            raise base.SearchFailed(base.untrusted(NAME)) from None
        raise base.Unreachable(NAME) from None
    return [base.make_hit(_target(result.href), None, result.title, result.body) for result in results or ()]


def _target(link: str) -> str:
    """Some links go through DuckDuckGo's own redirect, which would hide the site from the scope."""
    if "//duckduckgo.com/l/?" not in link[:30]:
        return link
    return parse_qs(urlsplit(link).query).get("uddg", [""])[0]
