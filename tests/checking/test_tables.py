import random
from itertools import permutations

import pytest

from research.checking.figures import results_of, veto, veto_derived

REVENUE = ["Revenue $ 6,401,705 $ 5,154,230 $ 4,295,811", "Selected data (dollars in thousands)", "2017 2016 2015"]
ACCOUNTS = [
    "(Millions, except per share amounts)",
    "Years ended December 31, 2022 2021 2020",
    "Net sales $ 24,318 $ 25,467 $ 22,093",
    "Cost of sales 13,232 12,795 11,605 Gain on disposals (1,724) (312) (389) Impairment 271 145 366",
    "Operating income 4,539 5,369 5,161",
    "Cash from operations 3,891 5,454 6,113",
    "Purchases of equipment (1,249) (1,103) (1,001)",
    "Total debt $ 11,939 $ 12,363 $ 13,795",
]


@pytest.mark.parametrize(
    "sentence",
    [
        "Revenue was $6.4 billion in FY17.",
        "Revenue was $6,402 million.",
        "2017年度の売上高は64.0億ドルだった。",
        "売上高は64億200万ドルだった。",
        "売上高は64億100万ドルだった。",
        "売上高は6,401.7百万ドルだった。",
        "| Revenue | 4,295.8 | 5,154.2 | 6,401.7 |",
        "| 売上高 | 43.0 | 51.5 | 64.0 |",
    ],
)
def test_a_scale_in_another_string_applies_and_may_be_rounded(sentence):
    assert (veto(sentence, REVENUE), veto_derived(sentence, REVENUE)) == ("", "")


@pytest.mark.parametrize(
    "sentence",
    ["It was $6.5 billion.", "売上高は64億500万ドル。", "| Revenue | 6,410.7 |", "It was $6.4tn."],
)
def test_a_wrong_rounding_or_scale_is_vetoed(sentence):
    assert veto(sentence, REVENUE)


@pytest.mark.parametrize("heading", ["(in millions of dollars)", "(Millions)", "Sales ($m)", "（単位：百万ドル）"])
def test_a_heading_gives_its_scale_in_many_ways(heading):
    assert veto("Sales were $4.2 billion.", ["Sales were 4,213", heading]) == ""
    assert veto("Sales were $4.2 billion.", ["Sales were 4,213"])


def test_a_row_quoted_without_its_heading_may_have_any_usual_scale():
    assert veto("The charge was $145 million.", ["Impairment 271 145 366"]) == ""
    assert veto("The charge was $154 million.", ["Impairment 271 145 366"])


def test_a_fiscal_year_is_the_same_in_every_spelling():
    spellings = [
        "It rose in FY2017.",
        "It rose in fiscal 2017.",
        "It rose in FY17.",
        "2017年度に増えた。",
        "17年度に増えた。",
    ]
    assert [pair for pair in permutations(spellings, 2) if veto(pair[0], pair[1:])] == []


def test_a_headers_day_goes_with_each_of_its_years():
    assert veto("Debt was $12.4 billion on December 31, 2021.", ACCOUNTS) == ""
    assert veto("Debt was $12.4 billion on December 31, 2019.", ACCOUNTS)


@pytest.mark.parametrize(
    "sentence",
    [
        "Sales fell 4.5%, or $1.15 billion.",
        "The operating margin was 18.7%.",
        "Free cash flow was $2,642 million.",
    ],
)
def test_what_takes_one_step_from_many_rows_passes(sentence):
    assert veto_derived(sentence, ACCOUNTS) == ""


@pytest.mark.parametrize(
    ("sentence", "working"),
    [
        ("The margin fell 2.4 points.", ["5369 / 25467 - 4539 / 24318"]),
        ("The margin fell 242 basis points.", ["5369 / 25467 - 4539 / 24318"]),
        ("Free cash flow was 10.9% of sales.", ["(3891 - 1249) / 24318"]),
        ("Income was $3,086 million, a margin of 12.7%.", ["4539 - 1724 + 271", "(4539 - 1724 + 271) / 24318"]),
        ("Debt is 3.1x operating cash flow and 4.5 times free cash flow.", ["11939 / 3891", "11939 / (3891 - 1249)"]),
        ("| Acme | −4.5% | 18.7% | 2,642 | 11.9 |", ["24318 / 25467 - 1", "4539 / 24318", "3891 - 1249"]),
        ("フリーキャッシュフローは26億4,200万ドルだった。", ["3891 - 1249"]),
    ],
)
def test_what_takes_more_passes_with_the_judges_arithmetic(sentence, working):
    assert veto(sentence, [*ACCOUNTS, *results_of(working, ACCOUNTS)]) == ""


def test_an_arbitrary_amount_seldom_follows_from_a_table():
    rng = random.Random(1)
    passed = [not veto_derived(f"The rest is ${rng.randint(1000, 30000):,} million.", ACCOUNTS) for _ in range(40)]
    assert sum(passed) <= 8


def test_on_a_large_table_a_percentage_does_not_pass_by_chance():
    rng = random.Random(1)
    table = [
        " ".join(f"Branch {name} {rng.randint(3000, 9000)} {rng.randint(3000, 9000)}" for name in "ABCDEFGHIJKLMN")
    ]
    wrong = [f"Sales grew {rng.uniform(3, 60):.{rng.randint(0, 1)}f}%." for _ in range(30)]
    assert sum(not veto_derived(sentence, table) for sentence in wrong) <= 3
    table += ["Branch Oslo 4000 5000"]
    assert veto_derived("Sales in Oslo grew 25%.", table) == ""


IN_THOUSANDS = ["(In thousands of dollars) Revenue | 4,795,511 | 5,854,430"]


@pytest.mark.parametrize(
    "row",
    [
        "| 売上高（百万ドル） | {} | 5,854 |",
        "| 売上高（連結、百万ドル） | {} | 5,854 |",
        "| 売上高（単位：百万米ドル） | {} | 5,854 |",
        "| 收入（百万美元） | {} | 5,854 |",
    ],
)
def test_the_unit_in_a_rows_label_is_no_figure(row):
    assert veto(row.format("4,796"), IN_THOUSANDS) == ""
    assert veto(row.format("4,976"), IN_THOUSANDS)


def test_a_round_sum_in_brackets_is_a_figure_unless_it_heads_a_row():
    assert veto("| 売上高（10億ドル） | 4.8 | 5.9 |", IN_THOUSANDS) == ""
    assert veto("売上高（10億ドル）は横ばいだった。", IN_THOUSANDS)


def test_brackets_after_a_figure_in_the_same_cell_are_no_minus_sign():
    evidence = ["Operating margin; 2022: 19.1%; 2021: 20.8%"]
    assert veto("| Operating margin (2021) | 19.1% (20.8%) |", evidence) == ""
    assert veto("| Operating margin | 19.1% | (20.8%) |", evidence)


@pytest.mark.parametrize("currency", ["", "$", "₹", "US$", "CHF "])
def test_a_dash_in_a_table_is_nil(currency):
    assert veto("| Dividends | 0 | 1,158 |", [f"Dividends; 2022: {currency}—; 2020: 1,158"]) == ""
    assert veto("| Dividends | 0 | 1,158 |", ["Dividends; 2022: 980; 2020: 1,158"])


@pytest.mark.parametrize("sentence", ["Costs were {} to 1,683.2 million.", "費用は{}から1,683.2百万ドルへ増えた。"])
def test_both_ends_of_a_range_take_its_scale_when_thousands_are_grouped(sentence):
    evidence = ["(In thousands) Costs; 2015: 1,683,242; 2013: 1,620,454"]
    assert veto(sentence.format("1,620.5"), evidence) == ""
    assert veto(sentence.format("1,260.5"), evidence)
