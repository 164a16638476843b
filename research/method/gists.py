"""Under close wording a model gives only the gist of a fact. This finds the sentence that it comes from."""

from collections import Counter

from research.evidence.facts import Fact, Passage
from research.evidence.lines import RECOGNISED, Line, named_lines, quotes_of
from research.method.wording import as_stated, attributed, looks_back, stands_alone
from research.text.rows import read_row
from research.text.words import count_words, overlap, terms

_NAMED_BONUS = 0.5  # of a rare word: a small model often miscounts, so its number only breaks a tie
_SHARED, _LABEL_WORDS = 2, 3
_TITLED = 0.5
_USUAL_TERMS = 10
_SHORT_TABLE = 4


def quotes_for(
    gist: str, numbers: list[int], lines: list[Line], passages: list[Passage], *, each_source: bool = False
) -> list[Fact]:
    """The sentence that a gist comes from, as its source states it. A hop's gist may join those of several sources."""
    named = named_lines(numbers, lines)

    spread = Counter(term for line in lines for term in terms(line.text))

    def shared(line: Line) -> frozenset[str]:
        """Every sentence of a source is about its title, so those words tell none from another."""
        return terms(gist) & terms(line.text) - terms(passages[line.passage].title)

    def fit(line: Line) -> float:
        rarity = sum(spread[term] ** -0.5 for term in shared(line))
        breadth = 1 if each_source else max(1, len(terms(line.text)) / _USUAL_TERMS)  # a long list has any word
        return rarity / breadth**0.5 + _NAMED_BONUS * (line in named)

    def fact(line: Line) -> Fact:
        before = [other for other in lines if (other.number + 1, other.passage) == (line.number, line.passage)]
        before = [other for other in before if each_source or stands_alone(other.text)]
        (quote,) = quotes_of([*before, line] if looks_back(line.text) else [line], passages)
        lacks_subject = each_source and overlap(quote.title, quote.text) < _TITLED
        return Fact(text=attributed(quote) if lacks_subject else as_stated(quote), quotes=[quote])

    def is_its_source(line: Line) -> bool:
        """A gist from the model's memory shares a few words with some sentence too."""
        is_like = overlap(gist, f"{passages[line.passage].title} {line.text}") >= RECOGNISED
        return is_like and len(terms(gist) & terms(line.text)) >= _SHARED and stands_alone(line.text)

    ranked = sorted((line for line in lines if count_words(line.text) > _LABEL_WORDS), key=fit, reverse=True)
    if not each_source:
        best = next(filter(is_its_source, ranked), None)
        return [fact(line) for line in _with_its_table(best, lines)] if best else []
    leading = {line.source_id: line for line in reversed(ranked)}
    titled = [line for line in leading.values() if overlap(passages[line.passage].title, gist) >= _TITLED]
    return [fact(line) for line in dict.fromkeys([*ranked[:1], *titled]) if shared(line)]


def _with_its_table(line: Line, lines: list[Line]) -> list[Line]:
    """A short table is taken whole, as one row of it would pass for all there is."""
    headers = read_row(line.text).keys()
    rows = [row for row in lines if row.passage == line.passage and headers and read_row(row.text).keys() == headers]
    return rows if 1 < len(rows) <= _SHORT_TABLE else [line]
