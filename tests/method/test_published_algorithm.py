"""The loop and self-evolution, counted at the model's port."""

from collections import Counter
from itertools import pairwise

import pytest

from research.drafts.draft import State
from research.method.options import COMPONENTS, choose_options, parse_evolution
from tests.method.analyst import lines_in, usual
from tests.method.bench import ARTICLES, REQUEST, Bench, small
from tests.method.shelf import article

LONG = {name: article(name, 200) for name in ARTICLES}


def test_paper_depth_makes_the_papers_227_calls_with_the_inputs_that_it_names():
    bench = Bench(choose_options("paper", reading=900), LONG).work()
    model = bench.model
    calls = [call for call in model.calls if call.prompt.task != "check"]
    assert Counter((call.prompt.task, call.stage) for call in calls) == {
        **{(task, stage): 1 for task in ("plan", "paper_report") for stage in ("", "critique", "revision")},
        ("draft", ""): 1,
        ("paper_question", ""): 100,
        ("paper_question", "merge"): 20,
        ("answer", ""): 60,
        ("answer", "merge"): 20,
        ("paper_revise", ""): 20,
    }
    assert len(calls) == 227
    assert all(REQUEST in call.prompt.system for call in calls)

    plan, findings = bench.run.plan, bench.run.findings
    question, revision = model.prompts("paper_question")[10].user, model.prompts("paper_revise")[2].user
    draft = bench.revisions("revise")[1].draft  # as the first two answers left it
    assert all(item.goal in question for item in plan)
    assert all(claim.text in question and claim.text in revision for claim in draft.claims)
    assert all(finding.question in question and finding.answer in question for finding in findings[:2])
    assert all(f.question in revision and f.facts[0].text in revision for f in findings[:3])
    report = model.prompts("paper_report")[0].user
    assert all(item.title in report and item.goal in report for item in plan)
    assert all(finding.facts[-1].text in report for finding in findings)


@pytest.mark.parametrize(("depth", "task", "variants"), [("standard", "question", 2), ("paper", "paper_question", 5)])
def test_variants_differ_in_sampling_and_angle_and_read_different_passages(depth, task, variants):
    model = Bench(choose_options(depth, questions=1), LONG).work("check").model
    questions = model.prompts(task)
    assert len({(p.temperature, p.top_k) for p in questions}) == len({p.user for p in questions}) == variants
    read = [line for inputs in model.inputs("answer") for line in lines_in(inputs)]
    assert len(model.inputs("answer")) > 1 and len(read) == len(set(read))
    assert sum(len(text) for _, text in read) / 4 >= 4000


@pytest.mark.parametrize(
    ("depth", "tasks", "merged_by_the_model"),
    [
        ("quick", COMPONENTS, ("plan", "report")),
        ("paper", ("plan", "paper_question", "answer", "paper_report"), COMPONENTS),
    ],
)
def test_all_four_components_go_through_variants_critique_revision_and_merge(depth, tasks, merged_by_the_model):
    model = Bench(small(depth, questions=1, reading=900, **dict.fromkeys(COMPONENTS, (2, 1)))).work().model
    for component, task in zip(COMPONENTS, tasks, strict=True):
        made = [len(model.prompts(task, stage)) for stage in ("", "critique", "revision", "merge")]
        assert made == [2, 2, 2, component in merged_by_the_model]
        critiques = (call.reply for call in model.calls if (call.prompt.task, call.stage) == (task, "critique"))
        assert next(critiques)["critique"] in model.prompts(task, "revision")[0].user
        assert all(len(inputs["attempts"]) == 2 for inputs in model.inputs(task, "merge"))


@pytest.mark.parametrize("task", ["plan", "question", "answer", "report"])
def test_one_failed_variant_does_not_fail_its_step(task):
    bench = Bench(small(questions=1, reading=900, **{task: (2, 0)}))
    bench.do(next(job for job in bench.work(task).ready if job.task == task), error="No reply.")
    assert bench.work().run.outcome == "complete"
    assert (bench.run.progress.troubles, bool(bench.run.findings[0].facts)) == ([], True)


def test_an_answer_revises_only_its_own_section():
    bench = Bench(small(questions=3)).work()
    steps = [(a, b, cause) for (a, _), (b, cause) in pairwise(bench.history) if cause.kind == "revise"]
    assert len(steps) >= 2
    for before, after, cause in steps:
        changed = {new.id for old, new in zip(before.sections, after.sections, strict=True) if old != new}
        assert changed == {bench.run.findings[number - 1].section_id for number in cause.findings}


def test_questions_aim_at_unverified_sentences():
    bench = Bench(small(questions=1)).work()
    first = bench.revisions("draft")[0].draft
    assert {claim.state for claim in first.claims} == {State.UNVERIFIED}
    assert first.sections[0].claims[0].text in bench.model.prompts("question")[0].user


def test_the_loop_ends_when_the_plan_is_covered_but_not_before_every_section_has_evidence():
    bench = Bench(small(questions=20, at_once=1), question=lambda inputs: usual("question", inputs) | {"covered": True})
    bench.work()
    assert (bench.run.progress.ending, [f.section_id for f in bench.run.findings]) == ("covered", ["part1", "part2"])


def test_the_loop_ends_when_questions_bring_nothing_new():
    bench = Bench(small(questions=20, at_once=1))
    bench.model.script["answer"] = lambda inputs: {"facts": []} if len(bench.run.findings) >= 5 else None
    run = bench.work().run
    assert (run.outcome, run.progress.ending, len(run.findings)) == ("complete", "nothing_new", 8)
    assert run.findings[-1].question in bench.model.inputs("summary")[0]["unsettled"]


def test_the_first_draft_is_never_offered_as_the_report():
    bench = Bench(small(questions=6), {}).work()
    assert (bench.run.outcome, bench.revisions("report")) == ("no_evidence", [])


def test_a_short_answer_asks_one_question_at_a_time_and_sees_the_last_answer():
    bench = Bench(small("standard", short=True)).work()
    assert (bench.run.outcome, bench.report.answer) == ("complete", "Norway")
    assert bench.run.findings[0].answer in bench.model.prompts("question")[-1].user
    assert [len(bench.model.prompts("short", stage)) for stage in ("", "merge")] == [5, 1]


def test_length_audience_and_language_reach_the_writer():
    prompt = Bench(small(words=1500, audience="the city council", language="de")).work().model.prompts("report")[0]
    assert "German" in prompt.system and "the city council" in prompt.system
    assert prompt.inputs["words"] == 750 and "750" in prompt.user


def test_the_built_in_model_defaults_to_a_small_quick_run():
    options = choose_options(builtin_model=True)
    assert options.depth == "quick" and options.questions < choose_options("quick").questions
    assert choose_options(builtin_model=True, questions=9).questions == 9


@pytest.mark.parametrize("typed", ["answer", "answer=3", "answers=3/1", "answer=0/1", "answer=3/-1", "plan=99/0"])
def test_a_bad_evolution_setting_shows_the_right_form(typed):
    with pytest.raises(ValueError, match="answer=3/1"):
        parse_evolution(typed)
