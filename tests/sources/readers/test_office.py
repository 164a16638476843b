from datetime import date

from docx import Document
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl import Workbook

from tests.sources.readers.files import paragraphs, read, refusal, saved


def test_word_keeps_headings_and_table_headers_through_merged_cells():
    document = Document()
    document.add_heading("Sales", 0)
    table = document.add_table(3, 2)
    for (row, column), text in {(0, 0): "City", (0, 1): "Sum", (1, 0): "Lyon", (1, 1): "1", (2, 1): "2"}.items():
        table.cell(row, column).text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    assert paragraphs(saved(document), "misnamed.txt") == ["# Sales", "City: Lyon; Sum: 1", "City: Lyon; Sum: 2"]
    assert read(saved(document), "a.docx").title == "Sales"


def test_word_accepts_tracked_changes():
    document = Document()
    paragraph = document.add_paragraph("It rose by ")._p
    paragraph.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>21%</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>12%</w:t></w:r></w:ins>"))
    assert read(saved(document), "a.docx").text == "It rose by 12%"


def test_excel_shows_values_as_their_formats_mean_them():
    workbook = Workbook()
    sheet = workbook.active
    sheet.title = "Sales"
    for row in (["Quarterly figures"], [], ["Day", "Share", "Sum", "Code"], [date(2024, 1, 15), 0.07, 0.1 + 0.2, 42]):
        sheet.append(row)
    for cell, style in {"B4": "0%", "C4": "[$€-407]#,##0.00", "D4": "00000"}.items():
        sheet[cell].number_format = style
    hidden = workbook.create_sheet("Lookups")
    hidden.append(["not shown"])
    hidden.sheet_state = "hidden"
    workbook.create_sheet("Blank")
    row = "Day: 2024-01-15; Share: 7%; Sum: €0.3; Code: 00042"
    assert paragraphs(saved(workbook), "a.xlsx") == ["# Sales", "Quarterly figures", row]


def test_a_workbook_of_formulas_that_were_never_computed_says_so():
    workbook = Workbook()
    workbook.active.append(["=1+2"])
    assert "never computed" in refusal(saved(workbook), "sums.xlsx")
