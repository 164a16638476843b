"""The ablation's arms are the published method, each with one part more."""

from collections import Counter

import pytest

from research.method.arms import arm_options
from tests.method.bench import REQUEST, Bench, small

_ROUND = {"paper_question": 2, "answer": 2}
_EVOLVED = {"plan": 3, "paper_question": 12, "answer": 8}


def run_arm(arm, depth="paper", **overrides):
    return Bench(arm_options(arm, small(depth, reading=900, **overrides))).work()


def calls_of(bench):
    return Counter(task for task in bench.model.tasks if task != "check")


@pytest.mark.parametrize(
    ("arm", "searches", "calls"),
    [
        ("model", 0, {"paper_report": 1}),
        ("search", 1, {"answer": 1, "paper_report": 1}),
        ("backbone", 2, {"plan": 1, **_ROUND, "paper_report": 1}),
        ("evolution", 2, {**_EVOLVED, "paper_report": 3}),
        ("full", 2, {**_EVOLVED, "draft": 1, "paper_revise": 2, "paper_report": 3}),
    ],
)
def test_each_arm_adds_one_part_of_the_method(arm, searches, calls):
    bench = run_arm(arm)
    assert calls_of(bench) == calls
    assert (bench.run.outcome, len(bench.shelf.errands)) == ("complete", searches)
    assert bench.draft.claims
    assert any(claim.cites for claim in bench.draft.claims) == bool(searches)


@pytest.mark.parametrize("arm", ["search", "backbone", "evolution"])
def test_a_lower_arm_is_the_published_method_at_any_depth(arm):
    assert set(calls_of(run_arm(arm, "standard"))) <= {"plan", "paper_question", "answer", "paper_report"}


def test_one_search_asks_the_request_itself():
    assert [finding.question for finding in run_arm("search").run.findings] == [REQUEST]


@pytest.mark.parametrize("arm", ["model", "search", "backbone"])
def test_a_lower_arm_gives_a_short_answer(arm):
    bench = run_arm(arm, short=True)
    assert "**Norway**" in bench.markdown
    assert calls_of(bench)["short"] == 1


def test_without_a_draft_the_questions_see_the_plan_and_earlier_answers():
    bench = run_arm("backbone")
    second = bench.model.prompts("paper_question")[1]
    assert all(item.goal in second.user for item in bench.run.plan)
    assert bench.run.findings[0].answer in second.user
    assert second.inputs["draft"] == ""
