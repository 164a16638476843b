"""What every format must hold."""

from dataclasses import replace

import pytest

from research.drafts.draft import Draft, State
from research.exports.formats import FORMATS
from research.exports.report import Quote, Reference, Report
from research.text.languages import LANGUAGES
from tests.exports.reports import block, full_report, report_of, said, squeezed, text_in

pytestmark = pytest.mark.parametrize("name", FORMATS)


def assert_in_order(text, *parts):
    position = 0
    for part in parts:
        position = text.find(squeezed(part), position)
        assert position >= 0, part


def test_the_summary_leads_and_the_references_come_last(name):
    text = text_in(full_report(), name, evidence=True)
    assert_in_order(
        text,
        *("Do heat pumps pay off?", "Revision 7 · 2026-01-10", "Partial report: the time limit was reached"),
        *("Summary", "Findings", "Cold weather", "Works in frost", "A quoted remark.", "heat(<all>)"),
        *("Where sources disagree", "Open questions", "How long do they last?", "Evidence", "References"),
        "Heat pump survey, example.org, 2025-03-04, read 2026-01-09. https://example.org/survey?a=1&b=2",
        "Field trial, 2023-11-20. trial.pdf",
    )
    assert "Nothingyet" not in text


def test_a_language_with_a_region_has_that_languages_labels(name):
    text = text_in(replace(full_report(), language="pt-br"), name)
    assert_in_order(text, "Versão 7", LANGUAGES["pt"].references, "consultado em")


def test_only_sentences_in_doubt_are_marked(name):
    assert squeezed(
        "Sales rose by 12% in 2024. [1] An installation costs 11,000 euros. [1] [disputed] "
        "Sales will double. [1] [doubtful: the quote gives no forecast] Installers are scarce. [unverified] "
        "Noise is rarely a problem. [2, p. 4] [unchecked] So demand is likely to last. Cold weather"
    ) in text_in(full_report(), name)


@pytest.mark.parametrize("kind", ["paragraph", "item", "quote", "table"])
def test_a_doubtful_sentence_is_marked_wherever_it_stands(name, kind):
    report = report_of(block(kind, "First", said("Claim", "sales", state=State.DOUBTFUL)), language="ja")
    assert text_in(report, name, evidence=True).count(f"Claim[1][{LANGUAGES['ja'].doubtful}]") == 2


def test_a_disputed_sentence_shows_both_quotes_with_their_sources(name):
    assert_in_order(
        text_in(full_report(), name),
        "Where sources disagree",
        "“A typical installation costs 11,000 euros.” — Heat pump survey, example.org, 2025-03-04",
        "“The median installation cost 14,500 euros.” — Field trial, 2023-11-20 [2, p. 9]",
    )


def test_the_evidence_appendix_is_optional_and_quotes_as_written(name):
    assert "the*third*rise" in text_in(full_report(), name, evidence=True)
    assert "third" not in text_in(full_report(), name)


def test_pages_of_one_reference_share_a_citation(name):
    assert "Claim.[1][2,pp.4,9]" in text_in(
        report_of(block("paragraph", said("Claim.", "rival", "sales", "cold"))), name
    )


@pytest.mark.parametrize("language", ["en", "ja", "zh", "ko"])
def test_mixed_scripts_and_a_ragged_table_are_searchable(name, language):
    texts = [
        "日本語の報告書です。",
        "这是简体中文",
        "這是繁體",
        "한국어 보고서",
        "Отчёт",
        "Ελληνικά",
        "Łódź Việt",
        "a → b ≥ c ✓",
    ]
    report = report_of(
        block("paragraph", *texts), block("table", "項目 | 值", "하나", "a | b | 余り"), language=language
    )
    assert_in_order(text_in(report, name), *texts, "項目值", "하나", "ab余り")


def test_markup_from_any_source_stays_text(name):
    text = '<script>x()</script> <a hx-get="/x" href="y">z</a> ![i](http://example.com/i) &amp; <font name="no">'
    quotes = {"q": Quote(text, Reference(1, text, "javascript:x()", publisher=text))}
    claim = said(text, "q", state=State.DOUBTFUL, reason=text)
    report = report_of(block("heading", text), block("paragraph", claim), title=text, partial=text, quotes=quotes)
    assert text_in(report, name, evidence=True).count(squeezed(text)) == 12


def test_characters_that_files_cannot_hold_are_dropped(name):
    text = "a\x00b\x1bc\ud800d\uffffe\u202ef"
    report = report_of(block("paragraph", text), block("code", text), title=text, language=text)
    assert text_in(report, name).count("abcdef") >= 3


def test_an_empty_report_has_only_its_title(name):
    assert text_in(Report("Nothing", Draft()), name).startswith("NothingRevision1")
    assert "References" not in text_in(Report("", Draft()), name)


def test_oversized_and_oddly_nested_content_loses_nothing(name):
    report = report_of(
        block("heading", "Deep", depth=6),
        block("item", "Indented", marker="-", depth=40),
        block("table", " | ".join(f"c{n}" for n in range(70)), "x"),
        block("table", "Head | Long", "Tall | " + "word " * 1500 + "bottom"),
        block("table", "head " * 1500 + "| Long", "under"),
        block("paragraph", "長い文章。" * 700 + "終わり"),
        block("code", "w" * 500 + "\n" * 80 + "last"),
    )
    text = text_in(replace(report, title="Why? " * 1200), name)
    assert_in_order(text, "Deep", "Indented", "c69", "bottom", "under", "終わり", "last")
    assert (text.count("word"), text.count("head"), text.count("章")) == (1500, 1500, 700)
