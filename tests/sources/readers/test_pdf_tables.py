import random
from io import BytesIO

import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from tests.sources.readers.files import column, paragraphs, pdf, read


def row(y, label, *cells, x=72):
    """Figures are flush right, 70 points apart."""
    figures = [(340 + 70 * at - stringWidth(cell, "Helvetica", 10), y, 10, cell) for at, cell in enumerate(cells)]
    return [part for part in [(x, y, 10, label), *figures] if part[3]]


def typeset(rows, *style, **options):
    SimpleDocTemplate(file := BytesIO()).build([Table(rows, style=style, **options)])
    return file.getvalue()


GRID = ("GRID", (0, 0), (-1, -1), 0.5, "black")


def test_a_statements_rows_keep_title_scale_group_and_spanning_headers():
    page = [
        *column("Statement of income", "(in millions)", top=740),
        (322, 712, 10, "Three months"),
        (466, 712, 10, "Six months"),
        *row(700, "", "2025", "2024", "2025", "2024"),
        *row(686, "Revenue:"),
        *row(674, "Pumps", "1,410", "1,300", "2,800", "2,500", x=82),
        (290, 674, 10, "$"),
        *row(662, "Losses on the sale of"),
        *row(650, "plant", "(12)", "", "(15)", "—", x=82),
    ]
    title = "Statement of income (in millions)"
    assert paragraphs(pdf(page), "a.pdf")[-2:] == [
        f"{title}; Revenue – Pumps; Three months 2025: $1,410; Three months 2024: 1,300; "
        "Six months 2025: 2,800; Six months 2024: 2,500",
        f"{title}; Losses on the sale of plant; Three months 2025: (12); Six months 2025: (15); Six months 2024: —",
    ]


def test_stacked_tables_keep_their_own_headers():
    first = row(700, "Plant", "2025", "2024") + row(688, "North", "10", "11") + row(676, "South", "12", "13")
    second = row(650, "Shop", "Staff", "Tills") + row(638, "East", "7", "2") + row(626, "West", "9", "3")
    assert paragraphs(pdf(first + second), "a.pdf")[1:3] == [
        "Plant: South; 2025: 12; 2024: 13",
        "Shop: East; Staff: 7; Tills: 2",
    ]


@pytest.mark.parametrize("seed", range(24))
def test_every_figure_keeps_its_header_over_gaps_and_page_breaks(seed):
    chance = random.Random(seed)
    header = ["Item", *chance.sample(["Cost", "Units sold", "2024", "2025", "Margin"], chance.randint(2, 4))]
    body = [
        [
            f"Part {chr(65 + at % 26)}{at}",
            *(f"{chance.randint(1, 90000):,}" * (chance.random() > 0.2) for _ in header[1:]),
        ]
        for at in range(chance.choice([5, 40, 130]))
    ]
    body = [cells for cells in body if any(cells[1:])]
    style = [("ALIGN", (1, 0), (-1, -1), chance.choice(["LEFT", "RIGHT", "CENTER"])), *[GRID] * (seed % 2)]
    data = typeset([header, *body], *style, colWidths=80, repeatRows=chance.randint(0, 1))
    assert paragraphs(data, "a.pdf") == [
        "; ".join(f"{name}: {cell}" for name, cell in zip(header, cells, strict=True) if cell) for cells in body
    ]


def test_ruled_cells_may_be_wrapped_or_merged():
    rows = [["Region", "Risk", "Owner"], ["North", Paragraph("Floods close the only road in spring"), "Works"]]
    data = typeset([*rows, ["", "Frost", "Fleet"]], GRID, ("SPAN", (0, 1), (0, 2)), colWidths=90)
    assert paragraphs(data, "a.pdf") == [
        "Region: North; Risk: Floods close the only road in spring; Owner: Works",
        "Region: North; Risk: Frost; Owner: Fleet",
    ]


def test_rows_are_no_headings_beside_small_print_and_each_has_its_box():
    table = row(700, "Month", "Trips") + row(686, "May", "6,500") + row(672, "June", "7,100")
    notes = [(72, 600 - 7 * at, 6, "These figures are provisional and may be revised later on.") for at in range(9)]
    reading = read(pdf(table + notes), "a.pdf")
    region = reading.regions[1]
    assert reading.text[region.start : region.end] == "Month: June; Trips: 7,100"
    assert region.box == pytest.approx((72 / 595, 161 / 842, 340 / 595, 172 / 842), abs=0.003)
    assert "#" not in reading.text


def test_a_list_is_no_table():
    items = [
        part for at in range(3) for part in ((72, 700 - 14 * at, 10, f"{at + 1}."), (100, 700 - 14 * at, 10, "Pay."))
    ]
    assert paragraphs(pdf(items), "a.pdf") == ["1. Pay.", "2. Pay.", "3. Pay."]
