import pytest

from research.sources.names import Label, matching
from tests.sources.readers.files import column, pdf
from tests.tools.conftest import addresses, find, look, opened, prose, text_of

GUIDE = "\n\n".join(
    [
        "# Rule 8: A style guide",
        prose("preface", 2),
        "# Costs",
        prose("costs", 2),
        "# Noise",
        f"{prose('noise', 8)}\n\nThe tenant’s   heat pumps are ﬁne for our city.\n\n{prose('more', 8)}",
    ]
)
FILES = {"rule-0008.md": GUIDE, "rule-0080.md": f"# Rule 80: Other\n\n{prose('other')}"}


@pytest.mark.parametrize(
    "name", ["docs/rule-0008.md", "RULE-0008.MD", "rule-0008", "Rule 8", "style guide", "rule-0008.txt", "*8.md"]
)
def test_a_source_is_known_by_any_loose_form_of_its_name(name):
    labels = [Label("docs/rule-0080.md", "Rule 80: On Rule 8"), Label("docs/rule-0008.md", "Rule 8: A style guide")]
    assert matching(name, labels) == [1]


def test_an_unknown_or_unclear_name_gets_the_nearest_ones(among):
    unknown, unclear = look(among(FILES), opened("rule-9"), opened("rule")).notes
    assert "No source is called" in unknown
    assert "fits 2 sources" in unclear
    assert all("rule-0008.md" in note for note in (unknown, unclear))


def test_a_source_that_fits_is_read_from_its_top_and_only_once(among):
    research_pass = among(FILES | {"short.txt": prose("short", 4)})
    haul = look(research_pass, opened("short"))
    assert text_of(haul).split() == prose("short", 4).split()
    again = look(research_pass, opened("short"), after=haul)
    assert (again.passages, "was read before" in again.notes[0]) == ([], True)


def test_a_long_source_gives_its_best_match_its_opening_and_its_outline(among):
    research_pass = among(FILES)
    haul = look(research_pass, opened("Rule 8"), after=look(research_pass, opened("Rule 8", "Costs")))
    assert "heat pumps" in haul.passages[0].text
    assert prose("preface", 1) in haul.passages[1].text
    assert "Costs [read]; Noise." in haul.notes[0]


def test_a_named_place_is_returned_though_it_was_read(among):
    research_pass = among(FILES)
    haul = look(research_pass, opened("Rule 8", "costs"))
    again = look(research_pass, opened("Rule 8", "costs"), after=haul)
    assert {passage.heading for passage in haul.passages} == {"Costs"}
    assert (again.passages, again.asked_for) == (haul.passages, list(range(len(haul.passages))))


def test_a_few_words_open_their_passage_and_its_neighbours(among):
    haul = look(among(FILES), opened("Rule 8", "tenant's heat pumps"))
    assert len(haul.passages) == 5
    assert "tenant’s" in haul.passages[0].text


def test_a_heading_that_a_file_does_not_mark_is_opened_rather_than_a_mention_of_it(among):
    text = f"See the cash flows below.\n\n{prose('a')}\n\nCASH FLOWS\n\nNet cash was 12.\n\n{prose('b')}"
    haul = look(among({"filing.txt": text}), opened("filing", "Cash flows"))
    assert "Net cash was 12." in haul.passages[0].text


def test_pages_are_opened_by_number(among):
    lines = [[f"Page {name} has this line {line} about the pumps in town." for line in range(30)] for name in "ABCD"]
    research_pass = among(FILES | {"study.pdf": pdf(*(column(*sheet) for sheet in lines))})
    haul = look(research_pass, opened("study", "pages 3-4"), opened("study", "page 9"), tokens=2000)
    assert text_of(haul).count("Page C") == text_of(haul).count("Page D") == 30
    assert "Page A" not in text_of(haul)
    assert haul.passages[-1].page == 4
    assert "has pages 1 to 4" in haul.notes[0]


@pytest.mark.parametrize("source", ["", "Rule 8"])
def test_find_forgives_case_spacing_and_typography_and_counts_its_hits(among, source):
    haul = look(among(FILES), find("TENANT'S heat pumps are fine", source))
    assert "tenant’s" in haul.passages[0].text
    assert 0 in haul.asked_for
    assert "1, in rule-0008.md (1)" in haul.notes[0]


def test_find_takes_no_part_of_a_word_or_number_for_it(among):
    research_pass = among(FILES | {"a.txt": "The current fee is 1200.", "b.txt": "ヒートポンプの販売を始める。"})
    haul = look(research_pass, find("rent fee"), find("fee is 12"), find("ポンプの販売"))
    assert addresses(haul) == {"b.txt"}
    assert sum("does not occur" in note for note in haul.notes) == 2
