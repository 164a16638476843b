import random
from datetime import date

import pytest

from research.sources.readers import read_bytes
from research.sources.readers.decoding import decode
from research.sources.readers.headers import parse_date
from research.sources.reading import Unreadable
from research.text.words import printable
from tests.sources.readers.files import paragraphs, read, refusal


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_reads_alike_however_it_was_saved(encoding, newline):
    text = "The café’s tea costs £5, which\nis “cheap”.\n\nCosts fell.\n".replace("\n", newline)
    assert paragraphs(text.encode(encoding), "a.txt") == ["The café’s tea costs £5, which is “cheap”.", "Costs fell."]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("It’s fine.", "cp1252"),
        ("Tea £5 Coffee £7", "cp1252"),
        ("José Peña, São Paulo", "cp1252"),
        ("Größe: 5 €", "cp1252"),
        ("東京の売上は前年より増えた。", "cp932"),
        ("北京的销售额比去年增加了。", "gbk"),
        ("서울의 매출이 작년보다 늘었다.", "cp949"),
        ("Это отчёт о продажах за год.", "cp1251"),
        ("Item,Price (£)", "cp1252"),
        ("Crème £3, tea £2", "cp1252"),
        ("Sprzedaż w Łodzi wzrosła o pięć procent.", "cp1250"),
        ("Sprzedaż w Łodzi wzrosła o pięć procent.", "iso8859-2"),
        ("Příliš žluťoučký kůň úpěl ďábelské ódy.", "cp1250"),
        ("Satışlar İstanbul'da yüzde beş arttı.", "cp1254"),
        ("Οι πωλήσεις αυξήθηκαν.", "cp1253"),
        ("ارتفعت المبيعات هذا العام", "cp1256"),
        ("→ ★★ ⚠ ┌──┐ é", "utf-8"),
        pytest.param("plain " * 50_000 + "é", "utf-8", id="late accent"),
    ],
)
def test_usual_code_pages_are_understood(text, encoding):
    assert read(text.encode(encoding), "a.txt").text == text


def test_a_short_log_is_read_without_its_colour_codes():
    log = "\x1b]0;build\x07\x1b[2K\x1b[1;32m7 passed\x1b(B\x1b[m"
    assert read(log, "a.txt").text == "7 passed"


def test_text_keeps_lines_that_were_not_wrapped():
    text = "Notes\n=====\nBuy milk\nCall Berlin\n- first\n- second\n\n\x1b[32mAll good\x1b[0m" + " " * 200
    assert paragraphs(text, "a.txt") == ["# Notes", "Buy milk", "Call Berlin", "- first", "- second", "All good"]


def test_unwrapping_adds_no_space_in_japanese_or_after_a_hyphen():
    text = "東京の売上は\n増えた。\n\nA free-\nthreaded build, pre-\nand post-release."
    assert paragraphs(text, "a.md") == ["東京の売上は増えた。", "A free-threaded build, pre- and post-release."]


def test_markdown_becomes_prose():
    text = (
        "## Results\n\nSee **the** [filing](http://example.com)[^1] on\nList<String>.\n\n- one\n- two\n\n"
        "| Year | Revenue |\n|---|---|\n| 2024 | 12 |\n\n```sh\n# install\n\nmake\n```\n\n"
        "<!-- hidden -->\n<div>Kept <script>gone()</script></div>\n\n[^1]: Audited."
    )
    assert paragraphs(text, "a.md") == [
        "# Results",
        "See the filing[^1] on List<String>.",
        "one",
        "two",
        "Year: 2024; Revenue: 12",
        "```\n# install\nmake\n```",
        "Kept",
        "[^1] Audited.",
    ]


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: Q1: up\ntags:\n  - a\ndate: 2024-03-05\n---",
        '+++\ntitle = "Q1: up"\ntags = "a"\ndate = 2024-03-05T10:00:00Z\n+++',
    ],
)
def test_front_matter_gives_title_and_date(front):
    reading = read(f"{front}\n# Other\n\nText.", "a.md")
    assert (reading.title, reading.published) == ("Q1: up", date(2024, 3, 5))
    assert reading.text == "tags: a\n\n# Other\n\nText."


def test_title_falls_back_to_the_heading_and_then_the_name():
    assert read("# Plan\n\nText.", "a.md").title == "Plan"
    assert read("Text.", "notes/b.md").title == "b.md"


def test_a_numbered_series_is_titled_as_people_cite_it():
    reading = read("XEP: 12\nTitle: Faster\n  ``import``\nStatus: Final\nCreated: 13-Mar-2025\n\nText.", "a.rst")
    assert (reading.title, reading.published) == ("XEP 12: Faster import", date(2025, 3, 13))
    assert "Status: Final" in reading.text


@pytest.mark.parametrize(
    ("text", "day"),
    [("2024-02-01", date(2024, 2, 1)), ("01.02.2024", date(2024, 2, 1)), ("01/02/2024", None), ("March", None)],
)
def test_a_date_is_never_guessed(text, day):
    assert parse_date(text) == day


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (":pep:`703` and :rfc:`0793#page-2`, :ref:`this <x>`, :func:`~a.b`", ["PEP 703 and RFC 793, this, b"]),
        ("A `link\n<http://example.com>`__, docs_ and **bold** [1]_.", ["A link, docs and bold."]),
        ("``*args`` and __init__ and 2 * 3 * 4", ["*args and __init__ and 2 * 3 * 4"]),
        ("=====\nTitle\n=====\n\nPart\n----\nText.\n\n----\n", ["# Title", "# Part", "Text."]),
        ("Run::\n\n    # a\n\n    b\n\nDone.", ["Run:", "```\n# a\nb\n```", "Done."]),
        ("* one\n  more\n* two\n\n  again", ["one more", "two", "again"]),
        (
            ".. note:: Mind\n   this.\n\n.. a comment\n\n.. _x: http://example.com\n\n.. [1] Note.",
            ["Mind this.", "[1] Note."],
        ),
        (
            ".. list-table:: Cost\n   :widths: auto\n\n   * -\n     - Zen\n   * - One\n     - 5%",
            ["Cost", "One; Zen: 5%"],
        ),
        ("==== ====\nYear Sum\n==== ====\n2024 12\n==== ====", ["Year: 2024; Sum: 12"]),
        ("+---+---+\n| A | B |\n+===+===+\n| x | y |\n|   | z |\n+---+---+", ["A: x; B: y z"]),
    ],
)
def test_restructured_text_becomes_prose(source, expected):
    assert paragraphs(source, "a.rst") == expected


@pytest.mark.parametrize(
    "table",
    [
        'City,Sum\nLyon,"1,5"\nOslo,2\n',
        "City;Sum\r\nLyon;1,5\r\n;\r\n\r\nOslo;2",
        "City\tSum\t\nLyon\t1,5\t\nCity\tSum\t\nOslo\t2\t\n",
        "sep=|\n|City|Sum\n|Lyon|1,5\n|Oslo|2\n",
    ],
)
def test_rows_keep_their_headers(table):
    assert paragraphs(table, "a.csv") == ["City: Lyon; Sum: 1,5", "City: Oslo; Sum: 2"]


def test_a_title_above_a_table_is_not_its_header():
    assert paragraphs("Sales, by city;\n\nCity;Sum\nLyon;1\n", "a.csv") == ["Sales, by city", "City: Lyon; Sum: 1"]


def test_a_row_of_units_joins_the_header():
    assert paragraphs("City,Sum\n,$m\nLyon,1\n", "a.csv") == ["City: Lyon; Sum ($m): 1"]


@pytest.mark.parametrize("header", [",2023,,2024,\nCity,Q1,Q2,Q1,Q2", "City,2023,,2024,\n,Q1,Q2,Q1,Q2"])
def test_a_merged_header_reaches_over_its_columns(header):
    expected = "City: Lyon; 2023 (Q1): 1; 2023 (Q2): 2; 2024 (Q1): 3; 2024 (Q2): 4"
    assert paragraphs(f"{header}\nLyon,1,2,3,4\n", "a.csv") == [expected]


def test_a_first_row_of_figures_is_not_a_header_but_years_are():
    assert paragraphs("Lyon,1\nOslo,2\n", "a.csv") == ["Lyon; 1", "Oslo; 2"]
    assert paragraphs(",2023,2024\nLyon,1,2\n", "a.csv") == ["Lyon; 2023: 1; 2024: 2"]


def test_a_number_sign_does_not_make_a_row_a_heading():
    assert read("# of units,City\n3,Lyon\n", "a.csv").text == "#\xa0of units: 3; City: Lyon"


def test_a_corpus_gives_a_reading_a_row():
    rows = '{"id": 0, "title": "A", "text": "One\u2028two."}\n\n{"id": "b", "title": "Only a title", "text": NaN}\n'
    readings = read_bytes(rows.encode(), "a.jsonl")
    assert [(r.external_id, r.title, r.text) for r in readings] == [
        ("0", "A", "One two."),
        ("b", "Only a title", "Only a title"),
    ]


def test_a_bad_corpus_row_is_named():
    assert "Line 2 is not valid JSON" in refusal(b'{"text": "a"}\n{"text": ', "a.jsonl")
    assert 'Line 1 has no "text"' in refusal(b'{"body": "a"}', "a.jsonl")


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.rst", "a.csv"])
def test_any_jumble_of_markup_reads_as_clean_text(name):
    chance = random.Random(name)
    scraps = [
        "\n",
        "\n\n",
        "  ",
        "word",
        "語",
        "* ",
        "# ",
        "`",
        "::",
        ".. ",
        "== ==",
        "===",
        "+--+",
        "|",
        '"',
        ",",
        "---",
    ]
    scraps += [".. list-table::", ".. csv-table::", ":a: ", "[1]", "<div>", "<table><td>", "\t", "\f", "Title: ", "1. "]
    for _ in range(300):
        source = "".join(chance.choices(scraps, k=30))
        try:
            text = read(source, name).text
        except Unreadable as error:
            assert "empty" in str(error), source
        else:
            assert text == printable(text).strip() and "\n\n\n" not in text, source


@pytest.mark.parametrize(
    ("status", "title"),
    [
        ("Rejected", "Pumps (rejected)"),
        ("SUPERSEDED by ADR 9", "Pumps (superseded)"),
        ("Final", "Pumps"),
        ("Proposed Standard", "Pumps"),
        ("Accepted, not withdrawn", "Pumps"),
    ],
)
def test_a_title_says_when_its_document_is_not_in_force(status, title):
    fields = f"Title: Pumps\nStatus: {status}\n"
    assert read(f"{fields}\nText.", "a.txt").title == read(f"---\n{fields}---\nText.", "a.md").title == title


@pytest.mark.parametrize("nuls", [1, 400])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Umsatz für 2024: 12 €", "utf-8"),
        ("a,1", "utf-8"),
        ("売上は十二億円です", "utf-8"),
        ("José Peña, São Paulo", "cp1252"),
        ("Это отчёт о продажах за год.", "cp1251"),
    ],
)
def test_stray_nuls_do_not_change_the_encoding(text, encoding, nuls):
    for at in range(len(text) + 1):
        assert decode((text[:at] + "\0" * nuls + text[at:]).encode(encoding)).replace(" ", "") == text.replace(" ", "")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["Costs fell by 5%.", "Выручка выросла на 12%", "売上は十二億円です。\n"])
def test_utf_16_needs_no_byte_order_mark(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["", " ", "\n\n"])
def test_bytes_without_words_decode_too(text):
    assert decode(text.encode()) == text
