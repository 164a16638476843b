import random
import sqlite3
from contextlib import closing
from datetime import date
from itertools import accumulate

import pytest

from research.sources import copies, index_rows, packing
from research.sources.index import Document, Index, rank
from research.text.search_words import words_in, words_sought

FILLER = "The weather was mild and the staff went about their work as they always do. " * 9
SAME = [
    ("KT200", "KT-200"),
    ("KT-200", "KT200"),
    ("kt 200", "KT-200"),
    ("ISO9001", "ISO 9001"),
    ("email", "e-mail"),
    ("cash flow", "cashflow"),
    ("R&D", "R&D"),
    ("USA", "U.S.A."),
    ("US", "U.S."),
    ("c#", "C#"),
    ("3400000", "3,400,000"),
    ("3,400,000", "3400000"),
    ("3400000", "3.400.000"),
    ("3400000", "3\u202f400\u202f000"),
    ("3400000", "3'400'000"),
    ("3400000", "34,00,000"),
    ("3400000", "3.4 million"),
    ("3400000", "340万"),
    ("3400", "٣٤٠٠"),
    ("12.5", "12,5"),
    ("2031", "FY31"),
    ("поставка", "поставками"),
    ("مدرسة", "والمدرسة"),
    ("חברה", "בחברה"),
    ("εταιρεία", "εταιρείας"),
    ("กำไร", "ปีนี้กำไรสุทธิลดลง"),
    ("ລາຍຮັບ", "ປີນີ້ລາຍຮັບເພີ່ມ"),
    ("Schroeder", "Schröder"),
    ("Schröder", "Schroeder"),
    ("Schroder", "Schröder"),
    ("Grosse", "Große"),
    ("Lodz", "Łódź"),
    ("color", "colour"),
    ("analyse", "analyze"),
    ("center", "centres"),
]


def best(query, *texts):
    return [hit.document_id for hit in rank(query, [Document(n, "", text) for n, text in enumerate(texts)], 5)]


def report(number, company, year, *pages, title="", name=""):
    texts = [f"{page}\n\n" for page in (f"{company} in {year}. {FILLER}", *pages, *[FILLER] * 8)]
    return Document(number, title, "".join(texts), name, page_starts=[0, *accumulate(map(len, texts[:-1]))])


@pytest.mark.parametrize(("query", "written"), SAME)
def test_a_word_is_found_however_it_is_written(query, written):
    assert best(query, "Nothing of the kind, in 1999.", f"See {written} here.") == [1]


@pytest.mark.parametrize(
    ("query", "wanted", "other"),
    [
        ("C++", "It is written in C++.", "Plan C needs vitamin C."),
        ("F#", "It is written in F#.", "Plan F failed."),
        ("C", "It is written in C.", "It is written in C++."),
        ("WHO advice", "The WHO gave some advice last spring.", "Advice on who pays."),
        ("1.25", "It rose 1.25 points.", "It rose 125 points."),
    ],
)
def test_words_that_look_alike_are_told_apart(query, wanted, other):
    assert best(query, other, wanted)[0] == 1


def test_words_are_stemmed_in_their_documents_language():
    german = "Die Zahlungen der Gesellschaft wurden nach den Regeln des Jahres geprüft und nicht beanstandet."
    assert best("Zahlung", FILLER, german) == [1]


def test_any_text_has_words_that_the_index_can_hold_and_find(tmp_path):
    chance = random.Random(3)
    scraps = [*"aZß1٣²½.,'-_&/+# \n万語กาйعهְ́İ\u00ad", "IT", "000", " million", "FY", "U.S."]
    texts = ["".join(chance.choices(scraps, k=chance.randint(1, 10))) for _ in range(150)]
    index = Index(tmp_path / "index.sqlite3")
    index.add(Document(number, text, text, text) for number, text in enumerate(texts))
    for number, text in enumerate(texts):
        assert all(form and " " not in form for word in words_in(text) for form in word.forms)
        if words_sought(text):
            assert index.search(text, 1, [number]), text
            assert number in index.holding(text), text


@pytest.mark.parametrize("label", ["title", "name"])
def test_a_question_that_names_a_document_and_year_finds_a_page_that_says_neither(label):
    reports = [
        report(number, "", "", f"Dividends were paid. {FILLER}", **{label: f"{company}_{year}.pdf"})
        for number, (company, year) in enumerate((c, y) for c in ("Norwick", "Tessel") for y in (2030, 2031))
    ]
    assert rank("What dividends did Tessel pay in FY2030?", reports, 1)[0].document_id == 2


def test_a_document_is_found_by_its_date_and_a_passage_by_its_section():
    minutes = [Document(year, "Minutes", "The board met.", published=date(year, 5, 1)) for year in (2029, 2030)]
    assert rank("board 2030", minutes, 1)[0].document_id == 2030
    text = f"# Leases\n\n{FILLER * 2}\n\n# Pensions\n\n{FILLER * 2}"
    assert {hit.heading for hit in rank("pensions", [Document(1, "", text)], 9)} == {"Pensions"}


def test_a_question_about_an_amount_prefers_the_table_and_others_the_prose():
    prose, table = "Stock is counted yearly by the clerks.", "Stock: 1,204; 1,377; 1,456; 1,502; 1,611; 1,720."
    assert best("How much stock?", prose, table) == [1, 0]
    assert best("stock", prose, table) == [0, 1]


def test_the_wording_of_a_request_does_not_outweigh_its_subject():
    assert best("Please explain the dividend", "Please explain.", "A dividend.", "No dividend.")[0] != 0


def test_passages_stay_on_their_page_and_a_search_keeps_to_the_given_documents(tmp_path):
    index = Index(tmp_path / "index.sqlite3")
    reports = [report(number, "Norwick", 2030, "Otters.", "Herons.") for number in range(3)]
    index.add(reports)
    index.remove([0])
    (hit,) = index.search("otters", 5, among=[0, 2])
    assert (hit.document_id, index.text(2, hit.start)) == (2, "Otters.")
    assert index.search("otters", 5, among=[]) == []


def test_an_index_of_an_earlier_version_is_emptied_to_be_filled_again(tmp_path):
    with closing(sqlite3.connect(tmp_path / "index.sqlite3")) as old:
        old.executescript(
            """CREATE TABLE document (id INTEGER PRIMARY KEY, name TEXT); INSERT INTO document VALUES (1, '');
            CREATE TABLE passage (id INTEGER PRIMARY KEY);
            CREATE VIRTUAL TABLE words USING fts5(title, heading, body);"""
        )
    index = Index(tmp_path / "index.sqlite3")
    assert index.labels() == {}
    index.add([Document(1, "", "Otters float.")])
    assert Index(index.path).search("otter", 1)


def test_a_long_text_has_one_fingerprint_however_it_is_cut_up(monkeypatch):
    text = " ".join(f"w{number}" for number in random.Random(1).choices(range(50), k=200))
    whole = copies.fingerprint(text)
    monkeypatch.setattr(copies, "_STRETCH", copies.re.compile(r".{1,40}\S*"))
    assert copies.fingerprint(text) == whole


def test_a_search_gives_the_same_whichever_words_are_packed(tmp_path, monkeypatch):
    chance = random.Random(5)
    vocabulary = ["otter", "heron", "KT-200", "3,400", "売上高", "weir", *(f"reed{letter}" for letter in "abcdefghij")]

    def words(count):
        return " ".join(chance.choices(vocabulary, [1 / n**2 for n in range(1, len(vocabulary) + 1)], k=count))

    texts = ["\n\n".join(words(90) for _ in range(size)) for size in (1, 30, 4, 12)]
    queries = ["高", *vocabulary, *(words(3) for _ in range(20))]

    def results(often):
        monkeypatch.setattr(packing, "_OFTEN", often)
        monkeypatch.setattr(index_rows, "RUN", 5)
        index = Index(tmp_path / f"{often}.sqlite3")
        index.add(Document(number, "", text) for number, text in enumerate(texts))
        index.remove([3])
        index.add([Document(4, "", "A weir.")])  # takes the removed one's rows
        return [(index.search(query, 20), index.holding(query)) for query in queries]

    unpacked = results(10**6)
    assert any(hits and holders for hits, holders in unpacked)
    assert results(1) == results(8) == unpacked
