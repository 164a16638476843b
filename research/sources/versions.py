"""Compares two versions of a source, statement by statement: where a quote went, and what is new."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from typing import NamedTuple

from research.evidence.lines import statement_spans
from research.sources.passages import cut_passages
from research.text.words import similarity

Stretch = tuple[int, int]
_HEADING = re.compile(r"^(#{1,6}) +(.*)$", re.MULTILINE)
_ALIKE = 0.4  # a statement and its new form


class Statement(NamedTuple):
    """A sentence, a table's row or a piece of code."""

    start: int
    end: int
    words: str
    headings: tuple[str, ...]  # all that it stands under
    lead_in: str  # the last line of its section that ended in a colon


class Version:
    def __init__(self, text: str) -> None:
        marks = list(_HEADING.finditer(text))
        paths: list[dict[int, str]] = [{}]
        for mark in marks:
            above = {level: title for level, title in paths[-1].items() if level < len(mark[1])}
            paths.append(above | {len(mark[1]): mark[2].strip()})
        self.statements: list[Statement] = []
        self.places = defaultdict[str, list[int]](list)
        for first, last, _ in cut_passages(text):
            for start, end in statement_spans(text[first:last]):
                if words := " ".join(text[first + start : first + end].split()):
                    headings = tuple(paths[bisect_right(marks, first + start, key=re.Match.start)].values())
                    self.places[words].append(len(self.statements))
                    self.statements.append(
                        Statement(first + start, first + end, words, headings, self._lead_in(headings))
                    )

    def _lead_in(self, headings: tuple[str, ...]) -> str:
        last = self.statements[-1] if self.statements else None
        if not last or last.headings != headings:
            return ""
        return last.words if last.words.endswith((":", "：")) else last.lead_in

    def run_at(self, start: int, end: int) -> range:
        """The whole statements that a stretch touches, so that "1200" is never found within "12000"."""
        first = bisect_right(self.statements, start, key=lambda statement: statement.end)
        return range(first, bisect_left(self.statements, end, key=lambda statement: statement.start))

    def words(self, place: int) -> str:
        return self.statements[place].words if 0 <= place < len(self.statements) else ""

    def runs_of(self, words: list[str]) -> list[range]:
        runs = (range(first, first + len(words)) for first in self.places.get(words[0], ()))
        return [run for run in runs if list(map(self.words, run)) == words]

    def surroundings(self, run: range) -> tuple[object, ...]:
        """The most telling first."""
        first = self.statements[run.start]
        return first.headings, first.lead_in, self.words(run.start - 1), self.words(run.stop)

    def stretch(self, run: range) -> Stretch:
        return self.statements[run.start].start, self.statements[run.stop - 1].end


def find_again(old: Version, run: range, new: Version) -> range | None:
    """Where those statements now stand. The same words elsewhere are another's, if they stood there before."""
    words = list(map(old.words, run))
    twins, found = old.runs_of(words), new.runs_of(words)

    def fit(was: range, now: range) -> list[bool]:
        return [a == b for a, b in zip(old.surroundings(was), new.surroundings(now), strict=True)]

    best = max(found, key=lambda now: (fit(run, now), -abs(now.start - run.start)), default=None)
    if best and len(found) < len(twins) and any(fit(twin, best) > fit(run, best) for twin in twins):
        return None
    return best


def new_statements(old: Version, new: Version) -> list[int]:
    """By their places in `new`. Known words are new only where they come once more, under other headings."""

    def is_new(statement: Statement) -> bool:
        before = old.places.get(statement.words, [])
        is_more = len(new.places[statement.words]) > len(before)
        return is_more and all(old.statements[place].headings != statement.headings for place in before)

    return [place for place, statement in enumerate(new.statements) if is_new(statement)]


def heirs(old: Version, run: range, new: Version, fresh: list[int]) -> list[int]:
    """What stands for each statement of a quote that is gone: itself, or the most alike of the `fresh` ones."""

    def heir(place: int) -> int | None:
        if same := find_again(old, range(place, place + 1), new):
            return same.start

        def likeness(other: int) -> float:
            is_in_place = all(old.words(place + step) == new.words(other + step) for step in (-1, 1))
            return similarity(old.words(place), new.words(other)) + _ALIKE * is_in_place

        best = max(fresh, key=likeness, default=None)
        return best if best is not None and likeness(best) >= _ALIKE else None

    return [place for place in map(heir, run) if place is not None]
