"""A SearXNG instance's JSON API."""

from research.sources.web.network import Network
from research.sources.web.providers import base
from research.sources.web.regions import REGIONS, region_code
from research.sources.web.scope import Scope
from research.text.messages import Message

NAME = "SearXNG"
INTERVAL_SECONDS = 0.0  # self-hosted
_QUERY_CHARACTERS = 400  # it has no limit of its own, but the engines behind it do


def search(query: str, scope: Scope, settings: base.SearchSettings) -> list[base.Hit]:
    near = Network()  # it is one's own, so not behind the proxy to the web
    asked = _parameters(query, scope)
    response = base.call(NAME, "GET", _address(settings), near, params=asked, follow_redirects=True)
    if response.status_code == 403:
        raise base.SearchFailed(
            Message(
                "searxng_refuses_json",
                "%(name)s refuses the JSON format. Add json to search.formats in its settings.yml.",
                name=NAME,
            )
        )
    if response.status_code == 429:  # its limiter allows an address four JSON searches an hour
        raise base.Busy(
            Message(
                "searxng_throttled",
                "%(name)s is limiting searches (HTTP 429). Wait, or add this machine to pass_ip in its limiter.toml, "
                "or set server.limiter to false in its settings.yml.",
                name=NAME,
            ),
            base.retry_after(response.headers),
        )
    reply = base.read_json(NAME, response)
    if not reply["results"] and reply.get("unresponsive_engines"):
        raise base.SearchFailed(  # it rests its engines itself, and another query may find something
            Message(
                "searxng_engines_down",
                "The engines behind %(name)s are blocked or down. Wait, or enable more in its settings.yml.",
                name=NAME,
            ),
            passing=True,
        )
    return [
        base.make_hit(*map(result.get, ("url", "publishedDate", "title", "content"))) for result in reply["results"]
    ]


def _address(settings: base.SearchSettings) -> str:
    if not settings.searxng_url.strip():
        raise base.SearchFailed(
            Message("searxng_without_address", "%(name)s has no address. Set SEARXNG_URL.", name=NAME)
        )
    return settings.searxng_url.strip().rstrip("/").removesuffix("/search") + "/search"


def _parameters(query: str, scope: Scope) -> dict[str, str]:
    # To SearXNG, a word that starts with one of these picks an engine, a language, a timeout or a redirect.
    words = " ".join(word.lstrip("!:<") for word in query.split())
    parameters = {"q": base.fit(words, _QUERY_CHARACTERS, sites=scope.allow), "format": "json"}
    if period := base.period(scope):
        parameters["time_range"] = period.replace("week", "month")  # its API documents no week
    if code := region_code(scope.region):
        parameters["language"] = REGIONS[code].locale
    return parameters
