import pytest

from research.checking.checkers import is_copy
from research.method.writers.extractive.statements import statements_in
from research.method.writers.extractive.wording import as_stated
from research.text.inline import plain
from tests.method.extractive.material import GRANT, NOISE, SAVING, passage


def texts(*paragraphs):
    return [statement.text for statement in statements_in([passage(*paragraphs)])]


def quote_of(text, **about):
    return passage(text, **about).quote(0, len(text))


@pytest.mark.parametrize(
    "text",
    [
        "But pumps need room outside.",
        "First, pumps need room outside.",
        "This makes pumps hard to place.",
        "In cold towns, however, pumps need help.",
        "Owners can avoid this by asking first.",
    ],
)
def test_a_sentence_that_leans_on_the_one_before_comes_with_it_or_not_at_all(text):
    assert texts(f"{SAVING} {text}") == [f"{SAVING} {text}"]
    assert texts(text, SAVING) == [SAVING]


@pytest.mark.parametrize(
    "text", ["This report covers pumps in Norway.", "First-time buyers get a larger grant.", "Towns such as Oslo pay."]
)
def test_a_sentence_that_only_seems_to_lean_stands_alone(text):
    assert texts(text) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "Quiet pumps have these parts:",
        "Quiet pumps suit the cases mentioned above.",
        "```\nquiet = 4 + 5\n```",
        "Prices",
    ],
)
def test_what_introduces_nothing_or_points_away_is_not_offered(text):
    assert texts(SAVING, text) == [SAVING]


def test_a_sentence_brings_the_list_that_it_introduces():
    paragraphs = "A pump has two parts:", "- A fan. It is loud.", "- A coil"
    (statement, _) = statements_in([passage(*paragraphs, SAVING)])
    assert [line.text for line in statement.lines] == list(paragraphs)


def test_a_short_table_is_taken_whole_and_a_long_one_by_the_row():
    rows = [f"Model: Mark {n}; Noise: 4{n} decibels" for n in range(5)]
    assert texts(*rows[:2]) == [" ".join(rows[:2])]
    assert texts(*rows) == rows


@pytest.mark.parametrize("text", [SAVING, NOISE, GRANT, "Keep C:\\*.log and `this` at 2*3*4 hertz."])
def test_a_sources_words_are_never_altered(text):
    assert plain(as_stated(quote_of(text))) == text


@pytest.mark.parametrize(
    ("text", "title", "name"),
    [
        ("We found no faults.", "RFC 12: Pumps", "RFC 12 (March 2019)"),
        ("Pumps are currently rare.", "On **pumps**", "On **pumps** (March 2019)"),
        (SAVING, "RFC 12: Pumps (rejected)", "RFC 12 (March 2019, rejected)"),
        ("We found no faults.", "The “best” pumps", "The best pumps (March 2019)"),
    ],
)
def test_words_that_would_mislead_alone_are_quoted_under_their_sources_name(text, title, name):
    quote = quote_of(text, title=title)
    assert plain(as_stated(quote)) == f"{name}: “{text}”"
    assert is_copy(plain(as_stated(quote)), quote)
