import random
from io import BytesIO
from itertools import pairwise
from zipfile import ZipFile

import docx
import pytest
from docx.enum.section import WD_SECTION
from docx.shared import Mm

from research.exports.word_template import TemplateError
from tests.exports.reports import block, export, full_report, report_of, said, text_in


def saved(document):
    document.save(file := BytesIO())
    return file.getvalue()


def template(*paragraphs):
    document = docx.Document()
    document.styles["Normal"].font.name = document.styles["Heading 1"].font.name = "House Sans"
    document.sections[0].header.paragraphs[0].text = "Board paper · {{title}}"
    document.sections[0].page_width, document.sections[0].left_margin = Mm(150), Mm(10)
    document.sections[0].right_margin = Mm(10)
    for text in paragraphs:
        document.add_paragraph(text)
    return document


def exported(data, report=None):
    return docx.Document(BytesIO(export(report or full_report(), "docx", template=data)))


def repacked(data, change):
    source, file = ZipFile(BytesIO(data)), BytesIO()
    with ZipFile(file, "w") as target:
        for name in source.namelist():
            target.writestr(name, change(source.read(name)))
    return file.getvalue()


def test_the_look_is_the_templates_and_the_content_is_unchanged():
    data = saved(template("Sample text"))
    document = exported(data)
    assert document.styles["Heading 1"].font.name == "House Sans"
    assert (document.styles["Table Text"].font.name, document.styles["Table Text"].base_style.name) == (None, "Normal")
    assert document.sections[0].header.paragraphs[0].text == "Board paper · Do heat pumps pay off?"
    assert round(sum(column.width.mm for column in document.tables[0].columns)) == 130
    assert text_in(full_report(), "docx", template=data) == text_in(full_report(), "docx")


def test_a_cover_and_a_closing_page_stay_round_the_report():
    document = exported(saved(template("{{title}}", "{{ Date }}, r{{revision}}, {{other}}", "{{report}}", "The end")))
    texts = [paragraph.text for paragraph in document.paragraphs]
    assert texts[:3] == ["Do heat pumps pay off?", "2026-01-10, r7, {{other}}", "Revision 7 · 2026-01-10"]
    assert texts[-2:] == ["Field trial, 2023-11-20. trial.pdf", "The end"]


@pytest.mark.parametrize("seed", range(8))
def test_a_field_is_filled_however_word_has_cut_it_and_its_value_stays_text(seed):
    text, document = "A {{title}} and {{revision}}{{title}}.", template("", "{{report}}")
    cuts = [0, *sorted(random.Random(seed).choices(range(len(text)), k=2 * seed)), len(text)]
    for start, end in pairwise(cuts):
        document.paragraphs[0].add_run(text[start:end])
    filled = exported(saved(document), report_of(title="<b> {{revision}}"))
    assert filled.paragraphs[0].text == "A <b> {{revision}} and 1<b> {{revision}}."


def test_an_earlier_report_as_template_leaves_none_of_its_text_in_the_file():
    table = block("table", "Secret | Cost", *(said(f"Secret {n} | {n}", "cold") for n in range(1, 4)))
    earlier = docx.Document(BytesIO(export(report_of(table, title="Secret"), "docx")))
    earlier.add_comment(earlier.paragraphs[0].runs, "Secret remark", author="Secret")
    earlier.core_properties.subject = "Secret"
    file = ZipFile(BytesIO(export(report_of(block("paragraph", "New."), quotes={}), "docx", template=saved(earlier))))
    assert [name for name in file.namelist() if "chart" in name] == []
    for words in (b"Secret", b"Field trial", b"example.org"):
        assert [name for name in file.namelist() if words in file.read(name)] == []


def test_a_header_that_the_last_section_inherits_stays():
    document = template("Cover")
    document.add_section(WD_SECTION.NEW_PAGE)
    assert exported(saved(document)).sections[-1].header.paragraphs[0].text.startswith("Board paper")


def test_a_dotx_with_no_lists_and_few_styles_gives_a_document():
    document = template()
    for style in [style for style in document.styles if style.name != "Normal"]:
        style.delete()
    document.part.drop_rel(next(key for key, link in document.part.rels.items() if "numbering" in link.reltype))
    data = repacked(saved(document), lambda part: part.replace(b"document.main+xml", b"template.main+xml"))
    assert text_in(full_report(), "docx", template=data) == text_in(full_report(), "docx")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"%PDF-1.7",
        lambda data: data[:2000],
        lambda data: repacked(data, lambda part: part[:200]),
        lambda data: repacked(data, lambda part: part.replace(b"document.main+xml", b"macroEnabled.main+xml")),
    ],
)
def test_what_is_not_a_word_file_is_refused(spoil):
    with pytest.raises(TemplateError, match=r"Save it as \.docx"):
        exported(spoil(saved(template())))


def test_a_place_for_the_report_within_a_table_is_refused():
    document = template()
    document.add_table(1, 1).cell(0, 0).text = "{{report}}"
    with pytest.raises(TemplateError, match="paragraph of its own"):
        exported(saved(document))
