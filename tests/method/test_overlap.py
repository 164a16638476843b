"""Work that need not wait does not."""

import pytest

from research.method.citing import Ledger
from tests.method.analyst import look, usual
from tests.method.bench import Bench, small


def reading_on(inputs):
    further = [look("search", "trials")] if inputs["may_look"] else []
    return usual("answer", inputs) | {"leads": ["The later trial"], "lookups": further}


def is_further(job):
    return job.key.endswith("search2")


def with_late_answers(**script):
    """Each section has been revised once, and what answers it since is not in its draft."""
    bench = Bench(small(questions=4, at_once=2), **script)
    bench.work(holding=lambda job: job.task == "answer" and len(bench.run.findings) >= 2)
    assert len(bench.revisions("revise")) == 2
    return bench


def test_a_section_gets_its_final_wording_while_another_is_still_revised():
    bench = Bench()
    bench.run.tokens_left = 25_000  # too few for an outline, which would be for both sections to wait for
    slow = next(job for job in bench.work("revise").ready if job.task == "revise")
    bench.work(holding=lambda job: job == slow)
    assert (bench.model.tasks.count("report"), bench.model.tasks.count("summary")) == (1, 0)
    assert (bench.work().run.outcome, bench.model.tasks.count("report")) == ("complete", 2)


def test_the_outline_is_written_while_the_last_answers_are_worked_in():
    bench = Bench().work(holding=lambda job: job.task == "revise")
    assert (bench.model.tasks.count("outline"), bench.model.tasks.count("report")) == (1, 0)
    assert bench.work().run.outcome == "complete"


def test_revisions_hold_up_no_question():
    bench = Bench(small(questions=6, at_once=2)).work(holding=lambda job: job.task == "revise")
    assert (len(bench.run.findings), bench.revisions("revise")) == (6, [])


def test_sections_are_drafted_and_written_side_by_side():
    bench = Bench()
    for task in ("draft", "report"):
        assert [job.task for job in bench.work(task).ready] == [task, task]


def test_each_sections_first_question_is_researched_while_the_draft_is_written():
    bench = Bench(small(questions=4, at_once=3)).work(holding=lambda job: job.task == "draft")
    assert ([finding.section_id for finding in bench.run.findings], bench.history) == (["part1", "part2"], [])
    assert bench.work().run.outcome == "complete"
    assert [bool(inputs["draft"]) for inputs in bench.model.inputs("question")] == [False, False, True, True]
    assert {1, 2} <= {number for revision in bench.revisions("revise") for number in revision.findings}


@pytest.mark.parametrize("options", [small(questions=3), small(questions=4, at_once=1)])
def test_questions_wait_for_a_draft_that_could_otherwise_steer_too_few(options):
    assert "question" not in Bench(options).work(holding=lambda job: job.task == "draft").model.tasks


def test_the_next_question_follows_a_lead_while_its_finder_reads_on():
    bench = Bench(small(questions=6, at_once=2), answer=reading_on).work(holding=is_further)
    first, *_ = bench.model.inputs("question")[-1]["history"]
    assert (len(bench.run.progress.inquiries), bench.run.findings) == (3, [])
    assert first["leads"] == ["The later trial"]
    assert first["answer"].startswith(bench.run.progress.inquiries[0].so_far[:20]) and len(first["answer"]) > 40
    assert (bench.work().run.outcome, len(bench.run.findings)) == ("complete", 6)


def test_one_question_at_a_time_waits_for_the_whole_answer():
    bench = Bench(small(questions=3, at_once=1), answer=reading_on).work(holding=is_further)
    assert bench.model.tasks.count("question") == 1


def test_the_last_answers_go_straight_into_the_final_text():
    bench = with_late_answers().work(holding=lambda job: job.task == "revise")
    shown = {fact["text"] for inputs in bench.model.inputs("report") for fact in inputs["facts"]}
    assert (bench.run.outcome, bench.model.tasks.count("revise")) == ("complete", 2)
    assert bench.run.findings[-1].facts and shown == {fact.text for fact in bench.run.facts}
    assert sorted(number for revision in bench.revisions("polish") for number in revision.findings) == [3, 4]


def test_the_last_answers_are_worked_into_a_section_whose_final_text_cannot_be_written():
    bench = with_late_answers()
    for _ in range(2):
        bench.work("report", holding=lambda job: job.task == "revise")
        bench.do(next(job for job in bench.ready if job.task == "report"), error="No usable reply.")
    assert bench.work().run.outcome == "complete"
    assert sorted(number for revision in bench.revisions("revise") for number in revision.findings) == [1, 2, 3, 4]


def test_the_editor_reads_the_final_text_while_it_is_checked():
    early = Bench().work("report").work(holding=lambda job: job.task == "check")
    late = Bench().work(holding=lambda job: job.task == "editor")
    (inputs,) = early.model.inputs("editor")
    assert (early.revisions("polish"), early.model.tasks.count("tighten")) == ([], 0)
    assert [section["text"] for section in inputs["sections"]] == [
        Ledger(late.run).marked(section)["text"] for section in late.draft.sections
    ]
    assert early.work().run.outcome == "complete"
