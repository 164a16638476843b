from datetime import date

import pytest

from research.evidence.facts import Passage
from research.sources.choice import Candidate, choose
from research.text.quotes import Place

PROSE = "Heat pumps were discussed at length by the committee, which heard from several installers. " * 5


def candidate(source, start, score, text=PROSE, url="https://example.com/", **fields):
    fields = {"origin": source, "title": "Minutes"} | fields
    return Candidate(Passage(source_id=source, start=start, text=text, **fields), score, url)


def order(*ranking, used=(), tokens=10_000):
    chosen = choose("heat pumps", [ranking], tokens, used, date(2026, 1, 1))
    return [(passage.source_id, passage.start) for passage in chosen]


@pytest.mark.parametrize(
    "merit",
    [
        {"text": f"{PROSE} Bills fell by 12%."},
        {"title": "Heat pumps"},
        {"published": "2025-12-01"},
        {"url": "https://energy.example.gov/"},
    ],
)
def test_of_two_close_matches_the_better_evidence_is_read_first(merit):
    assert order(candidate(1, 900, 10), candidate(2, 900, 9.5, **merit)) == [(2, 900), (1, 900)]


def test_a_new_sources_opening_follows_its_best_passage():
    ranking = [candidate(1, 900, 10), candidate(2, 900, 9), candidate(2, 0, 3), candidate(1, 0, 2)]
    assert order(*ranking) == [(1, 900), (1, 0), (2, 900), (2, 0)]
    assert order(*ranking, used=[Place(1, 5000, 5010).quote_id]) == [(1, 900), (2, 900), (2, 0), (1, 0)]


def test_a_passage_that_gave_a_quote_makes_way():
    assert order(candidate(1, 900, 10), candidate(2, 900, 8), used=[Place(1, 910, 950).quote_id])[0] == (2, 900)


def test_reading_stops_when_its_tokens_are_filled():
    assert len(order(*(candidate(source, 900, 10) for source in range(9)), tokens=150)) == 2


def test_a_passage_that_never_mentions_the_subject_gives_way():
    ranking = [candidate(1, 900, 10), candidate(2, 900, 7, text=f"{PROSE} Geothermal ones too.")]
    assert [p.source_id for p in choose("heat pumps", [ranking], 10_000, [], date(2026, 1, 1), "geothermal")] == [2, 1]


def test_a_new_source_that_the_best_one_names_is_read_from_its_start():
    naming = [candidate(1, start, 10, text=f"{PROSE} See Report 7.") for start in (900, 1800, 2700)]
    named = [candidate(2, start, score, title="Report 7: Costs") for start, score in ((5000, 2), (100, 1))]
    assert order(*naming, *named)[2] == (2, 100)
    assert order(*naming, *named, used=[Place(2, 9000, 9010).quote_id])[2] == (1, 2700)


def test_a_document_that_is_not_in_force_gives_way_to_a_weaker_match():
    assert order(candidate(1, 900, 10, title="Minutes (withdrawn)"), candidate(2, 900, 6))[0] == (2, 900)
