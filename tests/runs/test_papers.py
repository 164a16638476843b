"""Runs that search catalogues, read papers and cite them."""

import pytest

from research.method.options import choose_options
from research.operations.web_diagnosis import try_web
from research.refusal import Refused
from research.reports.exporting import export
from research.runs.starting import Sourcing
from research.sources.web import publishers
from research.sources.web.providers import SPECIAL
from research.sources.web.scope import Scope
from research.text.messages import code_of
from research.tools import webcache
from research.tools.rereading import reread
from tests.driving import begin, research
from tests.markup import on_one_line
from tests.standins.catalogues import IN_THE_BODY, Catalogues, medline, work
from tests.tools.conftest import look, opened, page, search, text_of


@pytest.fixture(autouse=True)
def services(db, standins, settings, monkeypatch):
    settings.REDRAFT_SEARCH, settings.REDRAFT_CONTACT = ("duckduckgo", *SPECIAL), "Library ops@library.example"
    monkeypatch.setattr(webcache, "wait_turn", lambda name, interval: None)
    monkeypatch.setattr(webcache, "_PAPERS_GRACE", 5)  # however busy the machine is
    monkeypatch.setattr(webcache, "_PAPERS_PATIENCE", 200)
    return Catalogues(standins.web, standins.url, monkeypatch)


def always_asking(standins, text):
    asked = {"question": "Do heat pumps work?", "lookups": [search(text).model_dump()], "covered": False}
    standins.model.script = lambda request: asked if request.task == "question" else None


def test_twenty_arxiv_results_of_a_web_search_are_read_in_full_with_their_records(services, standins):
    standins.web.results = [f"https://arxiv.org/abs/2503.{number:05}" for number in range(20)]
    standins.web.pages["/robots.txt"] = "User-agent: *\nCrawl-delay: 15\nDisallow: /"
    research_pass = begin().current_pass
    look(research_pass, search("defrosting heat pumps"))
    look(research_pass, *map(opened, standins.web.results[12:]))
    sources = research_pass.query.sources.all()
    assert sorted(source.url for source in sources) == standins.web.results
    assert all(IN_THE_BODY in source.text.content and source.paper.byline and not source.gaps for source in sources)
    assert (len(services.at("/pdf/")), len(services.at("/api/query"))) == (20, 2)


def test_an_archive_that_refuses_is_asked_no_more_and_abstracts_stand_in(services):
    services.numbers = [f"2503.{number:05}" for number in range(10)]
    services.replies = {f"/pdf/{number}v2": (403, "Access denied") for number in services.numbers}
    research_pass = begin().current_pass
    assert "We measured 40" in text_of(look(research_pass, search("@arxiv heat pumps")))
    assert len(services.at("/pdf/")) <= 2
    assert [source.gaps[0][:27] for source in research_pass.query.sources.all()] == ["Only the abstract was read."] * 10


def test_pubmed_central_gives_the_full_text_where_the_publisher_allows(services):
    services.articles |= {"12": medline(12, "PMC78"), "13": medline(13)}
    research_pass = begin().current_pass
    look(research_pass, search("@pubmed heat pumps"))
    read = {s.url[-3:-1]: (IN_THE_BODY in s.text.content, len(s.gaps)) for s in research_pass.query.sources.all()}
    assert read == {"11": (True, 0), "12": (False, 1), "13": (False, 1)}


def test_a_page_with_only_an_abstract_gives_way_to_the_next_copy(services, standins):
    standins.web.pages["/landing"] = page("Heat pumps are the subject of this paper. " * 30)
    services.works = [work(1, f"{standins.url}/landing", "https://arxiv.org/abs/2503.00001")]
    haul = look(begin().current_pass, search("@openalex defrosting"))
    assert IN_THE_BODY in text_of(haul)
    assert {passage.address for passage in haul.passages} == {"https://doi.org/10.5555/cold.1"}


def test_a_web_result_in_pubmed_central_is_read_through_its_service_with_its_record(services, standins):
    services.articles = {"11": medline(11, "PMC77", kind="Retracted Publication")}
    standins.web.results = ["https://pmc.ncbi.nlm.nih.gov/articles/PMC77/"]
    research_pass = begin().current_pass
    assert IN_THE_BODY in text_of(look(research_pass, search("defrosting heat pumps")))
    source = research_pass.query.sources.get()
    assert (source.title, source.paper.doi) == ("RETRACTED: Heat pumps and asthma", "10.5555/air.11")
    assert (services.at("/esearch")[0]["term"], services.at("/efetch")[0]["id"]) == ("PMC77", "11")


@pytest.mark.parametrize(("paragraphs", "gaps"), [(200, 0), (30, 1)])
def test_a_publishers_page_has_its_record_and_is_read_if_it_shows_the_paper(
    services, standins, monkeypatch, paragraphs, gaps
):
    monkeypatch.setattr(publishers, "_ENDINGS", (".127.0.0.1",))
    services.works = [work(1, is_retracted=True)]
    said = (f"Heat pumps of kind {number} froze at night." for number in range(paragraphs))
    standins.web.pages["/doi/full/10.5555/cold.1"] = page(" ".join(said))
    standins.web.results = [f"{standins.url}/doi/full/10.5555/cold.1"]
    research_pass = begin().current_pass
    look(research_pass, search("heat pumps"))
    source = research_pass.query.sources.get()
    assert (source.title, source.paper.venue) == ("RETRACTED: Heat pumps & frost", "Energy & Buildings")
    assert (len(source.gaps), "froze at night" in source.text.content) == (gaps, not gaps)


def test_a_filing_has_the_title_and_date_of_its_record():
    passage = look(begin().current_pass, search("@edgar heat pumps")).passages[0]
    assert (passage.title, passage.published) == ("Pump Co (PUMP), 10-K, 2024-12-31", "2025-03-04")


def test_the_models_pick_is_cited_with_its_record_and_its_retraction(services, standins, signed_in, owner):
    services.works[0]["is_retracted"] = True
    always_asking(standins, "@openalex heat pumps")
    query = research(owner, questions=1, tool_turns=0)
    assert "@openalex (papers in any field)" in standins.model.calls_for("question")[0].request.user
    assert "RETRACTED: Heat pumps" in standins.model.calls_for("answer")[0].request.user
    written = export(query, None, "md").content.decode().replace("\\", "")
    assert "frost, Ada van der Berg, Li Wei, Energy & Buildings, 2025, doi:10.5555/cold.1" in written
    assert "RETRACTED: " in written
    listed = signed_in.get(f"{query.get_absolute_url()}sources/").text
    assert all(part in listed for part in ("Retracted", "Ada van der Berg", "Where searches went", "OpenAlex"))
    assert list(query.sent_searches.values_list("provider", flat=True)) == ["duckduckgo", "openalex"]
    assert b"author = {van der Berg, Ada and Wei, Li}" in export(query, None, "bib").content
    assert b"DO  - 10.5555/cold.1\r\n" in export(query, None, "ris").content


def test_a_refresh_learns_of_a_retraction_and_keeps_quotes_when_the_copy_is_gone(services):
    research_pass = begin().current_pass
    passage = look(research_pass, search("@openalex defrosting")).passages[0]
    services.works[0]["is_retracted"], services.replies["/pdf/2503.00001"] = True, (500, "")
    quote = passage.quote(0, len(passage.text)).id
    assert reread(research_pass, source=passage.source_id, quotes=[quote]).stale == {}
    source = research_pass.query.sources.get()
    assert (source.title.startswith("RETRACTED: "), source.dead) == (True, "Its full text could not be read again.")


def refreshed_after(change):
    """Whether the paper has a new version, and the code of why it could not be checked."""
    research_pass = begin().current_pass
    passage = look(research_pass, search("@openalex heat pumps")).passages[0]
    change()
    found = reread(research_pass, source=passage.source_id, quotes=[passage.quote(0, len(passage.text)).id])
    return found.successor != passage.source_id, code_of(research_pass.query.sources.first().dead)


@pytest.mark.parametrize(
    ("copies", "has_changed", "outcome"),
    [(1, False, (False, "")), (1, True, (True, "")), (2, False, (False, "")), (2, True, (False, "paper_other_copy"))],
)
def test_a_refresh_compares_a_papers_text_or_says_that_it_could_not(services, standins, copies, has_changed, outcome):
    def publish(share):
        text = " ".join(f"Defrosting heat pump {number} took {share}% of its energy." for number in range(150))
        standins.web.pages["/copy0"] = page(text)

    publish(7)
    services.works = [work(1, *(f"{standins.url}/copy{number}" for number in range(copies)))]
    assert refreshed_after(lambda: publish(9 if has_changed else 7)) == outcome


@pytest.mark.parametrize(("is_listed", "reason"), [(True, ""), (False, "abstract_unconfirmed")])
def test_a_refresh_holds_an_abstract_against_the_catalogues(services, is_listed, reason):
    services.works = [work(1)]
    assert refreshed_after(lambda: is_listed or services.works.clear()) == (False, reason)


def test_with_no_key_research_goes_on_when_duckduckgo_blocks(standins):
    standins.web.search_statuses = [200] * 4 + [202] * 1000
    query = research(options=choose_options("standard"))
    assert standins.web.requests.count("/html/") <= 4 + 3
    assert (query.status, [bool(pair.facts) for pair in query.qa_pairs.all()]) == ("complete", [True] * 20)
    assert "another service. DuckDuckGo is limiting" in query.current_pass.progress.troubles[0]


def test_the_person_asking_limits_where_queries_go(services, standins, signed_in, owner):
    assert "DuckDuckGo, Wikipedia, arXiv" in on_one_line(signed_in.get("/").text)
    always_asking(standins, "@arxiv heat pumps")
    query = research(owner, sourcing=Sourcing(scope=Scope(providers=("wikipedia",))), questions=1)
    assert {search.provider for search in query.sent_searches.all()} == {"wikipedia"}
    assert not services.at("/api/") and "/html/" not in standins.web.requests
    assert "@arxiv (" not in standins.model.calls_for("question")[0].request.user
    assert 'value="wikipedia" id="id_providers_1" checked' in signed_in.get(f"/?from={query.pk}").text
    with pytest.raises(Refused, match="does not search with brave"):
        begin(sourcing=Sourcing(scope=Scope(providers=("brave",))))


def test_the_full_doctor_searches_each_service_and_reads_a_page_of_it():
    results = list(try_web(is_full=True))
    assert [(part, result.is_fine) for part, result in results] == [("search", True), ("page", True)] * 7
    assert sum("Ada van der Berg" in result.message for _, result in results) == 3
