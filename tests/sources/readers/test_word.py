import random
from io import BytesIO

import pytest
from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image

from tests.sources.readers.files import paragraphs, read, refusal, saved

_NAMES = nsdecls("w", "m", "w14")


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def maths(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


def field(data):
    begin = f'<w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar>'
    name = "FORMCHECKBOX" if "checkBox" in data else "FORMDROPDOWN"
    parts = (begin, f"<w:instrText> {name} </w:instrText>", '<w:fldChar w:fldCharType="end"/>')
    return "".join(f"<w:r>{part}</w:r>" for part in parts)


def add(document, content):
    document.element.body.sectPr.addprevious(parse_xml(f"<w:p {_NAMES}>{content}</w:p>"))
    return document


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (run("10") + run("-3", '<w:vertAlign w:val="superscript"/>'), "10^-3"),
        (run("10") + run("1", '<w:position w:val="8"/>') + run("2", '<w:position w:val="8"/>'), "10^12"),
        (run("30", "<w:strike/>") + run("60", "<w:dstrike/>") + run("90", '<w:strike w:val="0"/>'), "90"),
        (run("95") + run(" floor 70", "<w:vanish/>"), "95"),
        (run("50 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g"), "50 μg"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>' + run(" Yes"), "☒ Yes"),
        (field("<w:checkBox/>") + run(" Yes ") + field("<w:checkBox><w:checked/></w:checkBox>"), "☐ Yes ☒"),
        (field('<w:ddList><w:result w:val="1"/><w:listEntry w:val="a"/><w:listEntry w:val="b"/></w:ddList>'), "b"),
        (f"<m:oMath><m:f><m:num>{maths('a+1')}</m:num><m:den>{maths('4')}</m:den></m:f></m:oMath>", "(a+1)/4"),
        (f'<w:fldSimple w:instr="REF fee">{run("7.2")}</w:fldSimple>', "7.2"),
    ],
)
def test_text_reads_as_the_page_shows_it(content, text):
    assert read(saved(add(Document(), content)), "a.docx").text == text


def test_a_style_can_hide_or_raise_text():
    document = Document()
    document.styles.add_style("Note", WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    document.styles.add_style("Power", WD_STYLE_TYPE.CHARACTER).font.superscript = True
    document.add_paragraph("Floor is 70.", "Note")
    document.add_paragraph("10").add_run("6", "Power")
    assert read(saved(document), "a.docx").text == "10^6"


def clauses(depths):
    document = Document()
    levels = "".join(
        f'<w:lvl w:ilvl="{at}"><w:start w:val="{start}"/><w:numFmt w:val="{style}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for at, (start, style, text) in enumerate(
            [(7, "decimal", "%1."), (1, "decimal", "%1.%2"), (1, "lowerRoman", "(%3)")]
        )
    )
    numbering = document.part.numbering_part.element
    numbering.insert(0, parse_xml(f'<w:abstractNum {_NAMES} w:abstractNumId="90">{levels}</w:abstractNum>'))
    numbering.append(parse_xml(f'<w:num {_NAMES} w:numId="90"><w:abstractNumId w:val="90"/></w:num>'))
    for depth in depths:
        add(document, f'<w:pPr><w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="90"/></w:numPr></w:pPr>{run("Pay")}')
    return [text.removesuffix(" Pay") for text in paragraphs(saved(document), "a.docx")]


def test_clauses_are_numbered_as_word_counts_them():
    assert clauses([0, 1, 2, 2, 1, 2, 0, 1]) == ["7.", "7.1", "(i)", "(ii)", "7.2", "(i)", "8.", "8.1"]


def test_clause_numbers_rise_in_any_outline():
    labels = clauses(random.Random(3).choices([0, 1], k=80))
    numbers = [tuple(map(int, label.strip(".").split("."))) for label in labels]
    assert numbers == sorted(set(numbers)) and len(numbers) == 80


def test_headers_footers_and_comments_say_what_they_are():
    document = Document()
    document.sections[0].header.paragraphs[0].text = "DRAFT"
    footer = document.sections[0].footer.add_paragraph("HR-7 | Page ")
    footer._p.append(parse_xml(f'<w:fldSimple {_NAMES} w:instr="PAGE">{run("1")}</w:fldSimple>'))
    document.add_comment(document.add_paragraph().add_run("Churn was 4%."), "It was 9%.", "Audit")
    assert paragraphs(saved(document), "a.docx") == [
        "Page header: DRAFT",
        "Churn was 4%.",
        "Comment by Audit on “Churn was 4%.”: It was 9%.",
        "Page footer: HR-7",
    ]


def test_a_picture_is_said_not_to_be_read():
    Image.new("RGB", (300, 300)).save(picture := BytesIO(), "PNG")
    document = Document()
    document.add_picture(picture)
    assert "only pictures" in refusal(saved(document), "a.docx")
    document.add_paragraph("See above.")
    assert [gap[:26] for gap in read(saved(document), "a.docx").gaps] == ["Pictures were not read (1)"]
