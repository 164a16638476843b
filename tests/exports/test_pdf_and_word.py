from importlib.resources import files
from io import BytesIO

import docx
import pytest
from pypdf import PdfReader
from pypdfium2 import PdfDocument

from research.drafts.draft import State
from research.exports.pdf_fonts import FontError
from tests.exports.reports import (
    SURVEY,
    block,
    export,
    footnotes_of,
    full_report,
    page_of,
    report_of,
    said,
    squeezed,
    text_in,
)

LONG_TABLE = report_of(block("table", "Country | Share", *(f"Row {n} | {n}%" for n in range(60))))
HEADINGS = ["Summary", "Findings", "Cold weather", "Where sources disagree", "Open questions", "References"]


def pdf_of(report, **options):
    return PdfReader(BytesIO(export(report, "pdf", **options)))


def word_of(report):
    return docx.Document(BytesIO(export(report, "docx")))


def test_the_pdf_outline_nests_its_headings():
    outline = pdf_of(full_report()).outline
    assert [(entry[0] if isinstance(entry, list) else entry).title for entry in outline[1:]] == HEADINGS
    assert isinstance(outline[3], list)


def test_pdf_citations_lead_to_the_references_and_those_to_the_web():
    pdf = pdf_of(full_report())
    links = [link.get_object() for page in pdf.pages for link in page.get("/Annots", [])]
    assert {link["/A"]["/URI"] for link in links if "/A" in link} == {SURVEY.url}
    places = {(link["/Dest"][0].idnum, link["/Dest"][3]) for link in links if "/Dest" in link}
    assert [page for page, _ in places] == [pdf.pages[-1].indirect_reference.idnum] * 2


def test_pdf_pages_are_numbered_and_repeat_a_tables_header():
    pages = [page.extract_text() for page in pdf_of(LONG_TABLE).pages]
    assert len(pages) > 1
    for number, text in enumerate(pages, 1):
        assert text.split()[-1] == str(number)
        assert "Country" in text or "Row" not in text


def fonts_in(pdf):
    fonts = (font.get_object() for page in pdf.pages for font in page["/Resources"]["/Font"].values())
    return [font["/DescendantFonts"][0]["/FontDescriptor"] for font in fonts]


@pytest.mark.parametrize(
    ("language", "text", "font"),
    [
        ("ar", "المبيعات", "Arabic"),
        ("ur", "ٹھیک ہے", "Arabic"),
        ("he", "המכירות", "Hebrew"),
        ("hi", "बिक्री", "Devanagari"),
        ("th", "ยอดขาย", "Thai"),
        ("ta", "விற்பனை", "Tamil"),
        ("ja", "売上", "CJKjp"),
        ("zh", "销售", "CJKsc"),
        ("ko", "매출", "CJKkr"),
    ],
)
def test_every_script_is_drawn_in_an_embedded_font(language, text, font):
    pdf = pdf_of(report_of(block("paragraph", text), language=language))
    assert any(font in each["/FontName"] for each in fonts_in(pdf))
    assert all({"/FontFile2", "/FontFile3"} & each.keys() for each in fonts_in(pdf))
    assert "missing" not in pdf.pages[0].extract_text()


def test_a_right_to_left_pdf_begins_at_the_right_margin():
    page = PdfDocument(export(report_of(block("paragraph", "טבבבבצ"), language="he"), "pdf"))[0].get_textpage()
    assert "ט" in page.get_text_bounded(left=524)
    assert "צ" not in page.get_text_bounded(left=524)


def test_the_pdf_says_when_it_lacks_a_character():
    assert "missingfromthisPDF" in text_in(report_of(block("paragraph", "Cuneiform \U00012000")), "pdf")
    assert "missing" not in text_in(report_of(block("paragraph", "پرسش\u200cها ❤\ufe0f e\u0301")), "pdf")


def test_typst_markup_stays_text():
    text = '#read("/etc/passwd") #import "@preview/x:1.0.0" $x$ <a> @b \\ // c'
    assert squeezed(text) in text_in(report_of(title=text), "pdf")


def test_a_font_of_ones_own_comes_before_those_for_other_scripts():
    own = str(files("reportlab") / "fonts" / "Vera.ttf")
    report = report_of(block("paragraph", "Sign ∞"))
    before, after = ({font["/FontName"][8:] for font in fonts_in(pdf_of(report, font_path=path))} for path in ("", own))
    assert after - before == {"BitstreamVeraSans-Roman"}


@pytest.mark.parametrize("content", [None, b"", b"not a font"])
def test_an_unusable_font_is_named(tmp_path, content):
    path = tmp_path / "font.ttf"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(FontError, match=r"font\.ttf cannot be used.*TrueType"):
        export(full_report(), "pdf", font_path=str(path))


def test_word_uses_real_heading_styles():
    styles = {paragraph.text: paragraph.style.name for paragraph in word_of(full_report()).paragraphs}
    assert [text for text, style in styles.items() if style.startswith("Heading")] == HEADINGS
    assert (styles["Do heat pumps pay off?"], styles["Cold weather"]) == ("Title", "Heading 2")


def test_word_citations_lead_to_their_own_reference():
    document = word_of(full_report())
    links = [link for paragraph in document.paragraphs for link in paragraph.hyperlinks]
    assert {link.address for link in links} == {"", SURVEY.url}
    cites = [link for note in footnotes_of(document).values() for link in note.xpath("w:hyperlink[@w:anchor]")]
    assert {(link.text[:2], link.anchor) for link in cites} == {("[1", "ref_1"), ("[2", "ref_2")}
    assert document.element.xpath("//w:p[w:bookmarkStart/@w:name='ref_2']")[0].text.startswith("Field trial")


def test_word_pages_are_numbered_and_repeat_a_tables_header():
    document = word_of(LONG_TABLE)
    assert document.sections[0].footer._element.xpath(".//w:fldSimple/@w:instr") == ["PAGE"]
    assert document.element.xpath("//w:tr[w:trPr/w:tblHeader]//w:t/text()") == ["Country", "Share"]


def test_word_references_do_not_count_on_from_an_earlier_list():
    report = report_of(block("item", "One", marker="1."), block("item", "Two", marker="2."))
    one, two, first_reference, second_reference = word_of(report).element.xpath("//w:numId/@w:val")
    assert one == two != first_reference == second_reference


def test_a_short_row_stays_on_one_page_in_word_and_one_that_could_outgrow_a_page_may_split():
    table = block("table", "Kind | Note", "Air | Short", f"Ground | {'long ' * 2000}")
    rows = docx.Document(BytesIO(export(report_of(table), "docx"))).tables[0].rows
    assert [bool(row._tr.xpath("w:trPr/w:cantSplit")) for row in rows] == [True, True, False]


def test_no_line_begins_with_a_citation():
    report = report_of(block("paragraph", said("Sales rose.", "sales")))
    assert "rose.\xa0[1]" in page_of(report, "html").text_content()
    assert word_of(report).paragraphs[3].text == "Sales rose."


def test_a_footnotes_mark_does_not_read_as_a_figures_power():
    assert word_of(report_of(block("item", said("Up to 10", "sales")))).paragraphs[3].text == "Up to 10\xa0"


def test_word_cites_in_footnotes_that_name_a_source_in_full_once():
    claims = said("One.", "sales", "cold"), said("Two.", "rival"), said("None.", state=State.ANALYSIS)
    document = word_of(report_of(block("paragraph", *claims)))
    notes = footnotes_of(document)
    assert [notes[number].text.strip() for number in document.element.xpath("//w:footnoteReference/@w:id")] == [
        "[1] Heat pump survey, example.org, 2025-03-04, read 2026-01-09. https://example.org/survey?a=1&b=2 ; "
        "[2, p. 4] Field trial, 2023-11-20. trial.pdf",
        "[2, p. 9] Field trial",
    ]
    assert document.paragraphs[3].text == "One. Two. None."


def test_a_right_to_left_report_runs_that_way_in_word_and_html_though_a_sentence_begins_with_a_latin_name():
    blocks = block("paragraph", "Visa Inc גדלה ב־12%."), block("code", "x = 1"), block("table", "א | ב", "ג | Visa")
    report = report_of(*blocks, language="he")
    document = word_of(report)
    sentence, code = (paragraph._p for paragraph in document.paragraphs[3:5])
    assert [each.xpath("w:pPr/w:bidi/@w:val") for each in (sentence, code)] == [["1"], ["0"]]
    assert [(run.text, bool(run.xpath("w:rPr/w:rtl"))) for run in sentence.r_lst] == [
        ("Visa Inc", False),
        (" גדלה ב־12%.", True),
    ]
    assert document.element.xpath("//w:tblPr/w:bidiVisual")
    assert page_of(report, "html").xpath("/html/@dir | //p[@class='body']/@dir") == ["rtl", "rtl"]
