"""What a person asks for is heeded at every stage of a run, and also if it waited while the run was paused."""

import pytest

from research.drafts.draft import SUMMARY_ID, State
from research.text.quotes import source_of
from tests.method.analyst import failing
from tests.method.bench import Bench, small

NOTE = "Our own caretaker disagrees."
BEFORE_A_DRAFT = ["survey", "plan", "draft"]
BEFORE_EVIDENCE = ["question", "search", "answer", "revise", "check"]
REPORT_STAGE = ["outline", "report", "editor", "tighten", "summary", "repair"]
paused_or_not = pytest.mark.parametrize("is_paused", [False, True], ids=["running", "paused"])


def at(stage, is_paused):
    script = {
        "editor": {"orders": [{"section": 2, "order": "Cut the last."}]},
        "summary": lambda inputs: {"summary": "Start with a pilot. It probably pays."},
    }
    bench = Bench(small(questions=3, at_once=1), check=failing("probably"), **script).work(stage)
    assert stage in [job.task for job in bench.ready]
    bench.is_paused = is_paused
    return bench


def to_the_end(bench):
    if bench.is_paused:
        bench.do(bench.ready[0])  # a call that was in flight
        bench.resume()
    assert bench.work().run.outcome == "complete"
    assert bench.draft.section(SUMMARY_ID).claims
    return bench


@paused_or_not
@pytest.mark.parametrize("stage", ["revise", "check", *REPORT_STAGE])
def test_finishing_asks_nothing_more_and_reports_what_is_known(stage, is_paused):
    bench = at(stage, is_paused)
    known = list(bench.run.findings)
    bench.wish("finish")
    assert to_the_end(bench).run.findings == known
    assert known[0].facts[0].text in bench.markdown


@pytest.mark.parametrize("stage", ["question", "search", "answer"])
def test_finishing_before_any_answer_waits_for_the_questions_in_flight(stage):
    bench = at(stage, False)
    bench.wish("finish")
    assert len(to_the_end(bench).run.findings) == 1


@pytest.mark.parametrize("stage", BEFORE_A_DRAFT)
def test_finishing_before_any_question_offers_no_guess_as_a_report(stage):
    bench = at(stage, False)
    bench.wish("finish")
    assert (bench.work().run.outcome, bench.shelf.errands) == ("no_evidence", [])


@paused_or_not
@pytest.mark.parametrize("stage", [*BEFORE_A_DRAFT, *BEFORE_EVIDENCE, *REPORT_STAGE])
def test_an_instruction_reaches_the_last_writer_of_every_section(stage, is_paused):
    bench = at(stage, is_paused)
    bench.instruct("Use short sentences")
    model = to_the_end(bench).model
    assert all("Use short sentences" in p.system for p in [*model.prompts("report")[-2:], model.prompts("summary")[-1]])


@paused_or_not
@pytest.mark.parametrize("stage", [*BEFORE_EVIDENCE, *REPORT_STAGE])
def test_an_edit_is_kept_once_beside_the_evidence(stage, is_paused):
    bench = at(stage, is_paused)
    bench.retype(bench.draft.section("part1").blocks[0], lambda text: f"{NOTE} {text}")
    assert to_the_end(bench).markdown.count(NOTE) == 1
    assert any(state == State.SUPPORTED for _, state in bench.said())


@paused_or_not
@pytest.mark.parametrize("stage", REPORT_STAGE)
def test_an_edited_figure_is_checked_before_the_run_ends(stage, is_paused):
    bench = at(stage, is_paused)
    bench.retype(bench.draft.section("part1").blocks[0], lambda text: f"In 777,123 cases, {text}")
    assert [state for text, state in to_the_end(bench).said() if "777,123" in text] == [State.DOUBTFUL]


@paused_or_not
@pytest.mark.parametrize("stage", REPORT_STAGE)
def test_a_section_that_lost_its_source_is_researched_and_written_again(stage, is_paused):
    bench = at(stage, is_paused)
    source, asked = source_of(bench.draft.section("part1").claims[0].cites[0]), len(bench.run.findings)
    bench.shelf.passages = [passage for passage in bench.shelf.passages if passage.source_id != source]
    bench.exclude(source)
    claims = to_the_end(bench).draft.claims
    assert "part1" in [finding.section_id for finding in bench.run.findings[asked:]]
    assert source not in {source_of(quote) for claim in claims for quote in claim.cites}
    assert bench.said() and not any(claim.is_noise for claim in claims)
