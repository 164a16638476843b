"""The ablation's arms, counted at the stand-in model."""

from collections import Counter

import pytest

from research.method.arms import arm_options
from research.method.options import choose_options
from research.reports.citations import run_as_json
from tests.driving import research

pytestmark = pytest.mark.usefixtures("db")

_ROUND = {"question": 2, "answer": 2}
_EVOLVED = {"plan": 3, "question": 12, "answer": 8}


def run_arm(arm, standins, **overrides):
    query = research(options=arm_options(arm, choose_options("paper", questions=2, words=500, **overrides)))
    tasks = Counter(call.request.task for call in standins.model.calls)
    return run_as_json(query), {task: count for task, count in tasks.items() if task not in ("check", "conflict")}


@pytest.mark.parametrize(
    ("arm", "searches", "calls"),
    [
        ("model", 0, {"report": 1}),
        ("search", 1, {"answer": 1, "report": 1}),
        ("backbone", 2, {"plan": 1, **_ROUND, "report": 1}),
        ("evolution", 2, {**_EVOLVED, "report": 3}),
        ("full", 2, {**_EVOLVED, "draft": 1, "revise": 2, "report": 3}),
    ],
)
def test_each_arm_adds_one_part_of_the_method(standins, arm, searches, calls):
    run, made = run_arm(arm, standins)
    assert made == calls
    assert (run["status"], run["usage"]["searches"]) == ("complete", searches)
    assert run["sentences"]
    assert any(sentence["citations"] for sentence in run["sentences"]) == bool(searches)


def test_one_search_asks_the_request_itself(standins):
    run, _ = run_arm("search", standins)
    assert [pair["question"] for pair in run["qa_pairs"]] == [run["question"]]


@pytest.mark.parametrize("arm", ["model", "search", "backbone"])
def test_a_lower_arm_gives_a_short_answer(standins, arm):
    run, made = run_arm(arm, standins, short=True)
    assert f"**{run['answer']}**" in run["report"]
    assert run["answer"] not in ("", None)
    assert made["short"] == 1


def test_without_a_draft_the_questions_see_the_plan_and_earlier_answers(standins):
    run, _ = run_arm("backbone", standins)
    second = standins.model.calls_for("question")[1].request.user
    assert "The plan:" in second
    assert run["qa_pairs"][0]["answer"] in second
    assert "The draft" not in second
