"""Finds, among the thousands of facts of a long run, the few that are worth comparing with a text."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain

from research.evidence.facts import Fact
from research.text.words import similarity, terms


class FactIndex:
    def __init__(self, facts: list[Fact]) -> None:
        self._facts = facts
        self._sizes: list[int] = []
        self._holders = defaultdict[str, list[int]](list)
        for place, own in enumerate(terms(fact.text) for fact in facts):
            self._sizes.append(len(own))
            for term in own:
                self._holders[term].append(place)

    def alike(self, text: str, least: float) -> list[Fact]:
        """The most similar first, and of equals the newest."""
        own, sizes = terms(text), self._sizes
        shared, size = Counter(chain.from_iterable(self._holders[term] for term in own)), len(own)
        near = (place for place, count in shared.items() if 2 * count >= least * (size + sizes[place]))
        scored = sorted(((similarity(text, self._facts[place].text), place) for place in near), reverse=True)
        return [self._facts[place] for score, place in scored if score >= least]


def of_the_same_origins(facts: Iterable[Fact], others: Iterable[Fact]) -> list[Fact]:
    """Only these of `others` can be repeats of `facts`."""
    origins = {quote.origin for fact in facts for quote in fact.quotes}
    return [other for other in others for quote in other.quotes if quote.origin in origins]
