"""HTML says the same whether it is a page or stands within another format."""

import random
import re

import pytest

from research.sources.readers.fragments import fragment_paragraphs
from research.sources.readers.html import read_html
from research.sources.readers.table_scales import scale_in
from research.sources.readers.teasers import TEASER
from tests.sources.web.test_html import PROSE, page, paragraphs


@pytest.fixture(params=[paragraphs, fragment_paragraphs], ids=["page", "fragment"])
def read(request):
    return request.param


def table(*rows):
    """A row is cells between bars; "2>" before a cell's text merges it over two columns."""
    cells = (re.sub(r"<td>(\d)>", r"<td colspan=\1>", "<td>" + row.replace("|", "<td>")) for row in rows)
    return "<table><tr>" + "<tr>".join(cells) + "</table>"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<del>$40</del> <ins>$25</ins>", "$25"),
        ("<s>30</s>90", "90"),
        ("<ruby>東<rp>(</rp><rt>とう</rt><rp>)</rp></ruby>京", "東京"),
        ('<span class="sr-only">$9.50</span><span aria-hidden="true">$9<sup>50</sup></span>', "$9.50"),
        ('<span style="text-decoration: line-through">30</span>90', "90"),
        ('<style>.was {text-decoration:line-through}</style><span class="was">30</span>90', "90"),
        ('9<span hidden>1</span><span style="DISPLAY: none">2</span>', "9"),
        ("10<sup><i>−3</i></sup>", "10^-3"),
        ('10<span style="vertical-align:super">6</span>', "10^6"),
        ("CO<sub>2</sub> on the 1<sup>st</sup>", "CO2 on the 1st"),
        ("$19<sup>99</sup>", "$19.99"),
        ('$19<span class="price-cents">99</span>', "$19.99"),
        ("1<sup>1</sup>/<sub>2</sub>", "1 1/2"),
        ("<math><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mn>4</mn></mfrac></math>", "(a+1)/4"),
        ("<math><semantics><msup><mn>2</mn><mn>8</mn></msup><annotation>x</annotation></semantics></math>", "2^8"),
        ('<script type="math/tex">\\frac{1}{2}</script>', "1/2"),
        ('50 <font face="Symbol">m</font>g', "50 μg"),
        ("<input type=checkbox> Yes <input type=checkbox checked> No", "☐ Yes ☒ No"),
        ("<select><option>5<option selected>7</select>", "7"),
        ("&#12;1<sup>2</sup>", "1^2"),
    ],
)
def test_what_only_the_look_says_is_written_out(read, html, text):
    assert read(f"<p>The answer is {html} for now.</p>") == [f"The answer is {text} for now."]


def test_clauses_keep_their_numbers(read):
    assert read('<ol type="a" start="3"><li>Pay on time.<li>Give notice.</ol>') == [
        "c. Pay on time.",
        "d. Give notice.",
    ]


@pytest.mark.parametrize(
    ("html", "rows"),
    [
        (
            table("|3>2025|3>2024", "Sales|$|8,410||$|7,950|", "Other||(312|)||44|"),
            ["Sales; 2025: $8,410; 2024: $7,950", "Other; 2025: (312); 2024: 44"],
        ),
        (
            table("|4>Year to June", "(in millions)|2>2025|2>2024", "Sales|$|8|$|7"),
            ["Sales; Year to June 2025: $8; Year to June 2024: $7 (in millions)"],
        ),
        (
            table("3>Sales by town", "Town|2>Units", "|2024|2025", "Oslo|1|2"),
            ["Sales by town", "Town: Oslo; Units 2024: 1; Units 2025: 2"],
        ),
        (
            table("|2025|2024", "Sales|8|7", "|2023|2022", "Sales|6|5"),
            ["Sales; 2025: 8; 2024: 7", "Sales; 2023: 6; 2022: 5"],
        ),
        (
            "<table><tr><th>Town<th>Sales<tr><td>Oslo<td>5<tr><th>Team<th>Staff<tr><td>Legal<td>2</table>",
            ["Town: Oslo; Sales: 5", "Team: Legal; Staff: 2"],
        ),
        (
            "<table><tr><th>Term<th>Means<tr><th>Day<th>Weekday<tr><th>Fee<th>Price</table>",
            ["Term: Day; Means: Weekday", "Term: Fee; Means: Price"],
        ),
        (
            table("<b>Feature</b>|<b>Basic</b>|<b>Pro</b>", 'Export|<img alt="No">|<i class="fa fa-check"></i>'),
            ["Feature: Export; Basic: No; Pro: ✓"],
        ),
    ],
)
def test_each_value_keeps_its_own_header(read, html, rows):
    assert read(html) == rows


@pytest.mark.parametrize(
    ("text", "scale"),
    [
        ("Income (in millions of dollars)", "in millions of dollars"),
        ("(Dollars in thousands, except per share data)", "Dollars in thousands, except per share data"),
        ("Costs (£'000)", "£'000"),
        ("Sales, USD m", "USD m"),
        ("All amounts are in EUR thousands.", "in EUR thousands"),
        ("Umsatz (in Mio. EUR)", "in Mio. EUR"),
        ("売上高（単位：百万円）", "単位：百万円"),
        ("Sales ($5 million)", ""),
        ("Height (m)", ""),
        ("The flood resulted in thousands of claims.", ""),
        ("They came in thousands.", ""),
    ],
)
def test_a_scale_is_told_from_talk_of_millions(text, scale):
    assert scale_in(text) == scale


def test_a_heading_scales_its_section_and_a_line_only_the_next_table(read):
    one = table("|2024|2025", "Sales|4|5")
    html = f"<h2>Income (in millions)</h2>{one}<p>Its parts were (in thousands):</p>{one}"
    html += f"<p>So, in all:</p>{one}<h2>Staff</h2>{one}"
    scales = [row.removeprefix("Sales; 2024: 4; 2025: 5") for row in read(html) if row.startswith("Sales")]
    assert scales == [" (in millions)", " (in thousands)", " (in millions)", ""]


def test_a_note_for_all_figures_scales_the_table_above_it(read):
    html = table("|2024|2025", "Sales|4|5") + "<p>All figures in millions.</p>"
    assert read(html)[0] == "Sales; 2024: 4; 2025: 5 (in millions)"


def test_no_figure_of_any_table_is_lost():
    chance = random.Random(2)
    for _ in range(300):
        figures = iter(range(101, 999))
        kinds = ["", "", "word", "$", "#", "#", "2>#", "2>word", "<b>word</b>"]
        rows = ["|".join(chance.choices(kinds, k=chance.randint(1, 5))) for _ in range(chance.randint(1, 4))]
        html = re.sub("#", lambda _, figures=figures: str(next(figures)), table("<b>A</b>|<b>B</b>", *rows))
        text = " ".join(fragment_paragraphs(html))
        assert all(figure in text for figure in re.findall(r"\d{3}", html)), html


_LONG = "".join(PROSE.replace("north", f"region {number}") for number in range(5))
_PAID = '<script type="application/ld+json">{"isAccessibleForFree": false%s}</script>'


@pytest.mark.parametrize(
    ("body", "head", "is_teaser"),
    [
        ('<div class="paywall"><p>Subscribe to continue reading.</p></div>', "", True),
        (_LONG + "<p>This post is for paid subscribers</p>", "", True),
        ("", _PAID % "", True),
        (_LONG, _PAID % ', "wordCount": 2400', True),
        (_LONG, _PAID % "", False),
        ("<p>Subscribe to our newsletter.</p>", "", False),
        ("<p>Readers hate “Subscribe to continue reading”.</p>", "", False),
    ],
)
def test_the_opening_of_a_paid_article_is_marked_as_read_in_part(body, head, is_teaser):
    assert read_html(page(body, head).encode()).gaps == ((TEASER,) if is_teaser else ())


def test_lettered_items_past_z_have_the_letters_that_a_browser_shows(read):
    assert read('<ol type="a" start="27"><li>Pay on time.<li>Give notice.</ol>') == [
        "aa. Pay on time.",
        "ab. Give notice.",
    ]
