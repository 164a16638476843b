"""A small model's plan: the example that it is shown, and the subject that its sections are searched by."""

from unittest.mock import patch

import pytest
from research.method.kinds import kind_of

from research.method.state import PlanItem
from research.tools import gathering
from tests.driving import research


@pytest.mark.parametrize(
    ("request_", "kind"),
    [
        ("Should we buy heat pumps?", "decision"),
        ("We own ten houses. Is a heat pump worth its price?", "decision"),
        ("Should we take gas vs. heat pumps?", "decision"),
        (" how can a landlord fit a heat pump?", "how-to"),
        ("How should we size a heat pump?", "how-to"),
        ("How does a heat pump differ from a boiler?", "comparison"),
        ("How does a heat pump work?", ""),
        ("Why did sales fall?", ""),
        ("ヒートポンプを導入すべきか？", ""),
    ],
)
def test_a_requests_wording_tells_its_kind(request_, kind):
    assert kind_of(request_) == kind


@pytest.mark.usefixtures("db")
@pytest.mark.parametrize(
    ("question", "is_shown"), [("Should we buy heat pumps?", True), ("How can we fit heat pumps?", False)]
)
def test_only_a_decision_is_planned_by_cost_and_status(standins, question, is_shown):
    research(question=question, questions=1, close_wording=True)
    (call,) = standins.model.calls_for("plan")
    assert ("official status" in call.request.user) == is_shown


@pytest.mark.parametrize(
    ("subject", "goal", "own"),
    [
        ("heat pumps and gas boilers", "What is a gas boiler?", "gas boilers"),
        ("heat pumps vs. gas boilers", "How do heat pumps and gas boilers differ?", "heat pumps vs. gas boilers"),
        ("heat pumps and gas boilers", "What do they cost?", "heat pumps and gas boilers"),
        ("heat pumps", "What do pumps cost?", "heat pumps"),
    ],
)
def test_a_section_on_one_of_two_things_is_searched_by_that_one(subject, goal, own):
    assert PlanItem(id="part1", title="", goal=goal, words=100, subject=subject).own_subject == own


@pytest.mark.usefixtures("db")
def test_a_subject_of_one_word_gives_way_to_the_request(standins):
    plan = {"subject": "heating", "sections": [{"title": "Costs", "goal": "What does it cost?"}]}
    standins.model.script = lambda request: plan if request.task == "plan" else None
    query = research(question="Should we swap gas boilers for heat pumps?", questions=1, close_wording=True)
    assert "gas boilers for heat pumps" in query.qa_pairs.get().finding.search


@pytest.mark.usefixtures("db")
@pytest.mark.parametrize(
    ("question", "close", "is_kept"),
    [
        ("How can we fit heat pumps?", True, True),
        ("How can we fit heat pumps?", False, False),
        ("Should we buy heat pumps?", True, False),
        ("Explain heat pumps. " + "Cover many more things. " * 6, True, False),
    ],
)
def test_a_small_models_search_keeps_to_a_narrow_request(standins, question, close, is_kept):
    plan = {"subject": "heat pumps", "sections": [{"title": "Limits", "goal": "What are the limits?"}]}
    standins.model.script = lambda request: plan if request.task == "plan" else None
    with patch("research.tools.gathering.gather", wraps=gathering.gather) as gather:
        research(question=question, questions=1, close_wording=close)
    assert bool(gather.call_args.kwargs["within"]) == is_kept
