from io import BytesIO
from zipfile import ZipFile

import docx
import openpyxl
import pytest

from tests.exports.reports import block, export, page_of, report_of, said, squeezed, text_in

ROWS = ["Air <b> | 100", "=1+1 | (50)", "Ground | 25"]
REPORT = report_of(block("table", "Kind | Saving (€)", *(said(row, "cold") for row in ROWS)))
IN_WORDS = "Saving (€): Air <b> 100; =1+1 (50); Ground 25"


@pytest.mark.parametrize("name", ["md", "html", "pdf", "docx"])
def test_a_chart_has_its_unit_and_source(name):
    assert squeezed("Saving (€) [2, p. 4]") in text_in(REPORT, name)


def test_markdown_draws_bars_from_zero():
    assert page_of(REPORT, "md").find(".//pre").text_content().splitlines() == [
        "░" * 10 + "█" * 20 + "  Air <b>: 100",
        "█" * 10 + "░" * 20 + "  =1+1: (50)",
        "░" * 10 + "█" * 5 + "░" * 15 + "  Ground: 25",
    ]


def test_html_draws_bars_with_a_text_alternative():
    (chart,) = page_of(REPORT, "html").xpath(".//figure/div[@role='img']")
    assert chart.get("aria-label") == IN_WORDS
    assert chart.xpath(".//rect/@width") == ["66.67%", "33.33%", "16.67%"]
    assert chart.find(".//b") is None


def test_the_pdf_labels_each_bar():
    assert text_in(REPORT, "pdf").count(squeezed("=1+1 (50)")) == 2


def test_word_gets_a_chart_of_its_own_whose_labels_stay_text():
    file = BytesIO(export(REPORT, "docx"))
    assert docx.Document(file).element.xpath("//wp:docPr/@descr") == [IN_WORDS]
    with ZipFile(file) as package:
        assert b"barChart" in package.read("word/charts/chart1.xml")
        sheet = openpyxl.load_workbook(BytesIO(package.read("word/embeddings/chart1.xlsx"))).active
    assert [(label.data_type, value.value) for label, value in sheet["A2:B4"]] == [("s", 100), ("s", -50), ("s", 25)]
