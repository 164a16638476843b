"""Finds what may contradict a sentence. The judge says whether it does."""

from research.checking.figures import figures
from research.evidence.facts import Fact, Quote
from research.evidence.index import FactIndex

_ALIKE = 0.5


def rival_of(sentence: str, quotes: list[Quote], facts: FactIndex) -> Fact | None:
    """The fact from an independent source that is closest to the sentence without giving its figures."""
    origins, own_figures = {quote.origin for quote in quotes}, figures(sentence)
    for fact in facts.alike(sentence, _ALIKE):
        confirms = fact.text == sentence or (own_figures and own_figures <= figures(fact.text))
        if not confirms and not origins & {quote.origin for quote in fact.quotes}:
            return fact
    return None
