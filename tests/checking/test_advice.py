import pytest

from research.drafts.draft import State
from tests.method.analyst import judge
from tests.method.bench import one_section

PRICE = "A heat pump costs $9,000 and saves 30% of a bill."


def state_of(advice):
    check = judge(lambda case: "advice" if case["claim"].startswith("Buy") else None)
    bench = one_section(PRICE, f"{PRICE} [F1] {advice}", check=check, repair={"repairs": []})
    return next((state for text, state in bench.said() if text.startswith("Buy")), State.UNVERIFIED)


@pytest.mark.parametrize(
    "advice",
    ["Buy one, since it saves 30%.", "Buy 5 for a trial in 10% of homes.", "Buy one, which should last 15 years."],
)
def test_advice_may_repeat_the_reports_figures_and_propose_its_own(advice):
    assert state_of(advice) == State.ADVICE


@pytest.mark.parametrize(
    "advice", ["Buy one, since it saves 47%.", "Buy one despite its €9,000 price.", "Buy one for $4,100. [F1]"]
)
def test_advice_cannot_carry_a_figure_that_nothing_gives(advice):
    assert state_of(advice) in (State.DOUBTFUL, State.UNVERIFIED)
