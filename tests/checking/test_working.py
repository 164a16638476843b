"""A judge shows its arithmetic, and code redoes it."""

import pytest

from research.checking.figures import results_of, veto

EVIDENCE = [
    "(In thousands)",
    "Profit before tax 361,376",
    "Other expense (51,300)",
    "Deposits 320,801",
    "Sales 4,147,065",
]


@pytest.mark.parametrize(
    ("sentence", "working"),
    [
        ("Operating profit was $412.7 million.", "(361,376 + 51,300) / 1000"),
        ("営業利益は412.7百万ドルだった。", "(361376 + 51300) / 1000 = 412.7"),
        ("Operating profit was ₹412.7 million.", "(₹361,376 + ₹51,300) / 1000"),
        ("Deposits: 321", "320801 ÷ 1000"),
        ("The margin was 10.0%.", "(361376 + 51300) / 4147065"),
    ],
)
def test_a_figure_that_the_sum_gives_passes(sentence, working):
    assert not veto(sentence, [*EVIDENCE, *results_of([working], EVIDENCE)])


@pytest.mark.parametrize(
    "working",
    [
        "(361376 + 51300) / 1000 = 498.2",
        "361376 + 136824",
        "498.2",
        "2 * 3",
        "361376 / 0",
        "361376 ** 361376",
        "f(361376)",
    ],
)
def test_a_wrong_sum_an_invented_term_or_no_sum_at_all_proves_nothing(working):
    assert veto("Operating profit was $498.2 million.", [*EVIDENCE, *results_of([working], EVIDENCE)])


CASH = [
    "Cash flow was $2,615 million, and investment $1,604 million.",
    "Factoring rose from $0.2 billion to $0.5 billion.",
]


@pytest.mark.parametrize(
    "workings",
    [
        ["2615 - 1604", "0.5 - 0.2", "1011 - 300"],
        ["2615 - 1604 - (500 - 200)"],
        ["(2615 - 1604) / 1000 - (0.5 - 0.2)"],
    ],
)
def test_a_sum_may_use_an_earlier_result_and_bring_its_terms_to_one_scale(workings):
    evidence = [*CASH, *results_of(workings, CASH)]
    assert not veto("That leaves about $0.7bn.", evidence)
    assert veto("That leaves about $0.9bn.", evidence)


def test_a_void_sum_gives_no_term_to_the_next():
    assert results_of(["2615 - 1480", "1135 - 200"], CASH) == []
