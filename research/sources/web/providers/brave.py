"""Brave's Web Search API."""

import re
from datetime import date

import httpx2

from research.sources.web.providers import base
from research.sources.web.regions import region_code
from research.sources.web.scope import Scope
from research.text.languages import language_of_search
from research.text.messages import Message

NAME = "Brave"
INTERVAL_SECONDS = 1.0  # its smallest plan allows one search a second
_ADDRESS = "https://api.search.brave.com/res/v1/web/search"
_QUERY_CHARACTERS, _QUERY_WORDS = 400, 50
_LONGEST_THROTTLE = 3600  # seconds; a longer wait is for the month's end
# It refuses any other code, and searches in English when given none.
_SAME_CODE = "ar bg cs da de es fi fr he hi hu it ko nl pl ro ru sv th tr uk vi"
_LANGUAGES = {code: code for code in _SAME_CODE.split()} | {"ja": "jp", "no": "nb", "pt": "pt-br", "zh": "zh-hans"}


def search(query: str, scope: Scope, settings: base.SearchSettings) -> list[base.Hit]:
    key = base.require_key(NAME, settings.brave_key, "BRAVE_API_KEY")
    headers = {"X-Subscription-Token": key, "Accept": "application/json"}
    address = settings.addresses.get("brave", _ADDRESS)
    response = base.call(NAME, "GET", address, settings.network, params=_parameters(query, scope), headers=headers)
    _check_account(response)
    reply = base.read_json(NAME, response)
    if not reply.get("web") and reply["type"] == "search":  # null or left out when nothing matches
        return []
    return [
        base.make_hit(*map(result.get, ("url", "page_age", "title", "description")))
        for result in reply["web"]["results"]
    ]


def _parameters(query: str, scope: Scope) -> dict[str, str]:
    text = base.fit(query, _QUERY_CHARACTERS, _QUERY_WORDS, scope.allow)
    parameters = {"q": text, "count": str(base.RESULTS), "result_filter": "web"}
    if language := _LANGUAGES.get(language_of_search(query)):
        parameters["search_lang"] = language
    if scope.earliest:
        parameters["freshness"] = f"{scope.earliest}to{date.today()}"
    if code := region_code(scope.region):
        parameters["country"] = code.upper()
    return parameters


def _check_account(response: httpx2.Response) -> None:
    """A bad key shares its status with bad parameters, and a spent quota with throttling; the code tells."""
    status = response.status_code
    if status in (401, 403) or (status == 422 and "SUBSCRIPTION_TOKEN_INVALID" in response.text):
        raise base.SearchFailed(
            Message("brave_key_refused", "%(name)s refused the key. Check BRAVE_API_KEY.", name=NAME)
        )
    wait = _seconds_until_reset(response.headers) if status == 429 else 0
    if status == 402 or wait > _LONGEST_THROTTLE or (status == 429 and "QUOTA_LIMITED" in response.text):
        raise base.SearchFailed(
            Message(
                "brave_quota_spent",
                "The %(name)s plan's quota is spent. Raise it, or add a provider to REDRAFT_SEARCH.",
                name=NAME,
            )
        )
    if wait:
        base.check_status(NAME, status, {"Retry-After": str(wait)})


def _seconds_until_reset(headers: httpx2.Headers) -> int:
    """Each header has a number for each window, such as a second and a month. A limit of 0 is no limit."""
    columns = (re.findall("[0-9]+", headers.get(f"X-RateLimit-{name}", "")) for name in ("Limit", "Remaining", "Reset"))
    windows = zip(*columns, strict=False)
    return max((int(reset) for limit, left, reset in windows if int(limit) and not int(left)), default=0)
