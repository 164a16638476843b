"""What a writer gave reaches every format."""

from io import BytesIO

import docx
import pytest
from pypdf import PdfReader

from research.drafts.draft import State
from research.exports.formats import FORMATS
from tests.exports.reports import block, export, page_of, report_of, said, squeezed, text_in
from tests.text.replies import SOURCE_WORDS, STEPS, TABLE, checked


def written(markdown, evidence=""):
    return report_of(*checked(markdown, {"1": "sales", "2": "cold"}, evidence))


@pytest.mark.parametrize("name", FORMATS)
def test_a_sources_words_stay_as_they_are(name):
    text = f"Use {' and '.join(SOURCE_WORDS)}".replace(" and 【3】", "")
    assert squeezed(f"{text}. [1]") in text_in(written(f"{text} [F1].", text), name)


@pytest.mark.parametrize("name", FORMATS)
def test_citations_stay_in_their_cells(name):
    assert squeezed("Air 11,000 euros installed [1] Quiet [2, p. 4] None") in text_in(written(TABLE), name)


@pytest.mark.parametrize("name", FORMATS)
def test_a_formula_is_readable(name):
    assert squeezed("So (a + b)/2 ≤ x².") in text_in(written(r"So \(\frac{a + b}{2} \le x^2\)."), name)


@pytest.mark.parametrize("name", FORMATS)
def test_advice_has_no_mark(name):
    report = report_of(block("paragraph", said("Buy one.", state=State.ADVICE), "Then wait."))
    assert squeezed("Buy one. Then wait.") in text_in(report, name)


@pytest.mark.parametrize("word", ["euros", "ユーロ"])
def test_a_break_in_a_cell_is_a_line_break(word):
    report = written(TABLE.replace("euros", word))
    for name in ("md", "html"):
        assert page_of(report, name).find(".//td/br").tail.startswith("installed")
    assert f"{word}\ninstalled" in docx.Document(BytesIO(export(report, "docx"))).tables[0].cell(1, 1).text
    assert "\ninstalled" in PdfReader(BytesIO(export(report, "pdf"))).pages[0].extract_text()


@pytest.mark.parametrize("name", ["md", "html"])
def test_steps_are_one_list_that_holds_their_paragraphs_bullets_and_code(name):
    first, second, _ = page_of(written(STEPS), name).find("ol")
    assert (len(first.findall("ul/li")), first.findall("p")[-1].text) == (2, "Mind the frost.")
    assert second.find("pre").text_content().rstrip() == "if cold:\n\n    heat(rooms[1])"


def test_steps_count_on_past_their_code_on_paper():
    assert squeezed("heat(rooms[1]) 3. Wait.") in text_in(written(STEPS), "pdf")
    body = docx.Document(BytesIO(export(written(STEPS), "docx"))).element
    assert len(set(body.xpath("//w:numPr[w:ilvl/@w:val=0]/w:numId/@w:val")[:3])) == 1
