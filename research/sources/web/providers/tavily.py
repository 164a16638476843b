"""Tavily's Search API."""

from research.sources.web.providers import base
from research.sources.web.regions import REGIONS, region_code
from research.sources.web.scope import Scope
from research.text.messages import Message

NAME = "Tavily"
INTERVAL_SECONDS = 0.6  # a development key allows 100 searches a minute
_ADDRESS = "https://api.tavily.com/search"
_QUERY_CHARACTERS = 400
_MOST_ALLOWED, _MOST_BLOCKED = 300, 150


def search(query: str, scope: Scope, settings: base.SearchSettings) -> list[base.Hit]:
    headers = {"Authorization": f"Bearer {base.require_key(NAME, settings.tavily_key, 'TAVILY_API_KEY')}"}
    address = settings.addresses.get("tavily", _ADDRESS)
    response = base.call(NAME, "POST", address, settings.network, json=_body(query, scope), headers=headers)
    if response.status_code in (401, 403):
        raise base.SearchFailed(
            Message("tavily_key_refused", "%(name)s refused the key. Check TAVILY_API_KEY.", name=NAME)
        )
    if response.status_code in (432, 433):
        raise base.SearchFailed(
            Message(
                "tavily_quota_spent",
                "The %(name)s plan's quota is spent. Raise it, or add a provider to REDRAFT_SEARCH.",
                name=NAME,
            )
        )
    return [
        base.make_hit(*map(result.get, ("url", "published_date", "title", "content")))
        for result in base.read_json(NAME, response)["results"]
    ]


def _body(query: str, scope: Scope) -> dict[str, object]:
    body: dict[str, object] = {"query": base.fit(query, _QUERY_CHARACTERS), "max_results": base.RESULTS}
    if 0 < len(scope.allow) <= _MOST_ALLOWED:
        body["include_domains"] = _domains(scope.allow)
    if scope.block:
        body["exclude_domains"] = _domains(scope.block[:_MOST_BLOCKED])
    if scope.earliest:
        body["start_date"] = scope.earliest.isoformat()
    if code := region_code(scope.region):
        body["country"] = REGIONS[code].name.lower()
    return body


def _domains(sites: tuple[str, ...]) -> list[str]:
    """Tavily takes an ending such as .gov only as a wildcard."""
    return [site if "." in site else f"*.{site}" for site in sites]
