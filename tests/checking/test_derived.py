import random

import pytest

from research.checking.figures import veto_derived

SALES = ["Sales were $120 million in 2019.", "Sales were $180 million in 2023."]


@pytest.mark.parametrize(
    ("template", "right", "wrong", "premises"),
    [
        ("Together that is ${} million.", "300", "310", SALES),
        ("Sales rose by ${} million.", "60", "70", SALES),
        ("Sales rose {}%.", "50", "55", SALES),
        ("Sales grew {} times.", "1.5", "1.7", SALES),
        ("Sales averaged ${} million.", "150", "155", SALES),
        ("Sales grew {}% a year.", "10.7", "10.9", SALES),
        ("That took {} years.", "4", "6", SALES),
        ("Sales peaked in {}.", "2023", "2024", SALES),
        ("売上は{}万ドル増えた。", "6000", "7000", SALES),
        ("So {}% failed.", "12.5", "14", ["There were 240 tests.", "Of these, 30 tests failed."]),
        ("The bill is ${}.", "600", "650", ["A seat costs $15.", "The team needs 40 seats."]),
        ("That is ${} per seat.", "15", "16", ["The bill is $600.", "The team has 40 seats."]),
        ("The gap is {} percentage points.", "7", "9", ["One has 12%.", "The other has 19%."]),
        ("So {} people agreed.", "300", "320", ["They asked 1,200 people.", "Of them 25% agreed."]),
        ("There are {} sites.", "71", "72", ["One has 14 sites.", "One has 22 sites.", "One has 35 sites."]),
    ],
)
def test_derived_figures_are_recomputed(template, right, wrong, premises):
    assert veto_derived(template.format(right), premises) == ""
    assert wrong in veto_derived(template.format(wrong), premises)


def test_unlike_units_do_not_add_up():
    assert veto_derived("That makes $55.", ["A seat costs $15.", "Prices rose 40%."])


def test_an_arbitrary_figure_seldom_passes():
    rng, passed, trials = random.Random(1), 0, 500
    for _ in range(trials):
        premises = [
            f"Sales were ${rng.randint(20, 900)} million in 2019 and ${rng.randint(20, 900)} million in 2023.",
            f"The firm has {rng.randint(20, 900)} shops and a margin of {rng.randint(2, 60)}%.",
        ]
        figure = rng.choice([f"{rng.randint(1, 99)}%", f"${rng.randint(20, 900)} million"])
        passed += not veto_derived(f"So the change is {figure}.", premises)
    print(f"{passed} of {trials} arbitrary figures passed")
    assert passed / trials < 0.05
