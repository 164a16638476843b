"""Which of the request's own statements a sentence rests on. The judge names only the request as a whole."""

from collections import Counter

from research.evidence.facts import Fact
from research.text.words import terms


def statements_behind(text: str, given: list[Fact]) -> list[Fact]:
    """The closest, and any that holds a further figure of the sentence. None if no word is shared."""
    shared = [_terms(text) & _terms(fact.text) for fact in given]
    holders = Counter(term for own in shared for term in own)

    def closeness(place: int) -> tuple[int, float]:
        """A word that several statements have says less about which is meant."""
        return len(_figures(shared[place])), sum(1 / holders[term] for term in sorted(shared[place]))

    chosen: list[int] = []
    for place in sorted(range(len(given)), key=closeness, reverse=True):
        covered = {term for other in chosen for term in shared[other]}
        if _figures(shared[place] - covered) if chosen else shared[place]:
            chosen.append(place)
    return [given[place] for place in sorted(chosen)]


def _terms(text: str) -> set[str]:
    return {term.replace(",", "") for term in terms(text)}


def _figures(words: set[str]) -> set[str]:
    return {word for word in words if word[0].isdigit()}
