from research.models import Source
from research.tools import survey as surveying
from research.tools.survey import survey
from tests.driving import begin
from tests.tools.conftest import addresses, look, opened, page, prose

GUIDE = f"# Pumps\n\n{prose('heat-pumps', 3)}\n\n# Costs\n\n{prose('costs', 3)}"


def test_every_document_is_listed_with_the_best_match_first_and_none_is_recorded(among, standins):
    ground = survey(among({"a.csv": "Town,Price\nOslo,3\nRome,4\n", "z.md": GUIDE}))
    guide, table = ground.listings
    assert (guide.address, guide.kind, guide.language, guide.outline) == ("z.md", "md", "en", ["Costs"])
    assert guide.words == len(GUIDE.split())
    assert "heat pumps" in guide.excerpt
    assert len(guide.excerpt) <= 300
    assert table.outline == ["Town", "Price"]
    assert (ground.documents, ground.has_web, standins.web.requests) == (2, False, [])
    assert not Source.objects.exists()


def test_a_large_collection_is_cut_and_each_sentence_of_a_brief_has_a_say(among, monkeypatch):
    monkeypatch.setattr(surveying, "MOST_LISTED", 4)
    monkeypatch.setattr(surveying, "MOST_DESCRIBED", 2)
    files = {f"{n}.txt": prose(f"heat-pumps-{n}", 3) for n in range(8)} | {"z.txt": "The okapi eats leaves."}
    ground = survey(among(files, question="Tell us of heat pumps in Norway and their permits. And the okapi?"))
    assert (len(ground.listings), ground.documents) == (4, 9)
    assert "z.txt" in [listing.address for listing in ground.listings]
    assert [bool(listing.excerpt) for listing in ground.listings] == [True, True, False, False]


def test_the_web_is_listed_without_reading_it_and_what_is_listed_can_be_opened(standins):
    standins.web.pages = {"/named": page(prose("heat-pumps", 3), "Named")}
    research_pass = begin(question=f"Are heat pumps as {standins.url}/named says?").current_pass
    named, hit, *_ = survey(research_pass).listings
    assert named.title == "Named"
    assert all([named.excerpt, hit.title, hit.excerpt])
    assert not any(path.startswith("/pages") for path in standins.web.requests)
    assert addresses(look(research_pass, opened(hit.address))) == {hit.address}


def test_a_failed_search_gives_no_listings(standins):
    standins.web.search_statuses = [403]
    ground = survey(begin().current_pass)
    assert (ground.listings, ground.has_web) == ([], True)
