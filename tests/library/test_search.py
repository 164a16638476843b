import random

import pytest

from research.library.labelling import rename
from research.library.shelves import matching
from tests.driving import begin, research
from tests.library.reports import listed, make_report, revise

TEXTS = {
    "english": "**Batteries** for Python 3.13 cost less in Zürich, says one_study of the company.",
    "codes": "The KT-200 runs C++ for 3,400,000 users in Köln, по договору.",
    "japanese": "東京都ではヒートポンプの補助金が2025年に増えた。",
    "chinese": "北京的热泵补贴在去年增加了。",
    "korean": "서울에서는 보조금이 늘었다.",
    "hindi": "दिल्ली में बिजली सस्ती है।",
}
FOUND = {
    "batteries": "english",
    "BATTER": "english",
    "companies": "english",
    "zurich  costs": "english",
    "ｐｙｔｈｏｎ　３．１３": "english",
    '"python" (study)': "english",
    "kt200 c++ 3400000 Koeln договора": "codes",
    "補助金": "japanese",
    "東京 ﾋｰﾄﾎﾟﾝﾌﾟ": "japanese",
    "2025年": "japanese",
    "た": "japanese",
    "热泵": "chinese",
    "泵": "chinese",
    "보조금": "korean",
    "बिजली": "hindi",
    "3.1": None,
    "python 補助金": None,
    "助補": None,
    "बजली": None,
}


def found(user, words):
    return [query.question for query in matching(user, words)]


def test_words_of_the_text_are_found_in_any_script(owner):
    for name, text in TEXTS.items():
        make_report(owner, name, text)
    assert {words: found(owner, words) for words in FOUND} == {w: [n] if n else [] for w, n in FOUND.items()}


@pytest.mark.parametrize(
    "words", ['"', "*", "heat OR NOT", "a' & !b:*", "%", "_", "\\", "NEAR(x y)", "x" * 5000, "\0z"]
)
def test_search_syntax_is_only_text(signed_in, report, words):
    assert listed(signed_in, q=words) == []


def test_any_stretch_of_unspaced_text_finds_it(owner):
    chance = random.Random(1)
    text = "".join(chance.choices("東京都熱源電力料金のはをヒートポンプ", k=80))
    make_report(owner, "long", text)
    for _ in range(60):
        start = chance.randrange(len(text))
        assert found(owner, text[start : start + chance.randint(1, 8)]) == ["long"]


def test_a_match_in_the_question_comes_before_a_newer_one_in_the_text(owner):
    make_report(owner, "Are tariffs fair?")
    make_report(owner, "What of prices?", "Tariffs rose.")
    assert found(owner, "tariff") == ["Are tariffs fair?", "What of prices?"]


def test_the_index_follows_revisions_and_names(owner, report):
    revise(report, "Boilers are cheaper.")
    rename(report.pk, "Council briefing")
    assert [bool(found(owner, words)) for words in ("boilers", "council city", "installers")] == [True, True, False]


def test_a_question_is_found_before_it_has_a_draft(owner):
    begin(owner, "Is geothermal viable?")
    assert found(owner, "geothermal") == ["Is geothermal viable?"]


def test_a_researched_report_is_found_by_a_cited_title(owner, standins):
    query = research(owner)
    source_id = next(claim.cites for claim in query.report.draft.claims if claim.cites)[0].split("-")[0]
    assert found(owner, query.sources.get(pk=source_id).title) == [query.question]


def test_other_peoples_reports_are_not_found(outsider, report):
    assert found(outsider, "installers") == []


def test_a_result_shows_the_sentence_that_matched(signed_in, report):
    page = signed_in.get("/", {"q": "installer north"}).text
    assert '<p class="excerpt">Installers are scarce in the north.</p>' in page
