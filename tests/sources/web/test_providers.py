"""Each provider's contract: what it is sent, and what its documented replies come to."""

import json
from datetime import date, timedelta
from urllib.parse import parse_qsl, urlsplit

import pytest

from research.sources.web.providers import base
from research.sources.web.scope import Scope
from research.sources.web.search import Hit, Searcher, SearchFailed, SearchSettings
from tests.standins.web import send

KEY = "key-that-must-stay-secret"
URL, TITLE, SNIPPET = "https://good.example/a", "Pumps & prices", "Sales rose."
RESULTS = {
    "duckduckgo": """<div class="links_main result__body"><h2><a>Pumps &amp; prices</a></h2><a class="result__snippet"
        href="//duckduckgo.com/l/?uddg=https%3A%2F%2Fgood.example%2Fa&amp;rut=1"><b>Sales</b> rose.</a></div>
        <div class="result__body"><h2>Advert</h2><a href="https://duckduckgo.com/y.js?ad=1">Buy</a></div>""",
    "searxng": {"results": [{"url": URL, "title": TITLE, "content": SNIPPET, "publishedDate": "2025-03-04T00:00:00"}]},
    "brave": {
        "type": "search",
        "web": {
            "results": [
                {
                    "url": URL,
                    "title": "Pumps &amp; prices",
                    "description": "<strong>Sales</strong> rose.",
                    "page_age": "2025-03-04T10:00:00",
                }
            ]
        },
    },
    "tavily": {
        "results": [{"url": URL, "title": TITLE, "content": SNIPPET, "published_date": "Tue, 04 Mar 2025 10:00:00 GMT"}]
    },
}
EMPTY = {
    "duckduckgo": '<div class="no-results">No results.</div>',
    "searxng": {"results": [], "unresponsive_engines": []},
    "brave": {"type": "search", "query": {"original": "pumps"}},
    "tavily": {"results": []},
}


def brave_error(code):
    return {"type": "ErrorResponse", "error": {"code": code, "detail": KEY}}


@pytest.fixture
def ask(site):
    def ask(provider, body, status=200, query="pumps", scope=None, key=KEY, headers=None):
        def answer(request):
            sent = request.rfile.read(int(request.headers.get("Content-Length", 0))).decode()
            ask.sent = json.loads(sent) if sent[:1] == "{" else dict(parse_qsl(sent or urlsplit(request.path).query))
            send(request, status, body if isinstance(body, str) else json.dumps(body), headers)

        site.handlers["/search"] = answer
        settings = SearchSettings((provider,), site.url, key, key, addresses={provider: f"{site.url}/search"})
        return Searcher(settings).search(query, scope or Scope())

    return ask


@pytest.mark.parametrize("provider", RESULTS)
def test_results_become_plain_hits(ask, provider):
    published = None if provider == "duckduckgo" else date(2025, 3, 4)
    assert ask(provider, RESULTS[provider]) == [Hit(URL, published, TITLE, SNIPPET)]


@pytest.mark.parametrize("provider", RESULTS)
def test_no_results_is_an_empty_list(ask, provider):
    assert ask(provider, EMPTY[provider]) == []


@pytest.mark.parametrize(
    ("provider", "status", "body"),
    [
        ("duckduckgo", 202, ""),
        ("duckduckgo", 403, ""),
        ("duckduckgo", 200, '<div class="anomaly-modal__title">Select the ducks</div>'),
        ("duckduckgo", 200, '<form id="challenge-form"></form>'),
        ("searxng", 429, "Too Many Requests"),
        ("brave", 429, brave_error("RATE_LIMITED")),
        ("tavily", 429, {"detail": {"error": "Too many requests."}}),
        *[(provider, 503, "") for provider in RESULTS],
    ],
)
def test_throttling_and_outages_are_retried_then_called_passing(ask, site, provider, status, body):
    with pytest.raises(SearchFailed, match="Wait") as failure:
        ask(provider, body, status)
    assert failure.value.passing
    assert len(site.headers) == 2


def test_searxng_with_its_engines_down_is_not_taken_for_no_results(ask):
    with pytest.raises(SearchFailed, match="engines") as failure:
        ask("searxng", {"results": [], "unresponsive_engines": [["google", "CAPTCHA"]]})
    assert failure.value.passing


@pytest.mark.parametrize(
    ("provider", "status", "body", "cure"),
    [
        ("searxng", 403, "Forbidden", "json to search.formats"),
        ("brave", 422, brave_error("SUBSCRIPTION_TOKEN_INVALID"), "BRAVE_API_KEY"),
        ("brave", 429, brave_error("QUOTA_LIMITED"), "quota"),
        ("tavily", 401, {"detail": {"error": f"Invalid API key {KEY}"}}, "TAVILY_API_KEY"),
        ("tavily", 432, {"detail": {"error": "Over the plan's limit."}}, "quota"),
        *[(provider, 200, body, "other than results") for provider in RESULTS for body in ("<p>Wi-Fi</p>", [], {})],
    ],
)
def test_lasting_refusals_name_the_cure_at_once_and_never_the_key(ask, site, provider, status, body, cure):
    with pytest.raises(SearchFailed, match=cure) as failure:
        ask(provider, body, status)
    assert not failure.value.passing
    assert KEY not in str(failure.value)
    assert len(site.headers) == 1


@pytest.mark.parametrize(
    ("provider", "header", "value"),
    [("brave", "X-Subscription-Token", KEY), ("tavily", "Authorization", f"Bearer {KEY}")],
)
def test_a_pasted_key_is_sent_in_its_header_and_a_missing_one_is_named(ask, site, provider, header, value):
    ask(provider, EMPTY[provider], key=f" {KEY}\n")
    assert site.headers[0][header] == value
    with pytest.raises(SearchFailed, match=f"{provider.upper()}_API_KEY"):
        ask(provider, EMPTY[provider], key="")


@pytest.mark.parametrize("brief", ["heat pump " * 300, "熱" * 3000], ids=["spaced", "unspaced"])
@pytest.mark.parametrize(
    ("provider", "limit"), [("duckduckgo", 499), ("searxng", 400), ("brave", 400), ("tavily", 400)]
)
def test_a_long_brief_is_cut_to_the_limit(ask, provider, limit, brief):
    ask(provider, EMPTY[provider], query=brief, scope=Scope(allow=("a.example", "b.example")))
    query = ask.sent.get("q") or ask.sent["query"]
    assert query.startswith(brief[:100])
    assert len(query) <= limit
    assert provider != "brave" or len(query.split()) <= 50


@pytest.mark.parametrize("provider", RESULTS)
def test_sites_recency_and_region_are_passed_on(ask, provider):
    ask(provider, EMPTY[provider], scope=Scope(("good.example",), ("bad.example",), days=20, region="de"))
    query, since = "pumps site:good.example", date.today() - timedelta(20)
    expected = {
        "duckduckgo": {"q": query, "df": "m", "l": "de-de", "kl": "de-de"},
        "searxng": {"q": query, "time_range": "month", "language": "de-DE", "format": "json"},
        "brave": {"q": query, "freshness": f"{since}to{date.today()}", "country": "DE"},
        "tavily": {
            "include_domains": ["good.example"],
            "exclude_domains": ["bad.example"],
            "start_date": str(since),
            "country": "germany",
        },
    }[provider]
    assert {name: ask.sent[name] for name in expected} == expected


@pytest.mark.parametrize("provider", ["searxng", "duckduckgo"])
def test_a_query_is_never_taken_for_a_command(ask, provider):
    ask(provider, EMPTY[provider], query="css !important rule")
    assert ask.sent["q"] == "css important rule"


@pytest.mark.parametrize(
    ("query", "language"),
    [
        ("ヒートポンプの効率", "jp"),
        ("coût pompe à chaleur", "fr"),
        ("wie funktioniert eine Heizung", "de"),
        ("carbon capture cost per tonne", None),
        ("pumps", None),
    ],
)
def test_brave_is_told_the_language_of_a_query_that_is_not_english(ask, query, language):
    ask("brave", EMPTY["brave"], query=query)
    assert ask.sent.get("search_lang") == language


def test_brave_may_give_null_for_no_results(ask):
    assert ask("brave", {"type": "search", "web": None}) == []


def brave_limits(limit, remaining):
    return {"X-RateLimit-Limit": limit, "X-RateLimit-Remaining": remaining, "X-RateLimit-Reset": "2, 1419704"}


@pytest.mark.parametrize("headers", [brave_limits("1, 2000", "0, 900"), brave_limits("50, 0", "0, 0")])
def test_brave_is_asked_again_when_its_window_resets(ask, pauses, headers):
    with pytest.raises(SearchFailed, match="limiting"):
        ask("brave", brave_error("RATE_LIMITED"), 429, headers=headers)
    assert pauses == [2]


def test_a_month_with_no_searches_left_is_a_spent_quota(ask, site):
    with pytest.raises(SearchFailed, match="quota") as failure:
        ask("brave", brave_error("RATE_LIMITED"), 429, headers=brave_limits("1, 2000", "1, 0"))
    assert (failure.value.passing, len(site.headers)) == (False, 1)


def test_searxngs_limiter_is_named_as_the_cure(ask):
    with pytest.raises(SearchFailed, match="pass_ip"):
        ask("searxng", "Too Many Requests", 429)


def test_tavily_gets_an_ending_as_a_wildcard(ask):
    ask("tavily", EMPTY["tavily"], scope=Scope(("gov", "good.example"), ("biz",)))
    assert (ask.sent["include_domains"], ask.sent["exclude_domains"]) == (["*.gov", "good.example"], ["*.biz"])


def test_a_slow_duckduckgo_is_not_taken_for_a_missing_network(site, monkeypatch):
    monkeypatch.setattr(base, "TIMEOUT_SECONDS", 0.2)
    site.handlers["/api"] = lambda request: site.released.wait()
    settings = SearchSettings(("duckduckgo",), addresses={"duckduckgo": f"{site.url}/api"})
    with pytest.raises(SearchFailed, match="in time") as failure:
        Searcher(settings).search("pumps", Scope())
    assert failure.value.passing
