"""The rows of the page. A rewrite is a removal and an addition, which stand beside each other there."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.utils.safestring import SafeString

from research.diff import Fold, Row
from research.drafts.draft import Sentence, State
from research.text.inline import plain
from research.web.compare.causes import Cause
from research.web.compare.notes import Note


@dataclass(frozen=True)
class Level:
    rows: tuple[Row, ...]  # two for a rewrite
    number: int  # among the page's changes; 0 if nothing changed
    old: SafeString
    new: SafeString
    causes: list[Cause]
    other: Row | None  # a move's other end
    notes: list[Note]

    @property
    def row(self) -> Row:
        return self.rows[-1]

    @property
    def kind(self) -> str:
        return "rewritten" if len(self.rows) > 1 else self.row.kind

    @property
    def section(self) -> str:
        return plain(self.row.section)

    @property
    def other_section(self) -> str:
        return plain(self.other.section) if self.other and self.other.section != self.row.section else ""

    @property
    def other_is_below(self) -> bool:
        return self.other is not None and (self.row.other_end or 0) > (self.other.other_end or 0)

    @property
    def is_old_position(self) -> bool:
        return self.row.kind == "moved" and not self.row.new

    @property
    def flagged(self) -> list[Sentence]:
        sentences = (marked.sentence for block in self.row.new for marked in block.sentences)
        fallen = [note.fallen for note in self.notes]
        return [s for s in sentences if s in fallen or (self.number and s.state in (State.DOUBTFUL, State.DISPUTED))]


def side_by_side(parts: Sequence[Row | Fold]) -> Iterator[tuple[Row, ...] | Fold]:
    """Pairs what went with what came in its place, in order, and a heading only with a heading."""
    went: list[Row] = []
    for part in parts:
        if isinstance(part, Row) and part.kind == "removed":
            went.append(part)
        elif isinstance(part, Row) and part.kind == "added":
            while part.is_heading and went and not went[0].is_heading and any(row.is_heading for row in went):
                yield (went.pop(0),)
            yield (went.pop(0), part) if went and went[0].is_heading == part.is_heading else (part,)
        else:
            yield from ((row,) for row in went)
            went = []
            yield part if isinstance(part, Fold) else (part,)
    yield from ((row,) for row in went)
