import threading
from datetime import date, timedelta

import pytest

from research.models import Pass, Source
from research.runs.starting import Sourcing
from research.sources.stated_addresses import addresses_in
from research.sources.web.search import SearchFailed
from research.tools import webcache
from research.tools.browsing import PAGES_AN_ERRAND
from tests.driving import begin
from tests.tools.conftest import addresses, find, look, opened, page, prose, search, text_of


def later_pass(first, kind):
    Pass.objects.filter(pk=first.pk).update(status="complete")
    return first.query.passes.create(kind=kind, options_data=first.options_data)


def test_queries_are_sent_together_and_share_the_page_reads(standins, monkeypatch):
    together, answer = threading.Barrier(3, timeout=20), standins.web.search
    monkeypatch.setattr(standins.web, "search", lambda *request: (together.wait(), answer(*request))[1])
    topics = ["geothermal", "insulation", "zeppelin"]
    haul = look(begin().current_pass, *map(search, topics), tokens=6000)
    read = [path.rpartition("/")[2] for path in standins.web.requests if path.startswith("/pages")]
    assert sorted(read) == sorted(topics * (PAGES_AN_ERRAND // 3))
    assert len(addresses(haul)) >= 9


def test_a_slow_provider_gets_three_new_queries_and_the_documents_get_all(among, standins, settings, monkeypatch):
    settings.REDRAFT_SEARCH = ("duckduckgo",)
    monkeypatch.setattr(webcache, "wait_turn", lambda name, interval: None)
    research_pass = among({"a.txt": prose("okapi"), "b.txt": prose("walrus")}, web=True)
    lookups = list(map(search, ["geothermal", "insulation", "zeppelin", "okapi", "walrus"]))
    haul = look(research_pass, *lookups, tokens=3000)
    assert standins.web.requests.count("/html/") == 3
    assert [note.split("“")[1].split("”")[0] for note in haul.notes if "not searched" in note] == ["okapi", "walrus"]
    assert {"a.txt", "b.txt"} <= addresses(haul)
    assert not haul.troubles

    again = look(research_pass, *lookups, tokens=3000)
    assert standins.web.requests.count("/html/") == 5
    assert not any("not searched" in note for note in again.notes)


def test_a_failed_search_is_a_trouble_if_the_documents_have_something_and_else_an_error(among, standins):
    standins.web.search_statuses = [403] * 10
    research_pass = among({"a.txt": prose("geothermal")}, web=True)
    assert "The web was not searched" in look(research_pass, search("geothermal")).troubles[0]
    with pytest.raises(SearchFailed):
        look(research_pass, search("okapi"))


def test_a_page_that_a_read_one_links_to_or_states_can_be_opened_unchanged(standins):
    pointers = f'See <a href="/linked">the heat pump study</a> on this. Also see {standins.url}/stated?a=1.'
    standins.web.pages = {
        "/first": page(f"{prose('geothermal', 2)}\n\n{pointers}"),
        "/linked": page(prose("linked", 2)),
        "/stated?a=1": page(prose("stated", 2)),
    }
    standins.web.results, research_pass = ["/first"], begin().current_pass
    look(research_pass, search("geothermal"))
    assert (
        f"{standins.url}/linked (the heat pump study)" in look(research_pass, opened(f"{standins.url}/first")).notes[0]
    )
    standins.web.requests.clear()
    wanted = [standins.url + path for path in ("/linked#secret", "/stated?a=1", "/stated?a=1&secret", "/stated", "/x")]
    haul = look(research_pass, *map(opened, wanted), tokens=5000)
    assert sorted(standins.web.requests) == ["/linked", "/stated?a=1"]
    assert addresses(haul) == {f"{standins.url}/linked", f"{standins.url}/stated?a=1"}
    assert sum("no search or read source gives" in note for note in haul.notes) == 3


@pytest.mark.parametrize(("web", "scope"), [(False, {}), (True, {"block": ["127.0.0.1"]})])
def test_a_stated_address_is_not_opened_without_the_web_or_outside_the_scope(among, standins, web, scope):
    research_pass = among({"a.txt": f"Go to {standins.url}/next now."}, web=web)
    research_pass.query.web_scope = scope
    look(research_pass, opened("a.txt"))
    assert look(research_pass, opened(f"{standins.url}/next")).notes
    assert standins.web.requests == []


def test_an_address_in_the_question_or_an_instruction_is_read_with_the_web_off(standins):
    standins.web.pages = {"/a": page(prose("geothermal", 2)), "/b": page(prose("zeppelin", 2))}
    query = begin(question=f"Is {standins.url}/a right (unlike {standins.url}/gone)?", sourcing=Sourcing(False))
    haul = look(query.current_pass, search("geothermal"))
    assert addresses(haul) == {f"{standins.url}/a"}
    assert haul.troubles[0].startswith(f"{standins.url}/gone was not read.")
    query.instructions.create(text=f"Use {standins.url}/b too.")
    assert addresses(look(query.current_pass, search("zeppelin"))) == {f"{standins.url}/b"}
    assert not any(path.startswith("/search") for path in standins.web.requests)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("See [it](https://a.example/x_(y)), or <http://b.example>.", ["https://a.example/x_(y)", "http://b.example"]),
        ("https://a.example/1,https://a.example/2,3", ["https://a.example/1", "https://a.example/2,3"]),
        ("https://a.example/pを読んで。www.b.example。", ["https://a.example/p", "https://www.b.example"]),
        ("Node.js/Deno, report.pdf, me@www.a.example and http://", []),
    ],
)
def test_addresses_are_told_from_the_prose_around_them(text, found):
    assert addresses_in(text) == found


def test_a_later_pass_sees_the_pages_of_earlier_ones(standins):
    first = begin().current_pass
    look(first, search("geothermal"))
    standins.web.results = []
    assert look(later_pass(first, Pass.Kind.FOLLOW_UP), search("geothermal wells")).passages


def test_a_refresh_reads_only_what_is_new(among, standins):
    today, long_ago = date.today(), date.today() - timedelta(days=400)
    dates = {"/known": today, "/old": long_ago, "/undated": "", "/new": today}
    standins.web.pages = {path: page(prose(f"geothermal-{path[1:]}", 3), published=dates[path]) for path in dates}
    standins.web.results = ["/known"]
    first = among({"old.txt": "Geothermal heat is old."}, web=True)
    look(first, search("geothermal"))
    among({"new.txt": "Geothermal heat is new."})
    standins.web.results = list(dates)
    haul = look(later_pass(first, Pass.Kind.REFRESH), search("geothermal"), tokens=5000)
    assert addresses(haul) == {"new.txt", f"{standins.url}/new"}


def test_five_copies_of_a_release_are_one_witness_and_are_read_once(standins):
    release = prose("geothermal", 6)
    standins.web.pages = {
        f"/{n}": page(f"Posted {n} March 202{n}.\n\n{release}\n\nBy outlet {n}.") for n in range(1, 6)
    }
    standins.web.results = list(standins.web.pages)
    haul = look(begin().current_pass, search("geothermal"), tokens=9000)
    assert (Source.objects.count(), len({passage.origin for passage in haul.passages})) == (5, 1)
    assert text_of(haul).count(release.split("\n\n")[3]) == 1


@pytest.mark.parametrize(
    "lookups",
    [
        [opened("https://example.org/from-memory"), search("costs", "City energy report")],
        [find("heat pumps")],
        [opened("")],
    ],
)
def test_the_question_is_searched_for_when_every_first_look_up_fails(standins, lookups):
    research_pass = begin().current_pass
    failed = look(research_pass, *lookups)
    assert (failed.passages, standins.web.requests) == ([], [])
    haul = look(research_pass, *lookups, or_search=True)
    assert haul.passages
    assert haul.notes[: len(lookups)] == failed.notes


def test_one_look_up_that_works_spares_that_search(among, standins):
    haul = look(among({"a.txt": prose("okapi")}, web=True), opened("a.txt"), opened("b.txt"), or_search=True)
    assert (addresses(haul), standins.web.requests) == ({"a.txt"}, [])
