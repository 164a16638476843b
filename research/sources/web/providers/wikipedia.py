"""Wikipedia's search, through the MediaWiki Action API, in the edition of the query's language."""

from urllib.parse import quote

from research.sources.web.providers import base, catalogues
from research.sources.web.scope import Scope
from research.text.languages import language_of_search

NAME = "Wikipedia"
GOOD_FOR = "background, people, places, history"
HOME = "https://en.wikipedia.org"
INTERVAL_SECONDS = 6.0  # ten a minute, for a client that gives no contact
IN_FLIGHT = 1  # its etiquette asks for requests in series
SITE = "https://{language}.wikipedia.org"
_RESULTS = 5  # the rest seldom bear on the subject


def interval(settings: base.SearchSettings) -> float:
    return INTERVAL_SECONDS / 20 if settings.network.email else INTERVAL_SECONDS


def search(query: str, scope: Scope, settings: base.SearchSettings) -> list[base.Hit]:
    site = SITE.format(language=language_of_search(query))
    asked = {"srsearch": " ".join(catalogues.keywords(query, 7)), "srlimit": _RESULTS, "srprop": "snippet"}
    asked |= {"action": "query", "list": "search", "format": "json", "formatversion": 2}
    headers = {"User-Agent": settings.network.signed_agent}
    response = base.call(NAME, "GET", f"{site}/w/api.php", settings.network, params=asked, headers=headers)
    reply = base.read_json(NAME, response, blocks=(403,))
    if "error" in reply:  # sent with status 200
        base.check_status(NAME, 429 if reply["error"]["code"] == "ratelimited" else 503, response.headers)
    return [
        base.make_hit(f"{site}/wiki/{_path(page['title'])}", None, page["title"], page.get("snippet"))
        for page in reply["query"]["search"]
    ]


def _path(title: str) -> str:
    return quote(title.replace(" ", "_"), safe="/:(),!*;@$")
