import pytest

from research.checking.brief import statements_behind
from research.evidence.facts import Fact

BRIEF = [
    "Our town plans to replace the heating of its homes.",
    "Oil warms 4,000 of them.",
    "The town's budget for heating is 12 million euros.",
    "The town has no gas grid.",
]


@pytest.mark.parametrize(
    ("sentence", "places"),
    [
        ("The town must replace the heating of 4000 homes.", [1]),
        ("With 12 million euros for 4,000 homes, each can have 3,000.", [1, 2]),
        ("Gas is no choice for the town's heating.", [3]),
        ("Time is short.", []),
    ],
)
def test_a_sentence_cites_the_statements_that_hold_its_figures_and_rarer_words(sentence, places):
    given = [Fact(text=text, quotes=[]) for text in BRIEF]
    assert statements_behind(sentence, given) == [given[place] for place in places]
