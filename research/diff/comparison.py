"""The result of a comparison: level rows of marked blocks."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, Literal, NamedTuple

from research.drafts.draft import Block, Sentence
from research.text.inline import Span

Mark = Literal["same", "removed", "added"]
RowKind = Literal["same", "changed", "added", "removed", "moved"]


class MarkedSpan(NamedTuple):
    span: Span
    mark: Mark


class Citation(NamedTuple):
    """One source that a sentence, or one cell of a row, cites."""

    number: str  # as its own draft shows it
    source: Hashable
    cites: tuple[str, ...]  # the sentence's quote ids for this source
    mark: Mark = "same"
    cell: int = 0

    @property
    def identity(self) -> Hashable:
        return self.source, self.cell


class MarkedSentence(NamedTuple):
    sentence: Sentence
    cells: tuple[tuple[MarkedSpan, ...], ...]  # one, except in a table's row
    citations: tuple[Citation, ...]


class MarkedBlock(NamedTuple):
    block: Block
    markdown: str
    sentences: tuple[MarkedSentence, ...]
    section: str  # the title that it stands under
    is_references: bool = False  # a file's reference list, with an entry for each sentence


@dataclass(frozen=True)
class Row:
    """A side holds several blocks after a split or merge. A move has a row at each end, empty on the other side."""

    kind: RowKind
    old: tuple[MarkedBlock, ...]
    new: tuple[MarkedBlock, ...]
    number: int = 0  # of the change, from 1; both ends of a move share theirs
    other_end: int | None = None  # the place in `Comparison.rows` of a move's other row

    @property
    def is_heading(self) -> bool:
        return (self.new or self.old)[0].block.kind == "heading"

    @property
    def section(self) -> str:
        return (self.new or self.old)[0].section

    @property
    def reshaped(self) -> Literal["", "split", "merged"]:
        if not (self.old and self.new) or len(self.old) == len(self.new):
            return ""
        return "split" if len(self.new) > len(self.old) else "merged"

    def as_json(self) -> list[dict[str, Any]]:
        return [
            {"kind": self.kind, "old": old.markdown if old else None, "new": new.markdown if new else None}
            for old, new in zip_longest(self.old, self.new)
        ]


@dataclass(frozen=True)
class Comparison:
    rows: tuple[Row, ...]

    @property
    def changes(self) -> int:
        return max((row.number for row in self.rows), default=0)

    def as_json(self) -> dict[str, list[dict[str, str | None]]]:
        """A row for each block, so either column read downwards is its draft."""
        return {"rows": [block for row in self.rows for block in row.as_json()]}
