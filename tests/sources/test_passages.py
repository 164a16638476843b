import random
from itertools import pairwise

from research.sources.passages import Span, cut_passages
from research.text.words import count_words

SENTENCE = "The quick brown fox jumps over the very lazy dog. "


def test_a_short_document_is_one_passage_and_an_empty_one_none():
    assert cut_passages("\n# Fox\n\nIt jumps.\n") == [Span(1, 17, "Fox")]
    assert cut_passages(" \n") == []


def test_long_paragraphs_are_cut_between_sentences():
    for text, stop in ((SENTENCE * 300, "."), ("東京の売上は前の年よりも大きく増えた。" * 500, "。")):
        passages = [text[start:end] for start, end, _ in cut_passages(text)]
        assert all(passage.endswith(stop) for passage in passages)
        assert all(120 <= count_words(passage) <= 180 for passage in passages[:-1])


def test_a_passage_stays_under_its_heading():
    text = f"# One\n\n{SENTENCE * 15}\n\n# Two\n\n```\n# comment\n```\n\n{SENTENCE * 15}"
    assert [span.heading for span in cut_passages(text)] == ["One", "Two"]


def test_passages_are_ordered_bounded_and_lose_no_word():
    chance = random.Random(1)
    scraps = [SENTENCE, SENTENCE * 20, "\n\n", "\n", "\n\n# Part\n\n", "x" * 3000, "語" * 500, "word " * 300, "*", "`"]
    for _ in range(60):
        text = "".join(chance.choices(scraps, k=12))
        spans = cut_passages(text)
        assert all(one.end <= other.start for one, other in pairwise(spans))
        assert all(0 < end - start <= 2400 for start, end, _ in spans)
        kept = "".join(text[start:end] for start, end, _ in spans)
        assert "".join(kept.replace("# Part", "").split()) == "".join(text.replace("# Part", "").split())


def test_lines_in_capitals_head_the_passages_of_a_long_text_that_marks_no_headings():
    body = "\n\n".join(["The firm rents its offices in many towns. " * 15] * 40)
    text = f"ITEM 2. PROPERTIES\n\n{body}\n\nEMEA 1,985 1,619\n\n{body}\n\nEMPLOYEES\n\nWe employ twelve people."
    *others, last = cut_passages(text)
    assert {span.heading for span in others} == {"ITEM 2. PROPERTIES"}
    assert (last.heading, text[last.start : last.end]) == ("EMPLOYEES", "EMPLOYEES\n\nWe employ twelve people.")
