from datetime import date
from io import BytesIO

import pytest
from pypdf import PdfWriter

from tests.sources.readers.files import pdf, read

BODY = "The company makes pumps and valves, and sells them in forty countries through its own shops."


def described(*lines, title="", later=()):
    sized = [line if isinstance(line, tuple) else (10, line) for line in (*lines, BODY, BODY)]
    page = [(72, 740 - 36 * at, *line) for at, line in enumerate(sized)]
    writer = PdfWriter(BytesIO(pdf(page, [(72, 700 - 36 * at, 10, line) for at, line in enumerate(later)])))
    writer.add_metadata({"/Title": title, "/CreationDate": "D:20310101000000"})
    writer.write(file := BytesIO())
    return read(file.getvalue(), "a.pdf")


@pytest.mark.parametrize("label", ["(Exact name of registrant as specified in its charter)", "Delaware"])
def test_a_filing_is_named_by_company_form_and_period_and_dated_by_its_signature(label):
    cover = ((20, "UNITED STATES"), (16, "FORM 10-K"), "For the fiscal year ended June 30, 2021", "Tarn Mills, Inc.")
    signed = ("The registrant has duly caused this report to be signed.", "Date: August 9, 2021")
    reading = described(*cover, label, title="0000123-21-000004", later=signed)
    assert reading.title == "Tarn Mills, Inc. Form 10-K for the fiscal year ended June 30, 2021"
    assert reading.published == date(2021, 8, 9)


def test_a_report_gains_its_company_and_period():
    reading = described("Tarn Mills plc", (22, "Annual report"), "for the year ended 31 March 2024", title="v3 FINAL")
    assert reading.title == "Tarn Mills plc: Annual report for the year ended 31 March 2024"
    assert reading.published is None


def test_the_largest_heading_beats_a_property_that_the_page_does_not_bear_out():
    assert described((13, "Tarn Mills"), (22, "Pump safety"), title="Old template").title == "Pump safety"
    assert described(title="Notes on pump safety").title == "Notes on pump safety"
    assert described(title="0000123-21-000004").title == "a.pdf"


@pytest.mark.parametrize(
    ("lines", "day"),
    [
        (["Date: 4 March 2024"], date(2024, 3, 4)),
        (["Bremen, den 4. März 2024"], date(2024, 3, 4)),
        (["OSLO, March 4, 2024 – Tarn Mills opened a plant."], date(2024, 3, 4)),
        (["Due date: 1 May 2024", "Invoice date: 2024-03-04"], date(2024, 3, 4)),
        (["Date: 03/04/2024"], None),
        (["The lease ends on March 4, 2024."], None),
        (["Balance as of", "March 4, 2024"], None),
    ],
)
def test_only_the_day_of_issue_dates_a_document(lines, day):
    assert described(*lines).published == day
