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
