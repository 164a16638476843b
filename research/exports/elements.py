"""A laid-out report: the few kinds of element that every writer knows how to draw."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from research.charts import Chart
from research.text.direction import Direction, direction_of

# XML cannot hold most of these, and the direction overrides can make text read as something else.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u202a-\u202e\ud800-\udfff\ufeff\ufffe\uffff]")
# No-break and ideographic spaces are part of the text, and stay.
_BREAKS = re.compile("[ \t-\r\x85\u2028\u2029]+")


@dataclass(frozen=True)
class Run:
    """Literal text in one style. It is never markup."""

    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    role: Literal["", "cite", "warning", "caution", "aside"] = ""
    anchor: str = ""  # a link within the report
    url: str = ""  # a link out of it, always http(s)


Line = tuple[Run, ...]
BREAK = Run("\n")  # only in a table's cell


@dataclass(frozen=True)
class Heading:
    line: Line
    level: int  # 1 is the title; no level is skipped


@dataclass(frozen=True)
class Paragraph:
    line: Line
    style: Literal["body", "byline", "notice", "quote", "claim"] = "body"
    depth: int = 0  # how many list items it stands within


@dataclass(frozen=True)
class Item:
    line: Line
    depth: int = 0  # at most one more than that of the item before
    number: int | None = None
    anchor: str = ""  # set on a reference, which citations link to


@dataclass(frozen=True)
class Code:
    text: str
    language: str = ""
    depth: int = 0


@dataclass(frozen=True)
class Table:
    rows: tuple[tuple[Line, ...], ...]  # all equally long, header first
    depth: int = 0

    def in_parts(self, most_columns: int) -> Iterator["Table"]:
        """A table too wide for paper goes on below itself, with its first column repeated."""
        for start in range(1, max(len(self.rows[0]), 2), most_columns - 1):
            yield replace(self, rows=tuple((row[0], *row[start : start + most_columns - 1]) for row in self.rows))

    def shares(self) -> list[float]:
        """Each column's part of the width: more for long cells, but not in proportion, so short ones stay legible."""
        longest = [max(len(text_of(cell)) for cell in column) for column in zip(*self.rows, strict=True)]
        weights = [min(max(length, 6), 60) ** 0.6 for length in longest]
        return [weight / sum(weights) for weight in weights]


@dataclass(frozen=True)
class Figure:
    chart: Chart
    citations: Line
    depth: int = 0

    @property
    def caption(self) -> Line:
        return (Run(self.chart.title, bold=True), *self.citations)


Element = Heading | Paragraph | Item | Code | Table | Figure


def drawable(text: str) -> str:
    """Unlike `text.words.printable`, it leaves line breaks of every kind, and drops direction overrides."""
    return _UNPRINTABLE.sub("", text)


def line_of(runs: Iterable[Run]) -> Line:
    """One printable line, with neighbours of the same style joined, so that a writer sees what stands together."""
    joined: list[Run] = []
    for run in runs:
        if joined and replace(joined[-1], text=run.text) == run:
            run = replace(run, text=joined.pop().text + run.text)
        if text := _BREAKS.sub(" ", drawable(run.text)):
            joined.append(replace(run, text=text))
    return tuple(joined)


def cell_of(runs: Iterable[Run]) -> Line:
    """As `line_of`, but a line feed stays, as a `BREAK`."""
    lines: list[list[Run]] = [[]]
    for run in runs:
        first, *rest = run.text.split("\n")
        lines[-1].append(replace(run, text=first))
        lines += [[replace(run, text=text)] for text in rest]
    return tuple(run for line in lines for run in (BREAK, *line_of(line)))[1:]


def text_of(line: Line) -> str:
    return "".join(run.text for run in line)


def direction_of_line(line: Line, around: Direction) -> Direction:
    """By its own words: citations and marks are added to a line in any language."""
    return direction_of(text_of(tuple(run for run in line if not run.role)), around)


def tied(line: Line) -> Iterator[Run]:
    """With no-break spaces: a citation or mark that began a line would seem to belong to the next sentence."""
    for run, following in pairwise([*line, Run("")]):
        is_tied = following.role not in ("", "aside") and run.text.endswith(" ")
        yield replace(run, text=run.text[:-1] + "\xa0") if is_tied else run
