import pytest
from research.method.guard import keep_facts

from research.drafts.draft import Block, Section, Sentence, State
from research.evidence.facts import Quote

FACT = "Heat pump sales in Norway rose by 12% in 2023."
QUOTES = {"1-0-46": Quote(id="1-0-46", text=FACT, title="Sales", origin=1)}


def section(text):
    claim = Sentence("s1", text, tuple(QUOTES), State.SUPPORTED)
    return Section("part1", "Sales", (Block("b1", "paragraph", (claim,)),))


def after_the_guard(rewritten):
    kept, losses = keep_facts(section(FACT), section(rewritten), [], QUOTES, 200, enforce=True)
    assert not losses
    return [claim.text for claim in kept.claims]


def test_a_rewording_with_the_same_figures_takes_a_sentences_place():
    reworded = "In 2023, Norway's heat pump sales were up 12 percent."
    assert after_the_guard(reworded) == [reworded]


@pytest.mark.parametrize("vaguer", ["Heat pump sales in Norway rose in 2023.", "Sales of heat pumps rose by 12%."])
def test_a_rewording_that_loses_a_figure_does_not(vaguer):
    assert FACT in after_the_guard(vaguer)
