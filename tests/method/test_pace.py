import pytest

from research.method.options import DEPTHS, choose_options
from research.method.pace import expected_calls, share_done


@pytest.mark.parametrize("options", [*DEPTHS.values(), choose_options(builtin_model=True)])
def test_the_share_done_rises_with_each_call_and_ends_at_one(options):
    shares = [share_done(options, calls) for calls in range(expected_calls(options) + 1)]
    assert shares == sorted(set(shares))
    assert (shares[0], shares[-1], share_done(options, 10_000)) == (0, 1, 1)


def test_most_of_the_built_in_models_time_is_spent_once_its_questions_are_answered():
    plan, drafts, answers = 1, 4, 4
    assert share_done(choose_options(builtin_model=True), plan + drafts + answers) > 0.5
