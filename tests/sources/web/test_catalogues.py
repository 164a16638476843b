"""The contracts of the providers that cover one kind of source."""

import random
from datetime import date, timedelta
from importlib.metadata import version

import pytest

from research.evidence.papers import Author
from research.sources.web.network import Network
from research.sources.web.providers import SPECIAL, wikipedia
from research.sources.web.providers.catalogues import keywords
from research.sources.web.routing import choices, route
from research.sources.web.scope import Scope
from research.sources.web.search import Offline, Searcher, SearchFailed, SearchSettings
from tests.standins.catalogues import ABSTRACT, ROUTES, Catalogues, atom, entry, medline, work

CONTACT = Network(contact="Café Ltd <ops@library.example>")
ADA = Author("van der Berg", "Ada")
EMPTY = {
    "wikipedia": {"query": {"searchinfo": {"totalhits": 0}, "search": []}},
    "arxiv": atom(),
    "pubmed": {"esearchresult": {"count": "0", "idlist": []}},
    "openalex": {"meta": {"count": 0}, "results": []},
    "edgar": {"hits": {"total": {"value": 0}, "hits": []}},
}


@pytest.fixture
def services(site, monkeypatch):
    return Catalogues(site, site.url, monkeypatch)


def ask(*providers, query="heat pumps", scope=None, turns=None, **settings):
    settings = SearchSettings(providers, **{"network": CONTACT} | settings)
    turns = [] if turns is None else turns
    return Searcher(settings, lambda name, seconds: turns.append(seconds)).search(query, scope or Scope())


def test_arxiv_gives_a_record_and_the_address_of_the_full_text(services, site):
    (hit,) = ask("arxiv", query="Do heat-pumps work?")
    assert services.at("/api")[0]["search_query"] == 'all:"heat-pumps" AND all:"work"'
    assert (hit.url, hit.title) == ("https://arxiv.org/abs/2503.00001v2", "Heat pumps in the cold 2503.00001")
    assert (hit.paper.authors[0], hit.published, hit.paper.venue) == (ADA, date(2025, 3, 4), "arXiv")
    assert (hit.paper.doi, hit.paper.copies) == ("10.48550/arXiv.2503.00001", (f"{site.url}/pdf/2503.00001v2",))


@pytest.mark.parametrize(
    ("comment", "is_withdrawn"),
    [("This paper has been withdrawn by the author", True), ("This paper was withdrawn from a workshop", False)],
)
def test_arxiv_tells_of_a_journal_and_of_a_withdrawal(services, comment, is_withdrawn):
    more = "<arxiv:doi>10.5555/x</arxiv:doi><arxiv:journal_ref>Phys. Rev. 1</arxiv:journal_ref>"
    services.replies["/api/query"] = (
        200,
        atom(entry("hep-th/9901001", f"{more}<arxiv:comment>{comment}</arxiv:comment>")),
    )
    paper = ask("arxiv")[0].paper
    assert (paper.doi, paper.venue, paper.is_retracted) == ("10.5555/x", "Phys. Rev. 1", is_withdrawn)


def test_pubmed_gives_a_record_and_the_address_of_the_full_text(services):
    services.articles["12"] = medline(12, date="<MedlineDate>1998 Dec-1999 Jan</MedlineDate>")
    first, second = (hit.paper for hit in ask("pubmed", ncbi_key="key"))
    assert (first.title, first.venue, first.doi) == ("Heat pumps and asthma", "Indoor Air", "10.5555/air.11")
    assert first.authors == (ADA, Author("Air and Health Group"))
    assert first.abstract == "RESULTS: Heat pumps left 10^6 spores."
    assert (first.published, second.published) == (date(2025, 3, 4), date(1998, 12, 1))
    assert ("db=pmc&id=77" in first.copies[0], second.copies) == (True, ())
    assert [(one["email"], one["api_key"]) for one in services.at("/e")] == [("ops@library.example", "key")] * 2


def test_openalex_gives_a_record_and_prefers_archives(services, site):
    copies = (
        "https://press.example/1",
        "https://www.ncbi.nlm.nih.gov/pmc/articles/77",
        "https://arxiv.org/pdf/2503.00001",
    )
    bare = dict.fromkeys(
        ("doi", "display_name", "primary_location", "biblio", "abstract_inverted_index", "authorships")
    )
    services.works = [work(1, *copies), work(2, **bare)]
    hit, other = ask("openalex", openalex_key="key")
    assert (hit.url, hit.title, hit.paper.abstract) == (
        "https://doi.org/10.5555/cold.1",
        "Heat pumps & frost",
        ABSTRACT,
    )
    assert (hit.paper.authors, hit.paper.pages) == ((ADA, Author("Wei", "Li")), "101-109")
    assert "db=pmc&id=77" in hit.paper.copies[0]
    assert hit.paper.copies[1:] == (copies[0], f"{site.url}/pdf/2503.00001")
    assert (other.url, services.at("/works")[0]["api_key"]) == ("https://openalex.org/W2", "key")


def test_each_way_of_recording_a_retraction_is_seen(services):
    notice = '<CommentsCorrectionsList><CommentsCorrections RefType="%s"/></CommentsCorrectionsList>'
    services.works = [work(1, is_retracted=True)]
    services.articles = {
        "1": medline(1, kind="Retracted Publication"),
        "2": medline(2, more=notice % "RetractionIn"),
        "3": medline(3, more=notice % "RetractionOf"),
    }
    assert [hit.title.startswith("RETRACTED: ") for hit in ask("openalex") + ask("pubmed")] == [True, True, True, False]


def test_edgar_is_told_who_calls_and_which_form(services, site):
    (hit,) = ask("edgar", query="Pump Co 10-k tariffs")
    assert hit.url == f"{site.url}/Archives/edgar/data/12345/000001234525000007/pump-10k.htm"
    assert (hit.title, hit.published) == ("Pump Co (PUMP), 10-K, 2024-12-31", date(2025, 3, 4))
    _, asked, headers = services.asked[0]
    assert asked == {"q": "Pump Co tariffs", "forms": "10-K"}
    assert headers["User-Agent"] == f"Redraft/{version('redraft')} (Cafe Ltd ops@library.example)"
    with pytest.raises(SearchFailed, match="REDRAFT_CONTACT"):
        ask("edgar", network=Network())
    assert len(services.asked) == 1


def test_wikipedia_is_asked_in_the_language_of_the_query(services, site, monkeypatch):
    hit = ask("wikipedia")[0]
    assert (hit.url, hit.snippet) == (f"{site.url}/wiki/heat_pumps_(0)", "Heat moves")
    monkeypatch.setattr(wikipedia, "SITE", f"http://{{language}}.example:{site.port}")
    assert ask("wikipedia", query="ヒートポンプの効率")[0].url.startswith("http://ja.example")
    assert ask("wikipedia", query="carbon capture cost per tonne")[0].url.startswith("http://en.example")


def test_the_contact_goes_only_to_sites_that_ask_for_it():
    hosts = ("www.sec.gov", "de.wikipedia.org", "notsec.gov", "news.example")
    assert ["@" in CONTACT.agent_for(host) for host in hosts] == [True, True, False, False]


@pytest.mark.parametrize(
    ("provider", "settings", "a_minute"),
    [
        ("wikipedia", {"network": Network()}, 10),
        ("wikipedia", {}, 200),
        ("arxiv", {}, 20),
        ("pubmed", {}, 180),
        ("pubmed", {"ncbi_key": "key"}, 600),
        ("openalex", {}, 6000),
        ("edgar", {}, 600),
    ],
)
def test_every_request_waits_its_turn_within_the_published_limit(services, provider, settings, a_minute):
    ask(provider, turns=(turns := []), **settings)
    assert len(turns) == len(services.asked)
    assert min(turns) >= 60 / a_minute


@pytest.mark.parametrize("provider", SPECIAL)
def test_no_results_is_an_empty_list_and_another_page_is_a_failure(services, provider):
    services.replies[ROUTES[provider]] = 200, EMPTY[provider]
    assert ask(provider) == []
    for body in ("<p>Wi-Fi</p>", "<html>", "{}"):
        services.replies[ROUTES[provider]] = 200, body
        with pytest.raises(SearchFailed, match="other than results"):
            ask(provider)


@pytest.mark.parametrize(
    ("provider", "reply", "cure", "passing"),
    [
        ("wikipedia", (429, "", {"Retry-After": "30"}), "limiting", True),
        ("wikipedia", (200, {"error": {"code": "ratelimited"}}), "limiting", True),
        ("arxiv", (429, "Rate exceeded."), "limiting", True),
        (
            "arxiv",
            (200, atom("<entry><id>http://arxiv.org/api/errors#x</id><title>Error</title></entry>")),
            "refused",
            False,
        ),
        ("pubmed", (429, {"error": "API rate limit exceeded"}), "limiting", True),
        ("pubmed", (400, {"error": "API key invalid"}), "NCBI_API_KEY", False),
        ("pubmed", (200, {"esearchresult": {"ERROR": "Search Backend failed"}}), "out of order", True),
        ("openalex", (429, {"error": "Rate limit exceeded"}), "OPENALEX_API_KEY", True),
        ("openalex", (401, {"error": "Invalid key"}), "OPENALEX_API_KEY", False),
        ("edgar", (403, "Request Rate Threshold Exceeded"), "limiting", True),
    ],
)
def test_a_refusal_names_its_cure(services, provider, reply, cure, passing):
    services.replies[ROUTES[provider]] = reply
    with pytest.raises(SearchFailed, match=cure) as failure:
        ask(provider)
    assert failure.value.passing == passing


def test_recency_is_passed_on(services):
    since = date.today() - timedelta(20)
    for provider in ("arxiv", "pubmed", "openalex", "edgar"):
        ask(provider, scope=Scope(days=20))
    assert f"submittedDate:[{since:%Y%m%d}0000 TO " in services.at("/api")[0]["search_query"]
    assert services.at("/esearch")[0]["reldate"] == "20"
    assert services.at("/works")[0]["filter"] == f"from_publication_date:{since}"
    assert services.at("/LATEST")[0]["startdt"] == str(since)


def test_no_query_holds_a_services_operators():
    assert keywords("What does the WHO's site:who.int say on COVID-19 AND हिन्दी?") == [
        "WHO",
        "say",
        "COVID-19",
        "हिन्दी",
    ]
    chance, pieces = random.Random(1), [*'"()[]*?~|:,!\\-. ', " OR ", " NOT ", "pump", "7", "熱"]
    for _ in range(300):
        words = keywords("".join(chance.choices(pieces, k=30)))
        assert all(
            word[0].isalnum() and word not in ("OR", "NOT") and not set(word) & set('"()[]*?~|:,!\\') for word in words
        )


@pytest.mark.parametrize(
    ("query", "scope", "order"),
    [
        ("pumps", Scope(), ["brave", "wikipedia", "arxiv"]),
        ("@arXiv: pumps", Scope(), ["arxiv", "brave", "wikipedia"]),
        ("@pubmed pumps", Scope(), ["brave", "wikipedia", "arxiv"]),
        ("@brave pumps", Scope(providers=("arxiv",)), ["arxiv"]),
        ("@arxiv pumps", Scope(allow=("gov",)), ["brave"]),
        ("pumps", Scope(block=("wikipedia.org",)), ["brave", "arxiv"]),
    ],
)
def test_a_query_goes_only_where_the_operator_and_the_person_allow(query, scope, order):
    assert route(query, ("wikipedia", "brave", "arxiv"), scope) == order


def test_the_model_is_offered_a_choice_only_if_there_is_one():
    assert choices(("brave",), Scope()) == choices(("arxiv",), Scope()) == ()
    assert [choice.split()[0] for choice in choices(("brave", "arxiv"), Scope())] == ["@arxiv"]


def test_an_empty_catalogue_gives_way_to_the_web_and_never_hides_its_failure(services, site):
    services.replies["/api/query"] = 200, EMPTY["arxiv"]
    assert len(ask("searxng", "arxiv", query="@arxiv pumps", searxng_url=site.url)) == 6
    assert "q=pumps&" in site.requests[0]
    site.search_statuses = [403]
    with pytest.raises(SearchFailed, match="SearXNG"):
        ask("searxng", "arxiv", searxng_url=site.url)


def test_with_no_network_searches_do_not_queue_at_a_slow_provider(closed_url, monkeypatch):
    monkeypatch.setattr(wikipedia, "SITE", closed_url)
    turns = []
    searcher = Searcher(SearchSettings(("wikipedia",)), lambda *turn: turns.append(turn))
    for query in ("heat", "pumps", "cold"):
        with pytest.raises(Offline):
            searcher.search(query, Scope())
    assert len(turns) == 1
