from datetime import date, datetime, timedelta
from io import BytesIO
from zipfile import ZipFile

import pytest
import xlwt
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font

from research.sources.readers import read_bytes
from research.sources.readers.number_formats import shown
from research.text.messages import code_of

STOCK = [
    ["Land", "Part", "Price", "Old"],
    ["Peru", "Bolt", 1500.25, 1],
    [None, "Gone", 9, 2],
    [None, "Nut", -820, 3],
    ["Chad", "Pin", 64, 4],
]


def saved(book) -> bytes:
    book.save(file := BytesIO())
    return file.getvalue()


def workbook(rows) -> Workbook:
    book = Workbook()
    book.active.title = "Stock"
    for row in rows:
        book.active.append(row)
    return book


def rewritten(data: bytes, *changes: tuple[bytes, bytes]) -> bytes:
    with ZipFile(BytesIO(data)) as source, ZipFile(copy := BytesIO(), "w") as target:
        for name in source.namelist():
            content = source.read(name)
            for old, new in changes:
                content = content.replace(old, new)
            target.writestr(name, content)
    return copy.getvalue()


def as_xlsx() -> bytes:
    sheet = (book := workbook(STOCK)).active
    sheet.merge_cells("A2:A4")
    sheet.row_dimensions[3].hidden = sheet.column_dimensions["D"].hidden = True
    sheet["C2"].number_format = sheet["C4"].number_format = "[$R$-416]#,##0;([$R$-416]#,##0)"
    sheet["C5"].font = Font(strike=True)
    sheet["B5"] = CellRichText(
        TextBlock(InlineFont(strike=True), "Peg "), "Pin 10", TextBlock(InlineFont(vertAlign="superscript"), "3")
    )
    book.create_sheet("Old").append(["secret"])
    book["Old"].sheet_state = "veryHidden"
    return saved(book)


def as_strict() -> bytes:
    kinds = (b"spreadsheetml", b"officeDocument")
    names = ((b"schemas.openxmlformats.org/%s/2006/" % kind, b"purl.oclc.org/ooxml/%s/" % kind) for kind in kinds)
    return rewritten(as_xlsx(), *names)


def as_xls() -> bytes:
    sheet = (book := xlwt.Workbook()).add_sheet("Stock", cell_overwrite_ok=True)
    for number, row in enumerate(STOCK):
        for column, value in enumerate(row):
            sheet.write(number, column, value, xlwt.easyxf("", '"R$"#,##0;("R$"#,##0)' if column == 2 else "General"))
    sheet.write_merge(1, 3, 0, 0, "Peru")
    sheet.row(2).hidden = sheet.col(3).hidden = True
    sheet.write(4, 2, 64, xlwt.easyxf("font: struck_out on"))
    runs = [("Peg ", "struck_out on"), ("Pin 10", ""), ("3", "escapement superscript")]
    sheet.write_rich_text(4, 1, [(text, xlwt.easyfont(look)) for text, look in runs])
    (old := book.add_sheet("Old")).write(0, 0, "secret")
    old.visibility = 1
    return saved(book)


def cell(text, attributes="") -> str:
    return f"<table-cell {attributes}><p>{text}</p></table-cell>"


def ods(tables: str) -> bytes:
    styles = {"s": 'text-line-through-style="solid"', "up": 'text-position="super 58%"', "off": 'display="false"'}
    head = "".join(f'<style name="{name}"><properties {look}/></style>' for name, look in styles.items())
    with ZipFile(file := BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", f'<document-content xmlns="urn:test">{head}{tables}</document-content>')
    return file.getvalue()


def as_ods() -> bytes:
    rows = [
        "".join(map(cell, STOCK[0])),
        cell("Peru", 'number-rows-spanned="3"') + cell("Bolt") + cell("R$1.500", 'value="1500.25"') + cell(1),
        "<covered-table-cell/>" + cell("Gone") + cell(9),
        "<covered-table-cell/>" + cell("Nut") + cell("(R$820)", 'value="-820"'),
        cell("Chad")
        + cell('<span style-name="s">Peg </span>Pin<s/>10<span style-name="up">3</span>')
        + cell(64, 'value="64" style-name="s"'),
    ]
    body = "".join(
        f'<table-row visibility="{"filter" if "Gone" in row else "visible"}">{row}</table-row>' for row in rows
    )
    return ods(
        f'<table name="Stock"><table-column number-columns-repeated="3"/><table-column visibility="collapse"/>{body}'
        '<table-row number-rows-repeated="1048570"><table-cell number-columns-repeated="16384"/></table-row></table>'
        f'<table name="Old" style-name="off"><table-row>{cell("secret")}</table-row></table>'
    )


@pytest.mark.parametrize("make", [as_xlsx, as_strict, as_xls, as_ods])
def test_every_format_reads_what_a_person_sees_and_says_what_it_left_out(make):
    (reading,) = read_bytes(make(), "stock")
    assert [(one.sheet, one.row, reading.text[one.start : one.end]) for one in reading.regions] == [
        ("Stock", 0, "# Stock"),
        ("Stock", 2, "Land: Peru; Part: Bolt; Price: R$1500.25"),
        ("Stock", 4, "Land: Peru; Part: Nut; Price: -R$820"),
        ("Stock", 5, "Land: Chad; Part: Pin 10^3"),
    ]
    assert [code_of(gap) for gap in reading.gaps] == ["cells_hidden", "cells_struck", "sheet_hidden"]


@pytest.mark.parametrize(
    ("value", "style", "text"),
    [
        (64, "[$HK$-C04]#,##0", "HK$64"),
        (64, "#,##0.00\\ [$€-407]", "64 €"),
        (64, "[$CHF-807] #,##0", "CHF 64"),
        (-64.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "-$64.5"),
        (0, '"$"#,##0;-"$"#,##0;"-"', "$0"),
        (-5, "0;[Red]0", "-5"),
        (7_300_000, "#,##0.0,,", "7.3"),
        (7_300_000, '"£"#,##0,"k"', "£7300k"),
        (7_300, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "7.3K"),
        (73, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "73"),
        (2.5, '0.0"x"', "2.5x"),
        (12, 'General" kg"', "12 kg"),
        (0.0725, "0.0%", "7.25%"),
        (7, '0"%"', "7%"),
        (5551234, "000-0000", "555-1234"),
        (42, '"INV-"0000', "INV-0042"),
        (1, '"Yes";;"No"', "Yes"),
        (0, '"Yes";;"No"', "No"),
        (1.5, "# ?/?", "1.5"),
        (120_000, "0.00E+00", "120000"),
        (9, ";;;", ""),
        (date(2024, 3, 1), "mmm-yy", "2024-03"),
        (datetime(2024, 3, 1, 9, 30), "m/d/yy h:mm", "2024-03-01 09:30:00"),
        (timedelta(hours=30), "[h]:mm", "30:00:00"),
    ],
)
def test_a_format_gives_a_value_its_meaning(value, style, text):
    assert shown(value, style) == text


@pytest.mark.parametrize(
    ("text", "attributes", "read"),
    [
        ("7,3 Mio. €", 'value="7310000"', "7.31 Mio. €"),
        ("7,3 %", 'value="0.0725" value-type="percentage"', "7.25 %"),
        ("00042", 'value="42"', "00042"),
        ("01/03/24", 'date-value="2024-03-01"', "2024-03-01"),
    ],
)
def test_an_open_document_cell_is_exact_in_any_locale(text, attributes, read):
    data = ods(f'<table name="A"><table-row>{cell(text, attributes)}</table-row></table>')
    assert read_bytes(data, "a.ods")[0].text == f"# A\n\n{read}"


@pytest.mark.parametrize("saved_value", [b"<v></v>", b"<v>0</v>"])
def test_a_formula_with_no_saved_value_is_shown_as_such(saved_value):
    data = saved(workbook([["Units", "Worth"], [3, "=A2*4"]]))
    (reading,) = read_bytes(rewritten(data, (b"<v></v>", saved_value), (b"<v/>", saved_value)), "a.xlsx")
    assert reading.text.endswith("Units: 3; Worth: =A2*4 (not computed)")
    assert "formulas not read" in reading.gaps[0] and "B2" in reading.gaps[0]


def test_comments_and_page_headers_follow_the_rows():
    book = workbook([["Part", "Price"], ["Bolt", 4], ["Nut", 5]])
    book.active["B2"].comment = Comment("Before tax", "")
    book.active.oddHeader.center.text = "Unaudited"
    (reading,) = read_bytes(saved(book), "a.xlsx")
    assert reading.text.endswith("Price: 5\n\nComment on cell B2 (Bolt, 4): Before tax\n\nUnaudited")
    assert reading.regions[-2].row == 2


def test_merged_cells_head_their_columns_and_a_merged_figure_is_marked():
    book = workbook([["Part", "Home", None, "Fee"], [None, "Units", "Worth"], ["Bolt", 1, 2, 30], ["Nut", 3, 4]])
    for cells in ("A1:A2", "B1:C1", "D1:D2", "D3:D4"):
        book.active.merge_cells(cells)
    assert read_bytes(saved(book), "a.xlsx")[0].text.split("\n\n")[1:] == [
        "Part: Bolt; Home (Units): 1; Home (Worth): 2; Fee: 30",
        "Part: Nut; Home (Units): 3; Home (Worth): 4; Fee: 30 (merged with the row above)",
    ]
