import pytest

from research.checking.cases import Case
from research.checking.check import NOT_CONFIRMED
from research.checking.entailment import rule
from research.checking.excerpts import excerpt
from research.drafts.draft import SUMMARY_ID, State
from research.engine.calling import ConfiguredModel
from research.exports.markdown import write_markdown
from research.reports.as_json import run_as_json
from research.reports.building import build_report
from tests.method.extractive.material import NOISE, extract, picking, planned, script, serve

QUOTE = "«The bridge over the river was opened by the mayor and is made of steel.»"


def kind(claim, chance, language="en", **case):
    verdict = rule(
        Case(claim=claim, **{"evidence": [QUOTE]} | case), lambda premise, claim: {"entailment": chance}, language
    )
    return verdict and verdict.kind


def test_shared_words_decide_only_where_the_model_is_unsure():
    close, loose = "The mayor opened the bridge.", "A politician was at the ceremony."
    assert [kind(close, chance) for chance in (0, 0.4, 1)] == ["fails", "supported", "supported"]
    assert [kind(loose, chance) for chance in (0, 0.4, 1)] == ["fails", "fails", "supported"]


def test_a_contradiction_fails_however_close_its_words():
    case = Case(claim="The bridge over the river was not opened by the mayor.", evidence=[QUOTE])
    assert rule(case, lambda premise, claim: {"entailment": 0.1, "contradiction": 0.8}, "en").kind == "fails"


def test_conflicts_and_other_languages_are_left_to_the_language_model():
    assert kind("その橋は市長が開通させた。", 1, "ja") is None
    assert kind("The bridge is made of steel.", 1, is_copy=True, rival=["«It is made of wood.»"]) is None


def test_a_sentence_of_an_english_report_stays_with_the_entailment_model_however_foreign_it_looks():
    claim = "Die Brücke wurde vom Bürgermeister eröffnet und ist aus Stahl."
    assert (kind(claim, 0), kind(claim, 0, "de")) == ("fails", None)


def test_a_claim_too_long_to_read_is_not_confirmed():
    assert kind("The bridge is made of steel and " * 200, 1) == "fails"


def test_an_excerpt_finds_each_part_of_a_claim_in_a_long_text():
    filler = " ".join(f"The council met on day {day} to talk about parks." for day in range(60))
    found = excerpt("The steel bridge has a toll.", [f"{filler} The bridge is steel. {filler}", "A toll is due."])
    assert found.index("The bridge is steel.") < found.index("A toll is due.") < len(found) < 800


@pytest.mark.parametrize(("chance", "state"), [(0.99, State.SUPPORTED), (0.0001, State.DOUBTFUL)])
def test_a_short_answer_that_is_not_confirmed_says_so_everywhere(
    standins, signed_in, owner, monkeypatch, chance, state
):
    monkeypatch.setattr(ConfiguredModel, "entails", lambda self, premise, claim: {"entailment": chance})
    serve(standins, NOISE)
    short = {"reasoning": "At night the noise comes to 45 decibels.", "found": True, "answer": "45 decibels"}
    script(standins, plan=planned("How much noise does a pump make?"), answer=picking("noise"), short=short)
    query = extract(owner, questions=1, short=True, entailment=True)
    (conclusion,), is_doubtful = query.report.draft.section(SUMMARY_ID).claims, state == State.DOUBTFUL
    assert (conclusion.state, conclusion.reason == NOT_CONFIRMED) == (state, is_doubtful)
    assert not standins.model.calls_for("entailment_check")
    assert run_as_json(query)["answer_is_doubtful"] == is_doubtful
    assert ("doubtful" in write_markdown(build_report(query, query.report)).partition("##")[0]) == is_doubtful
    assert ("Check its reasoning" in signed_in.get(query.get_absolute_url()).text) == is_doubtful
