import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from research.sources.index import Document, Index
from research.sources.index import rank as rank_documents

DOCUMENTS = [
    (1, "Bees", "Bees pollinate orchards in spring."),
    (2, "Tides", "The moon causes tides near the café."),
    (3, "東京", "東京都の人口は増えている。猫も多い。"),
    (4, "报告", "北京的销售额比去年增加了。"),
    (5, "보고서", "서울의 매출이 늘었다."),
    (6, "रिपोर्ट", "दिल्ली में बिक्री बढ़ी।"),
]
FILLER = "Nothing else of any interest happened there during that long year. "


@pytest.fixture
def index(tmp_path):
    index = Index(tmp_path / "new" / "index.sqlite3")
    index.add(documents(DOCUMENTS))
    return index


def documents(rows):
    return (Document(*row) for row in rows)


def rank(query, rows, limit):
    return rank_documents(query, documents(rows), limit)


def ids(found):
    return [passage.document_id for passage in found]


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("Who pollinates an orchard?", 1),
        ("CAFE", 2),
        ("ｍｏｏｎ", 2),
        ("人口は？", 3),
        ("猫", 3),
        ("销售", 4),
        ("매출", 5),
        ("बिक्री", 6),
    ],
)
def test_words_are_found_in_any_form_and_script(index, query, wanted):
    assert ids(index.search(query, 5)) == [wanted]
    assert rank(query, DOCUMENTS, 5) == index.search(query, 5)


def test_any_text_is_a_safe_query(index):
    chance = random.Random(1)
    scraps = [
        '"',
        "*",
        "(",
        " NEAR ",
        " NOT ",
        " AND ",
        "title:",
        "-",
        "^",
        "\0",
        "\ud800",
        "'",
        "_",
        "語",
        "²",
        "〇",
        "\u0301",
    ]
    for _ in range(100):
        assert ids(index.search("".join(chance.choices(scraps, k=8)) + " moon", 1)) == [2]
    assert index.search("?!", 5) == index.search("", 5) == index.search("moon", 0) == []


def test_adding_again_replaces_and_removing_forgets(index):
    index.add(documents([(1, "Wasps", "Wasps sting."), (1, "Wasps", "Wasps sting."), (7, "Blank", "")]))
    index.remove([2, 99])
    assert Index(index.path).labels().keys() == {1, 3, 4, 5, 6, 7}
    assert ids(index.search("bees wasps moon", 5)) == [1]


def test_threads_share_one_file(tmp_path):
    def work(number):
        index = Index(tmp_path / "index.sqlite3")
        index.add([Document(number, "", f"Item w{number}.")])
        return ids(index.search(f"w{number}", 1))

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, range(18))) == [[number] for number in range(18)]


def test_titles_and_neighbouring_words_weigh_in():
    assert ids(rank("tides", [(1, "Moon", "About tides."), (2, "Tides", "About moon.")], 1)) == [2]
    assert ids(rank("free threading", [(1, "", "Threading is free."), (2, "", "Free threading is.")], 1)) == [2]


def test_the_subject_of_most_pages_still_counts():
    pages = [(n, "", f"Solar panel efficiency rose. {FILLER}") for n in range(3)] + [
        (3, "", f"A rising tide. {FILLER}")
    ]
    assert ids(rank("solar panel efficiency rising", pages, 4))[-1] == 3
    assert ids(rank("solar panel efficiency tide", [*pages[:2], pages[3]], 3))[-1] == 3


def test_prose_outranks_reference_lists():
    links = "[1] Tides and tides. https://example.com/tides\n\n" * 5
    text = f"# Causes\n\nThe moon causes tides. {FILLER * 12}\n\n"
    text += f"# References\n\n{'On tides. ' * 60}\n\n# Reading\n\n{links}"
    assert rank("tides", [(1, "", text)], 3)[0].heading == "Causes"


def test_a_document_that_the_best_passage_names_comes_along():
    documents = [
        (1, "Harbour bridge", "The harbour bridge was built by Northern Steel."),
        (2, "Northern Steel (company)", "Founded in Leeds."),
        (3, "Southern Steel", "Founded in Bath."),
    ]
    assert ids(rank("Where is the maker of the harbour bridge from?", documents, 5)) == [1, 2]
