import random

import pytest

from research.checking.figures import veto, veto_derived
from research.drafts.reply import one_line, read_markdown
from research.text.messages import code_of

MILLIONS = "(in millions of dollars, except per share amounts)"
TRUE = [
    ("The spread widened by 0.4 percentage points.", "The spread widened by 40 bps."),
    ("The spread widened by 150 basis points.", "The spread widened by 1.5 percentage points."),
    ("The bank cut by 0.25 points.", "The bank cut by 25 basis points."),
    ("The bank cut by 50 basis points.", "The bank cut by half a percentage point."),
    ("The bank cut by 25bp.", "The bank made a quarter-point cut."),
    ("It pays 62 cents a share.", "It pays $0.62 per share."),
    ("It pays £0.31 a share.", "It pays 31p per share."),
    ("It pays $0.62 a share.", "Year: 2023; Dividend (cents): 62"),
    ("Exports were 7.8 billion rupees.", "Year: 2023; Exports (₹ crore): 780"),
    ("Exports were Rs 35 lakh.", "(Rs. in lakhs)", "Item: Exports; 2023: 35"),
    ("Wages were £8.1 million.", "£'000", "Item: Wages; 2023: 8,100"),
    ("Wages were €81 million.", "in Mio. €", "Posten: Löhne; 2023: 81"),
    ("Wages were $81,000.", "Item: Wages; 2023 ($k): 81"),
    ("The farm has 2.4 GW.", "Site: North; Capacity (MW): 2,400"),
    ("The dose is 0.2 mg.", "The dose is 200 µg."),
    ("It stores 40 MWh.", "It stores 40 megawatt-hours."),
    ("It does 60 mph.", "It does 60 miles per hour."),
    ("It cost US$7 million.", "It cost $7 million."),
    ("It cost 7 million Canadian dollars.", "It cost C$7 million."),
    ("It cost $7 million.", "It cost €7 million, which is $7 million at par."),
    ("It cost £7 million.", "It cost 7 million pounds."),
    ("Earnings were $3.27 a share.", MILLIONS, "Item: Diluted; 2023: 3.27"),
    ("The dividend was $3.", MILLIONS, "Item: Dividends per share; 2023: 3"),
    ("It had 5,120 employees.", MILLIONS, "Item: Headcount; 2023: 5,120"),
    ("A licence costs $450.", "Sales ($m): 912; Licence ($): 450"),
    ("A licence costs $450.", MILLIONS, "We sell a licence for $450."),
    ("A licence costs $450.", "It runs in millions of homes.", "Item: Licence; Amount: 450"),
    ("Item: Sales; 2023: $5,120", MILLIONS, "Item: Sales; 2023: 5,120"),
    ("| Sales | $5,120 |", MILLIONS, "Item: Sales; 2023: 5,120"),
    ("It lost $87 million.", MILLIONS, "Item: Net income (loss); 2023: (87)"),
    ("Net income was -$87 million.", MILLIONS, "Item: Net income (loss); 2023: (87)"),
    ("Net income was $87 million.", MILLIONS, "Net income (loss) 87 (87)"),
    ("Capital spending was $87 million.", MILLIONS, "Item: Purchases of equipment; 2023: (87)"),
    ("The gain was $87 million.", MILLIONS, "Gain on disposals (87) (12)"),
    ("The margin fell to about 9.5% ($1,210 million).", "Operating income 1,210 1,900 480", "Margin 9.5%"),
    ("Profit rose 12%.", "Profit rose to $5 million (12%)."),
    ("Wages were €81,000.", "Item: Wages; 2023 (kEUR): 81"),
    ("Sales will be $5 billion.", "We expect an increase of $1 billion to $5 billion."),
    ("Sales slipped 4%.", "Item: Sales; Change: -4%"),
    ("Sales fell 4%.", "Item: Sales; Change: 4%"),
    ("Growth fell to 4%.", "The economy grew 4%."),
    ("Sales rose 4%.", "Sales rose strongly (4%)."),
    ("The net loss grew 4%.", "Item: Net income (loss); Change: (4)%"),
    ("The rate rose 2 percentage points.", "The rate rose by 2 to 3 percentage points, or 2pp at first."),
    ("Those under 40 do not qualify.", "Only those over 40 qualify."),
    ("No more than 40% relapsed.", "Fewer than 40% relapsed."),
    ("Growth could be 6%.", "Growth will be 4–6%."),
    ("The rate is 6%.", "The rate went from 4% to 6%."),
]
FALSE = {
    "other_currency": [
        ("It cost £7 million.", "It cost $7 million."),
        ("It cost 7 million euros.", "It cost USD 7 million."),
        ("It cost US$7 million.", "It cost $7 million CAD."),
        ("It cost 7 million Australian dollars.", "It cost NZ$7m."),
        ("It cost 700 yen.", "It cost 700 yuan."),
        ("費用は700万ドルだった。", "It cost €7 million."),
        ("Sales were $640 million.", "Region: North; Sales (€m): 640"),
        ("Sales were €640 million.", MILLIONS, "Item: Sales; 2023: 640"),
    ],
    "other_unit": [
        ("The dose is 20 g.", "The dose is 20 mg."),
        ("The dose is 20 mg.", "Drug: A; Dose (mcg): 20"),
        ("It is 30 miles long.", "It is 30 km long."),
        ("It stores 40 MW.", "It stores 40 MWh."),
        ("It needs 16 MB.", "It needs 16GB."),
        ("It was 30°F.", "It was 30 °C."),
        ("It took 18 years.", "It took 18 months."),
        ("It pays $62 a share.", "It pays 62 cents a share."),
        ("The spread rose 3 basis points.", "The spread rose 3 percentage points."),
        ("Turnout fell 7%.", "Turnout fell by 7 percentage points, from 60% to 53%."),
        ("The margin widened by 3%.", "The margin widened by 3 percentage points."),
        ("Turnout fell 7 percentage points.", "Turnout fell 7%."),
    ],
    "other_scale": [
        ("Sales were $5,120.", MILLIONS, "Item: Sales; 2023: 5,120"),
        ("Sales were 5,120.", MILLIONS, "Sales 5,120 4,870"),
        ("Wages were £8,100.", "Item: Wages; 2023 (£'000): 8,100"),
        ("Wages were £81 billion.", "Wages (£m): 81; Assets (£bn): 4"),
        ("EPS was $3.27 million.", MILLIONS, "Diluted earnings per share $ 3.27 $ 2.90"),
    ],
    "other_sign": [
        ("It made a profit of $87 million.", MILLIONS, "Net income (loss) $ (87) $ 45"),
        ("Operating income was $87 million.", "It had an operating loss of $87 million."),
        ("It had a net loss of $87 million.", MILLIONS, "Item: Net income (loss); 2023: 87"),
        ("Sales grew 4%.", "Item: Sales; Change: −4%"),
        ("Sales grew 4%.", "Item: Sales; Change: (4)%"),
        ("Sales rose by 4%.", "Sales were down 4%."),
        ("There was a 4% decline in sales.", "Sales increased 4%."),
        ("The low was 12°C.", "The low was -12 °C."),
        ("The margin was -4%.", "The margin was 4%."),
    ],
    "other_bound": [
        ("It costs less than $90.", "It costs more than $90."),
        ("At least 300 people came.", "At most 300 people came."),
    ],
    "end_of_range": [
        ("Costs will grow 4%.", "Costs will grow 4-6%."),
        ("Sales will be $5 billion.", "We forecast sales of $4 billion to $5 billion."),
        ("The repair takes 9 days.", "The repair takes between 6 and 9 days."),
    ],
}


@pytest.mark.parametrize("texts", TRUE, ids=lambda texts: texts[0])
def test_the_same_quantity_or_an_unsure_one_is_not_vetoed(texts):
    assert veto(texts[0], texts[1:]) == ""


@pytest.mark.parametrize(("code", "texts"), [(code, texts) for code, cases in FALSE.items() for texts in cases])
def test_the_same_digits_as_another_quantity_are_vetoed_and_do_not_pass_as_derived(code, texts):
    assert code_of(veto(texts[0], texts[1:])) == code
    assert veto_derived(texts[0], texts[1:])


def test_a_release_does_not_follow_from_another_of_equal_value():
    assert veto_derived("It came with version 2.2.", ["It came with version 2.20."])


def test_a_rank_or_a_records_number_must_be_the_sources():
    assert veto("The single reached No. 3.", ["It peaked at No. 36."])
    assert veto("The refund went to order ID 4417.", ["Order 4471 was refunded."])
    assert veto("The single reached No. 36.", ["It peaked at number thirty-six."]) == ""


def test_a_cell_is_right_at_its_headings_scale_and_at_no_other():
    rng, sizes = random.Random(1), {"thousand": 10**3, "million": 10**6, "billion": 10**9}
    for _ in range(40):
        value, word, sign = rng.randint(2101, 99_999), rng.choice(list(sizes)), rng.choice("$€£")
        row = rng.choice([f"Item: Sales; 2023: {value:,}", f"Sales {value:,} 17", f"| Sales | {value:,} |"])
        evidence = [f"({sign} in {word}s)", row]
        assert veto(f"Sales were {sign}{value * sizes[word]:,}.", evidence) == ""
        for other in ("", *sizes):
            assert bool(veto(f"Sales were {sign}{value:,} {other}.", evidence)) == (other != word), evidence


def test_a_sum_whose_digits_were_put_into_words_is_vetoed():
    assert "$two" in veto("It cost $two million.", ["It cost $2 million."])
    assert veto_derived("It cost $two million.", ["It cost $2 million."])
    assert veto("It cost two million dollars.", ["It cost $2 million."]) == ""


@pytest.mark.parametrize(
    ("written", "evidence", "shown"),
    [
        ("It cost $two million.", "It cost $2 million.", "It cost $2 million."),
        ("It costs €twenty-five.", "The fee is €25.", "It costs €25."),
        ("It costs $twenty five.", "It was $20, and is $25.", "It costs $twenty five."),
        ("It costs $two.", "It costs $2.50.", "It costs $two."),
        ("Set $two first.", "Set $two to $2.", "Set $two first."),
    ],
)
def test_a_worded_sum_gets_its_digits_back_only_where_its_source_settles_them(written, evidence, shown):
    assert one_line(written, evidence) == read_markdown(written, evidence)[0].sentences[0].text == shown
