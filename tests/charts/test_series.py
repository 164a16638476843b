import random
from decimal import Decimal

import pytest

from research.charts import charts_of
from research.drafts.draft import State
from tests.exports.reports import block, said


def table(header, *rows):
    return block("table", header, *(said(row, "sales") if isinstance(row, str) else row for row in rows))


def column(header, *figures, language="en"):
    return charts_of(table(f"Firm | {header}", *(f"Firm {n} | {text}" for n, text in enumerate(figures))), language)


def values(chart):
    return [None if bar.value is None else float(bar.value) for bar in chart.bars]


@pytest.mark.parametrize(
    ("header", "written", "language", "expected"),
    [
        ("Revenue ($m)", ["34,229", "66,608", "1,200.5"], "en", [34229, 66608, 1200.5]),
        ("Umsatz (Mio. €)", ["1.234", "987", "2.000,5"], "de", [1234, 987, 2000.5]),
        ("Ventes", ["1 234,5 €", "987 €", "12,25 €"], "fr", [1234.5, 987, 12.25]),
        ("Margin", ["12.5%", "−3.1%", "+4%"], "en", [12.5, -3.1, 4]),
        ("Profit ($m)", ["(4,935)", "5,777", "-12"], "en", [-4935, 5777, -12]),
        ("Profit", ["−$5.5", "$(2)", "**$3**"], "en", [-5.5, -2, 3]),
        ("Debt", ["$950 million", "$1.2 billion", "$4 billion"], "en", [950e6, 1.2e9, 4e9]),
        ("売上高", ["47億9,551万ドル", "58億5,443万ドル", "73億ドル"], "ja", [479551e4, 585443e4, 73e8]),
        ("Weight", ["0.125 kg", "1.500 kg", "2 kg"], "en", [0.125, 1.5, 2]),
        ("Cost (€)", ["10", "n/a", "30", "20"], "", [10, None, 30, 20]),
    ],
)
def test_figures_are_charted_as_people_write_them(header, written, language, expected):
    (chart,) = column(header, *written, language=language)
    assert values(chart) == expected
    assert (chart.title, chart.cites) == (header, ("sales",))


@pytest.mark.parametrize(
    ("header", "written"),
    [
        ("Price", ["$10", "€12", "$14"]),
        ("Length", ["5 m", "3 km", "7 m"]),
        ("Debt", ["$950 million", "$1.2", "$4 billion"]),
        ("PEP", ["484", "526", "695"]),
        ("Rule (name)", ["COVID-19", "ISO 9001", "PEP 8"]),
        ("Python (minimum)", ["3.8", "3.9", "3.10"]),
        ("Founded (year)", ["1902", "1916", "1999"]),
        ("Rank", ["1st", "2nd", "3rd"]),
        ("Rank", ["4th", "5th", "6th"]),
        ("Range ($)", ["10–12", "14–16", "20–22"]),
        ("Cost ($)", ["10", "12"]),
        ("Cost ($)", ["0", "0", "0"]),
        ("Cost ($)", ["10", "12", "14 before tax"]),
    ],
)
def test_what_is_not_one_measure_gets_no_chart(header, written):
    assert column(header, *written) == ()


def test_periods_in_the_header_make_each_row_a_series():
    charts = charts_of(
        table(
            "($m) | FY2015 | FY2016 | FY2017 | Change since 2015",
            "Revenue | 4,796 | 5,854 | 7,302 | 52%",
            "EPS ($) | 1.24 | 2.32 | 3.38 | 173%",
            "Staff (people) | 13,893 | 15,706 | 17,973 | 29%",
        )
    )
    assert [chart.in_words for chart in charts] == [
        "Revenue ($m): FY2015 4,796; FY2016 5,854; FY2017 7,302",
        "EPS ($): FY2015 1.24; FY2016 2.32; FY2017 3.38",
    ]


def test_rows_in_different_units_never_share_an_axis():
    rows = ["Revenue ($m) | 10 | 20 | 30", "Margin (%) | 5 | 6 | 7", "Staff (people) | 100 | 200 | 300"]
    charts = charts_of(table("Measure | Acme (US) | Bolt (US) | Cog (US)", *rows))
    assert [(chart.title, values(chart)) for chart in charts] == [
        ("Revenue ($m)", [10, 20, 30]),
        ("Margin (%)", [5, 6, 7]),
    ]


@pytest.mark.parametrize("state", [State.DOUBTFUL, State.UNCHECKED, State.UNVERIFIED])
def test_a_figure_that_has_not_passed_the_check_is_not_drawn(state):
    assert charts_of(table("Firm | Cost ($)", "A | 1", "B | 2", said("C | 3", "sales", state=state))) == ()


def test_bars_start_at_zero_and_keep_their_proportions():
    chance = random.Random(1)
    for _ in range(100):
        numbers = chance.sample(range(-5000, 900_000, 7), chance.randint(3, 12))
        (chart,) = column("Profit ($)", *(f"({-n:,})" if n < 0 else f"{n:,}" for n in numbers))
        assert [bar.value for bar in chart.bars] == list(map(Decimal, numbers))
        span = max(0, *numbers) - min(0, *numbers)
        for number, (start, length) in zip(numbers, chart.extents, strict=True):
            assert length == pytest.approx(abs(number) / span)
            assert 0 <= start <= start + length <= 1 + 1e-9
