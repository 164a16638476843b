"""What the page shows of two revisions."""

from research.diff import Fold, Row, compare_drafts, folded
from research.models import Pass, Query, Source
from research.reports.citations import Citations
from research.web.compare.causes import Causes
from research.web.compare.levels import Level, side_by_side
from research.web.compare.notes import notes_on
from research.web.compare.prose import MarkedProse


class Pair:
    def __init__(self, query: Query, old: int, new: int) -> None:
        self.query = query
        between = query.revisions.filter(number__range=(old, new))
        revisions = list(between.select_related("author").prefetch_related("qa_pairs"))
        self.old, self.new = revisions[0], revisions[-1]
        # The later draft is numbered first, so that its citations read as they do in the report.
        citations = Citations(query, self.new.draft, self.old.draft)
        self.comparison = compare_drafts(self.old.draft, self.new.draft, citations.source_key)
        self._causes = Causes(query, revisions, citations)
        self._left, self._right = MarkedProse(self.old.draft, citations), MarkedProse(self.new.draft, citations)
        self._notes = notes_on(self.old.draft, self.new.draft, citations)
        # With no change to look at, nothing is folded away.
        is_folded = self.comparison.changes or self._notes
        self._parts = list(
            side_by_side(folded(self.comparison, noted=self._notes) if is_folded else self.comparison.rows)
        )
        changed = dict.fromkeys(p[0].number for p in self._parts if not isinstance(p, Fold) and p[0].number)
        self._numbers = {change: number for number, change in enumerate(changed, 1)}
        self.changes = len(changed)

    @property
    def parts(self) -> list[tuple[Fold | None, list[Level]]]:
        return [
            (part, [self._level(row) for row in part.rows]) if isinstance(part, Fold) else (None, [self._level(*part)])
            for part in self._parts
        ]

    @property
    def rejudged(self) -> int:
        """How many sentences kept their words and changed their state."""
        states = {(claim.id, claim.text): claim.state for claim in self.old.draft.claims}
        return sum(states.get((claim.id, claim.text), claim.state) != claim.state for claim in self.new.draft.claims)

    @property
    def dead_links(self) -> list[Source]:
        if not self.query.passes.filter(kind=Pass.Kind.REFRESH, base_revision=self.old.number).exists():
            return []
        return Citations(self.query, self.new.draft).unchecked

    def _level(self, *rows: Row) -> Level:
        first, last = rows[0], rows[-1]
        other = None if first.other_end is None else self.comparison.rows[first.other_end]
        is_explained = first.number and not (other and first.old)  # a move is explained at its new place
        causes = self._causes.of(*rows, *filter(None, [other])) if is_explained else []
        old, new = self._left.blocks(first.old), self._right.blocks(last.new)
        ids = (marked.sentence.id for block in last.new for marked in block.sentences)
        notes = [self._notes[name] for name in ids if name in self._notes]
        return Level(rows, self._numbers.get(first.number, 0), old, new, causes, other, notes)
