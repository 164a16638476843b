from bisect import bisect_right
from types import SimpleNamespace

from PIL import Image

from research.sources.readers import limits
from research.sources.readers.pdf_glyphs import _mend_ligatures
from tests.sources.readers.files import column, paragraphs, pdf, read, refusal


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


def test_a_scan_is_refused_even_with_a_scanners_stamp():
    picture = Image.new("L", (8, 8))
    assert "scan" in refusal(pdf([], picture=picture), "a.pdf")
    assert "scan" in refusal(pdf([(400, 20, 8, "Scanned with an app")], picture=picture), "a.pdf")
    assert "Recognised." in read(pdf(column(*["Recognised."] * 20), picture=picture), "a.pdf").text


def test_locked_damaged_and_overlong_files_name_their_cause(monkeypatch):
    assert "password" in refusal(pdf(column("Text."), encrypt="secret"), "a.pdf")
    assert "damaged" in refusal(pdf(column("Text."))[:200], "a.pdf")
    monkeypatch.setattr(limits, "MAX_PAGES", 1)
    assert "more than 1 pages" in refusal(pdf([], []), "a.pdf")
