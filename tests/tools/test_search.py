from itertools import pairwise

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from research.models import Source, Upload
from research.sources.copies import fingerprint
from research.text.words import estimate_tokens
from research.tools.readiness import NotYet
from tests.tools.conftest import addresses, look, prose, search, text_of

FILES = {f"{topic}.txt": prose(topic) for topic in ("geothermal", "insulation", "zeppelin")}


def test_lookups_take_turns_with_exact_slices_that_never_overlap(among, standins):
    haul = look(among(FILES), search("geothermal"), search("insulation"), search("geothermal wells"))
    assert {passage.address for passage in haul.passages[:3]} == {"geothermal.txt", "insulation.txt"}
    assert 1500 <= estimate_tokens(text_of(haul)) < 1900
    for passage in haul.passages:
        assert Source.objects.get(pk=passage.source_id).text.content[passage.start :].startswith(passage.text)
    places = sorted((p.source_id, p.start, p.start + len(p.text)) for p in haul.passages)
    assert all(one[0] != other[0] or one[2] <= other[1] for one, other in pairwise(places))
    assert standins.web.requests == []


def test_a_tiny_model_gets_the_best_passage_first_and_a_large_one_its_neighbours(among):
    research_pass = among(FILES | {"note.txt": f"{prose('a', 6)}\n\nThe okapi eats leaves.\n\n{prose('b', 6)}"})
    (best,) = look(research_pass, search("okapi"), tokens=300).passages
    first, after, before = look(research_pass, search("okapi")).passages
    assert "okapi" in best.text
    assert first == best
    assert before.start < best.start < after.start


def test_what_was_read_is_passed_over_and_the_note_says_how_to_see_it_again(among):
    research_pass = among(FILES)
    first = look(research_pass, search("geothermal"), tokens=400)
    second = look(research_pass, search("geothermal"), tokens=400, after=first)
    assert second.passages
    assert not {p.start for p in first.passages} & {p.start for p in second.passages}
    assert "open geothermal.txt at" in second.notes[0]


def test_a_passage_that_was_partly_read_is_trimmed(among):
    research_pass = among({"a.txt": prose("geothermal", 1)})
    (whole,) = look(research_pass, search("geothermal")).passages
    (rest,) = look(research_pass, search("geothermal"), read={whole.source_id: [(0, 100)]}).passages
    assert rest.text == whole.text[100:].strip()


def test_documents_that_fit_are_returned_whole_with_the_best_first(among):
    haul = look(among({"a.txt": "Otters swim.", "b.txt": "Heat pumps hum."}), search("pumps"))
    assert [passage.text for passage in haul.passages] == ["Heat pumps hum.", "Otters swim."]


def test_a_name_that_fits_several_files_searches_each_and_no_other(among):
    files = {f"{name}.txt": prose(f"geothermal-{name}") for name in ("acme_2016", "acme_2017", "other")}
    assert addresses(look(among(files), search("geothermal", "Acme"))) == {"acme_2016.txt", "acme_2017.txt"}


def test_a_rejected_proposal_is_found_when_the_query_is_about_it(among):
    rejected = f"---\ntitle: Lazy imports (rejected)\n---\n\n{prose('lazy-imports')}"
    haul = look(among({"a.md": rejected, "b.txt": prose("imports")}), search("lazy imports"))
    assert haul.passages[0].title == "Lazy imports (rejected)"


def test_a_file_is_recorded_when_a_passage_of_it_is_returned_though_its_whole_text_is_never_loaded(among):
    research_pass = among(FILES)
    with CaptureQueriesContext(connection) as queries:
        first, *_ = look(research_pass, search("geothermal")).passages
    assert not [query for query in queries if '"content"' in query["sql"]]
    (source,) = Source.objects.all()
    assert source.url == "geothermal.txt"
    assert source.fingerprint == fingerprint(source.text.content)
    assert first.text and source.text.content[first.start :].startswith(first.text)


def test_an_excluded_file_is_not_read(among):
    research_pass = among(FILES)
    look(research_pass, search("geothermal"))
    Source.objects.update(excluded=True)
    haul = look(research_pass, search("geothermal"), search("wells", "geothermal.txt"), tokens=50_000)
    assert addresses(haul) == {"insulation.txt", "zeppelin.txt"}
    assert "geothermal.txt was excluded" in haul.notes[1]


def test_only_source_keeps_to_that_source(among, standins):
    research_pass = among(FILES, web=True)
    (source,) = look(research_pass, search("zeppelin", "zeppelin")).sources
    assert addresses(look(research_pass, search("geothermal zeppelin"), only_source=source)) == {"zeppelin.txt"}
    assert standins.web.requests == []


def test_an_errand_waits_for_files_that_are_being_read(among):
    research_pass = among(FILES)
    Upload.objects.filter(name="zeppelin.txt").update(state=Upload.State.READING)
    with pytest.raises(NotYet):
        look(research_pass, search("geothermal"))


def test_a_collection_that_the_owner_may_no_longer_use_is_not_read(among, owner, outsider):
    research_pass = among(FILES)
    look(research_pass, search("geothermal"))
    research_pass.query.collections.update(owner=owner)
    research_pass.query.owner = outsider
    haul = look(research_pass, search("geothermal"), search("geothermal", "geothermal.txt"))
    assert not haul.passages
    assert [trouble.code for trouble in haul.troubles] == ["collections_closed"]


@pytest.mark.parametrize("odd", ["", "\0", '"', "*", "NEAR(", "\ud800", "http://", "x" * 5000, "page 0", "ヒート"])
def test_no_lookup_fails_the_errand(among, odd):
    lookup = search("").model_copy
    odd_ones = [
        lookup(update={"tool": tool, "source": source, "text": odd})
        for tool in ("search", "open", "find")
        for source in ("", odd, "zeppelin")
    ]
    assert look(among(FILES), search("geothermal"), *odd_ones).passages
