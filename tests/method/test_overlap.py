"""Work that need not wait does not."""

from tests.method.bench import Bench, small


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
