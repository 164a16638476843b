"""Passages as the numbered sentences that a model points at, and those as quotes."""

import re
from functools import lru_cache
from typing import NamedTuple

from research.evidence.facts import Passage, Quote
from research.text.rows import read_row
from research.text.sentences import sentence_spans
from research.text.words import count_words

_ROW_WORDS = 60
_SCRAP = 24  # characters
_ONE_LINE_PARAGRAPH = re.compile(r"(?:\A|(?<=\n\n))\S.*(?=\n\n|\Z)")
_CODE = re.compile(r"^```.*?(?:\n```|\Z)", re.MULTILINE | re.DOTALL)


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
        for start, end in statement_spans(passage.text):
            if any(map(str.isalnum, text := passage.text[start:end])):
                lines.append(Line(len(lines) + 1, passage.source_id, index, start, end, text))
    return lines


@lru_cache(maxsize=2048)  # each reader's share, and the grounding of its facts, number the same passages
def statement_spans(text: str) -> tuple[tuple[int, int], ...]:
    """Sentences. Code stays whole, and so does a table's row, whose later sentences do not name their subject."""
    whole = [code.span() for code in _CODE.finditer(text)]
    rows = (line for line in _ONE_LINE_PARAGRAPH.finditer(text) if read_row(line[0]))
    whole += [row.span() for row in rows if count_words(row[0]) <= _ROW_WORDS]
    spans, read = [], 0
    for start, end in [*sorted(whole), (len(text), len(text))]:
        if start >= read:
            spans += [*((read + first, read + last) for first, last in sentence_spans(text[read:start])), (start, end)]
            read = end
    return tuple(spans)


def named_lines(numbers: list[int], lines: list[Line]) -> list[Line]:
    return [lines[number - 1] for number in sorted(set(numbers)) if 1 <= number <= len(lines)]


def quotes_of(lines: list[Line], passages: list[Passage]) -> list[Quote]:
    """One quote for each run of sentences. It takes in a scrap between two of them, such as a table's label."""
    runs: list[list[Line]] = []
    for line in lines:
        last = runs[-1][-1] if runs else None
        if (
            last
            and last.passage == line.passage
            and (line.number == last.number + 1 or line.start - last.end <= _SCRAP)
        ):
            runs[-1].append(line)
        else:
            runs.append([line])
    return [passages[run[0].passage].quote(run[0].start, run[-1].end) for run in runs]
