from bisect import bisect_right
from io import BytesIO
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import ImageOps
from pypdfium2 import PdfDocument
from reportlab.pdfgen.canvas import Canvas

from research.sources.readers import limits
from research.sources.readers.pdf_glyphs import _mend_ligatures
from tests.sources.readers.files import column, paragraphs, pdf, read, refusal, saved


def test_lines_become_paragraphs_across_columns():
    left = column(
        "The free-threaded build is now offi-",
        "cially supported, and so is the free-",
        "threaded installer for users of the",
    )
    right = column("Windows and the Linux platforms.", "", "Costs fell.", x=320)
    data = pdf([(72, 740, 18, "Report"), *left, *right])
    assert paragraphs(data, "download") == [
        "# Report",
        "The free-threaded build is now officially supported, and so is the free-threaded installer for users of the "
        "Windows and the Linux platforms.",
        "Costs fell.",
    ]
    assert read(data, "a.pdf").title == "Report"


def test_an_offset_gives_its_page_even_after_blank_ones():
    reading = read(pdf([], column("Second."), [], column("Fourth."), []), "a.pdf")
    assert [bisect_right(reading.page_starts, reading.text.index(word)) for word in ("Second", "Fourth")] == [2, 4]


def test_a_running_header_is_read_once_and_page_numbers_never():
    pages = [[(72, 810, 9, "Annual report"), *column(f"Fact {n}."), (300, 30, 9, f"Page {n} of 3")] for n in (1, 2, 3)]
    assert paragraphs(pdf(*pages), "a.pdf") == ["Annual report", "Fact 1.", "Fact 2.", "Fact 3."]


def test_the_letters_of_one_arabic_glyph_are_put_back_in_order():
    characters = SimpleNamespace(get_charbox=["kha", "ligature", "ligature", "lam"].__getitem__)
    assert _mend_ligatures(characters, "خالل") == "خلال"


def test_locked_damaged_and_overlong_files_name_their_cause(monkeypatch):
    assert "password" in refusal(pdf(column("Text."), encrypt="secret"), "a.pdf")
    assert "damaged" in refusal(pdf(column("Text."))[:200], "a.pdf")
    monkeypatch.setattr(limits, "MAX_PAGES", 1)
    assert "more than 1 pages" in refusal(pdf([], []), "a.pdf")


def drawn(draw):
    canvas = Canvas(file := BytesIO())
    canvas.setFont("Helvetica", 10)
    draw(canvas)
    canvas.showPage()
    canvas.save()
    return file.getvalue()


def test_columns_are_read_in_turn_however_they_were_drawn():
    left = ["The northern plant raised its output by a", "fifth during the year and hired ninety new", "staff in May."]
    right = ["The southern plant closed two lines and", "lost four million after a flood in March,", "and stays shut."]
    lines = column(*left) + column(*right, x=320)
    for order in (lines, sorted(lines, key=lambda line: -line[1]), lines[::-1]):
        assert paragraphs(pdf(order), "a.pdf") == [" ".join(left), " ".join(right)]


@pytest.mark.parametrize("by_rise", [True, False])
def test_raised_text_never_joins_its_number(by_rise):
    def draw(canvas):
        text = canvas.beginText(72, 700)
        for words, size, rise in (("It held 10", 10, 0), ("8", 7, 4), (" cells of CO", 10, 0), ("2", 7, -2)):
            text.setFont("Helvetica", size)
            if by_rise:
                text.setRise(rise)
            else:
                text.setTextOrigin(text.getX(), 700 + rise)
            text.textOut(words)
        canvas.drawText(text)

    assert read(drawn(draw), "a.pdf").text == "It held 10^8 cells of CO2"


def test_struck_and_unseen_text_is_left_out_and_underlined_text_stays():
    def draw(canvas):
        canvas.drawString(72, 700, "The fee is 900 750 dollars.")
        start, end = (72 + canvas.stringWidth(words) for words in ("The fee is ", "The fee is 900"))
        canvas.line(start, 703, end, 703)
        canvas.line(72, 698.5, 190, 698.5)
        canvas.drawString(72, 600, "Unpainted.", mode=3)
        canvas.drawString(72, -50, "Off the page.", mode=0)
        canvas.setFillColor("black")
        canvas.rect(60, 490, 200, 30, fill=1)
        canvas.setFillColor("white")
        canvas.drawString(72, 550, "White on white.", mode=0)
        canvas.drawString(72, 500, "White on black.", mode=0)

    assert paragraphs(drawn(draw), "a.pdf") == ["The fee is 750 dollars.", "White on black."]


def test_answers_ticks_and_comments_are_read():
    def draw(canvas):
        canvas.drawString(72, 700, "Applicant:")
        canvas.acroForm.textfield(name="a", value="Tarn Mills", x=200, y=694, height=18)
        canvas.acroForm.textfield(name="Town", value="Bergen", x=200, y=394, height=18)
        for x, label, is_ticked in ((72, "Insured", True), (172, "Bonded", False)):
            canvas.acroForm.checkbox(name=label, checked=is_ticked, x=x, y=598, size=10)
            canvas.drawString(x + 14, 600, label)
        for x, label in ((72, "Yes"), (172, "No")):
            canvas.rect(x, 499, 9, 9)
            canvas.drawString(x + 14, 500, label)
        canvas.lines([(172, 499, 181, 508), (172, 508, 181, 499)])
        canvas.textAnnotation("Ask for proof.", Rect=(300, 700, 320, 720))

    assert paragraphs(drawn(draw), "a.pdf") == [
        "Applicant: Tarn Mills",
        "☒ Insured ☐ Bonded",
        "☐ Yes ☒ No",
        "Town: Bergen",
        "Comment: Ask for proof.",
    ]


@pytest.mark.parametrize("turns", range(4))
def test_a_line_has_its_box_on_the_page_as_shown(turns):
    document = PdfDocument(pdf(column("Only this line stands on the page.")))
    document[0].set_rotation(90 * turns)
    picture = document[0].render().to_pil().convert("L")
    ink = np.divide(ImageOps.invert(picture).getbbox(), picture.size * 2)
    (region,) = read(saved(document), "a.pdf").regions
    assert (region.start, region.end, region.page) == (0, 34, 1)
    assert region.box == pytest.approx(ink, abs=0.008)


def test_a_masthead_does_not_break_a_sentence_that_goes_on_in_the_next_column():
    masthead = [(72, 760, 18, "Notices"), *column("The Gazette", "Vol. 12", "6 August 2020", x=320, top=760)]
    left, right = (["and so the notice goes on in this way"] * 9 for _ in range(2))
    left[-1], right[0] = "until the column ends in the middle of", "a sentence that the next one takes up"
    reading = read(pdf(masthead + column(*left) + column(*right, x=320)), "a.pdf")
    assert "in the middle of a sentence that" in reading.text
    assert reading.text.index("The Gazette") < reading.text.index("and so")
