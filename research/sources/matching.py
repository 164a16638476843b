"""What the index holds of each word of a query, and of each two neighbours in it."""

import sqlite3
from functools import cache
from itertools import pairwise
from math import log
from typing import NamedTuple

from research.sources.keywords import IN_BODY, IN_HEADING, IN_LABEL
from research.sources.postings import Counts, Extents, Rows, Weights, counts_of, followed, places_of, summed
from research.text.search_words import Word, words_in, words_sought
from research.text.word_forms import is_foreign_stem

_MOST_WORDS = 64
_SATURATION, _BY_LENGTH = 1.2, 0.6  # BM25's k1 and b
_LABEL, _HEADING = 3, 2  # times that a word there counts
_PAIR, _NEAR, _HEADING_PAIR = 0.25, 0.1, 0.5
_LABEL_PAIR = 0.25
LONG = 8  # passages; a shorter document is found by its words, with no need to be named
_ASKING = """please answer answers question questions explain describe tell give provide calculate compute assume
know need want me my according based using following information details shown like useful relevant"""
_REQUEST_WORDS = frozenset(_ASKING.split())


class Match(NamedTuple):
    """One form of a word, or a pair of words."""

    counts: Counts
    weight: float
    labelled: Rows  # the passages whose document is called by it
    is_by_length: bool = True

    def scores(self, times: Rows, lengths: Weights | float) -> Weights:
        """`lengths` are shares of the mean."""
        damping = _SATURATION * (1 - _BY_LENGTH + _BY_LENGTH * (lengths if self.is_by_length else 1))
        return self.weight * times * (_SATURATION + 1) / (times + damping)


def rarity(holders: int, total: int) -> float:
    """Lucene's, which stays above zero: in a few pages on one subject, most have the subject's own words."""
    return log(1 + (total - holders + 0.5) / (holders + 0.5))


def matches(database: sqlite3.Connection, query: str, extents: Extents) -> list[list[Match]]:
    """Of each list, a passage scores by the one that it matches best."""
    total = int(extents.sizes.sum())
    languages = tuple(code for (code,) in database.execute("SELECT code FROM language ORDER BY code"))
    words = words_sought(query, languages)
    content = [(place, word) for place, word in enumerate(words) if not word.is_stop] or list(enumerate(words))
    content = [(place, word) for place, word in content if word.plain not in _REQUEST_WORDS] or content
    kept = list(dict.fromkeys(word for _, word in content))[:_MOST_WORDS]
    places = cache(lambda mark, form, is_prefix=False: places_of(database, mark + form, is_prefix=is_prefix))

    def of_form(form: str, is_prefix: bool) -> Match:
        body, heading, label = (counts_of(places(mark, form, is_prefix)) for mark in (IN_BODY, IN_HEADING, IN_LABEL))
        if not len(body.rows) + len(heading.rows) + len(label.rows):
            return Match(body, rarity(0, total), body.rows)
        counts = summed((body, 1), (heading, _HEADING), (extents.spread(label), _LABEL))
        return Match(counts, rarity(len(counts.rows), total), extents.spread(label, LONG).rows)

    def of_pair(one: Word, other: Word, mark: str, gaps: tuple[int, ...], weight: float) -> Match:
        counts = followed(places(mark, one.forms[0], False), places(mark, other.forms[0], False), gaps)
        counts = extents.spread(counts) if mark == IN_LABEL else counts
        return Match(counts, weight * rarity(len(counts.rows), total), counts.rows[:0], mark == IN_BODY)

    forms = {word: list(word.forms) for word in kept}
    pairs = {(a, b): to - at for (at, a), (to, b) in pairwise(content) if to - at <= 2 and a in forms and b in forms}
    for (one, other), gap in pairs.items():
        if gap == 1 and not one.is_paired and not other.is_paired:  # "cash flow" finds "cashflow"
            joined = [word.forms[-1] for word in words_in(one.plain + other.plain)[:1] if one.plain.isalpha()]
            forms[one] += joined
            forms[other] += joined
    by_form = cache(of_form)

    def of_word(word: Word) -> list[Match]:
        """A stem in another language is rare only because few documents are in that language."""
        each = {form: by_form(form, word.is_paired and len(form) == 1) for form in forms[word]}
        most = each[word.forms[0]].weight
        return [m._replace(weight=min(m.weight, most)) if is_foreign_stem(form) else m for form, m in each.items()]

    distinct = {word.forms[0]: word for word in kept}.values()
    found = list(map(of_word, distinct))
    for (one, other), gap in list(pairs.items())[:_MOST_WORDS]:
        near = (-2, -1, 1, 2)
        found.append([of_pair(one, other, IN_BODY, (gap,), _PAIR), of_pair(one, other, IN_BODY, near, _NEAR)])
        found.append([of_pair(one, other, IN_HEADING, near, _HEADING_PAIR)])
        found.append([of_pair(one, other, IN_LABEL, (gap,), _LABEL_PAIR)])
    return [held for options in found if (held := [match for match in options if len(match.counts.rows)])]
