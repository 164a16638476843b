import pytest

from research.text.sentences import sentence_spans


@pytest.mark.parametrize(
    "sentences",
    [
        ["It is still in Phase I.", "Phase II comes next."],
        ["It ended with World War I.", "Prices then rose."],
        ["See appendix B.", "It lists the costs."],
        ["The law was signed by John F. Kennedy in 1962."],
    ],
)
def test_a_lone_capital_ends_a_sentence_unless_it_is_an_initial(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


def test_a_dotted_name_ends_no_sentence():
    sentences = ["It adds typing.Required to ASP.NET.", "Then it stops."]
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("売上は増えた。2017年度は減った。", 2),
        ("売上は増えた。pipは止まる。", 2),
        ("彼は「増えた。2倍だ」と言った。", 1),
    ],
)
def test_a_full_width_stop_ends_a_sentence_whatever_follows_unless_it_is_quoted(text, count):
    assert len(sentence_spans(text)) == count


def test_code_and_a_later_apostrophe_do_not_hold_sentences_together():
    text = "Aim for `lock.toml`, which is new. `pip` reads it. Check your tools' support first."
    assert len(sentence_spans(text)) == 3


@pytest.mark.parametrize(
    "sentences",
    [
        ["Its records end on 31 May.", "Fast Cars is second."],
        ["The lease runs to Dec.", "A renewal follows."],
        ["It closed on Jan. 5, 2020 for good."],
    ],
)
def test_a_month_ends_a_sentence_before_a_word_and_not_before_its_day(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences
