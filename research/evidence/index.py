"""Finds, among the thousands of facts of a long run, the few that are worth comparing with a text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain

from research.evidence.facts import Fact
from research.text.words import similarity, terms

_SAME_FACT = 0.75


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


def unknown(facts: Iterable[Fact], known: Iterable[Fact]) -> list[Fact]:
    """Leaves out repeats: facts that say much the same, from quotes that an earlier one has."""
    said = defaultdict[str, list[Fact]](list)
    for fact in known:
        said[fact.cites[0]].append(fact)
    new = []
    for fact in facts:
        earlier = (other for other in said[fact.cites[0]] if set(fact.cites) <= set(other.cites))
        if not any(_says_the_same(fact.text, other.text) for other in earlier):
            said[fact.cites[0]].append(fact)
            new.append(fact)
    return new


def _says_the_same(text: str, other: str) -> bool:
    """One row of a table gives like-worded facts for several years."""
    return similarity(text, other) >= _SAME_FACT and set(re.findall(r"\d+", text)) <= set(re.findall(r"\d+", other))
