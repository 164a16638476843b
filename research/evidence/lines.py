"""Passages as the numbered sentences that a model points at, and those as quotes."""

import re
from itertools import groupby
from typing import NamedTuple

from research.evidence.facts import Passage, Quote
from research.text.rows import read_row
from research.text.sentences import sentence_spans
from research.text.words import count_words, terms

MOST_LINES = 3
RECOGNISED = 0.4  # with less of its wording found, a fact is a translation or a loose paraphrase
_ROW_WORDS = 60
_ONE_LINE_PARAGRAPH = re.compile(r"(?:\A|(?<=\n\n))\S.*(?=\n\n|\Z)")


class Line(NamedTuple):
    number: int
    source_id: int
    passage: int
    start: int
    end: int
    text: str


def number_lines(passages: list[Passage]) -> list[Line]:
    """In the order in which they are shown: the best source first, and each source as it reads."""
    sources = [passage.source_id for passage in passages]
    lines: list[Line] = []
    for index, passage in sorted(enumerate(passages), key=lambda p: (sources.index(p[1].source_id), p[1].start)):
        for start, end in _statement_spans(passage.text):
            if _states_something(text := passage.text[start:end]):
                lines.append(Line(len(lines) + 1, passage.source_id, index, start, end, text))
    return lines


def _statement_spans(text: str) -> list[tuple[int, int]]:
    """Sentences, except that a table's row stays whole: its later sentences do not say what they are about."""
    lines = _ONE_LINE_PARAGRAPH.finditer(text)
    rows = [line.span() for line in lines if read_row(line[0]) and count_words(line[0]) <= _ROW_WORDS]
    apart = [span for span in sentence_spans(text) if not any(start <= span[0] < end for start, end in rows)]
    return sorted([*rows, *apart])


def _states_something(sentence: str) -> bool:
    """Headings and questions are no evidence."""
    return bool(terms(sentence)) and not sentence.startswith("# ") and not sentence.endswith(("?", "？"))


def named_lines(numbers: list[int], lines: list[Line]) -> list[Line]:
    return [lines[number - 1] for number in sorted(set(numbers)) if 1 <= number <= len(lines)][:MOST_LINES]


def quotes_of(lines: list[Line], passages: list[Passage]) -> list[Quote]:
    """One quote for each run of neighbouring sentences."""
    runs = groupby(enumerate(lines), lambda pair: (pair[1].passage, pair[1].number - pair[0]))
    spans = ([line for _, line in neighbours] for _, neighbours in runs)
    return [passages[span[0].passage].quote(span[0].start, span[-1].end) for span in spans]
