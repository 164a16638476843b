"""Folds the unchanged stretches of a comparison away."""

from collections.abc import Collection
from itertools import groupby
from typing import NamedTuple

from research.diff.comparison import Comparison, Row
from research.text.inline import plain


class Fold(NamedTuple):
    rows: tuple[Row, ...]

    @property
    def sentences(self) -> int:
        return sum(len(block.sentences) for row in self.rows if not row.is_heading for block in row.new)

    @property
    def sections(self) -> list[str]:
        """The titles that its rows stand under, as plain text."""
        return [plain(title) for title in dict.fromkeys(row.section for row in self.rows) if title]


def folded(comparison: Comparison, fewest_sentences: int = 3, noted: Collection[str] = ()) -> list[Row | Fold]:
    """Every change stays in view, as does each sentence whose id is `noted`, and so does the heading above it."""
    shown, heading = set(), None
    for place, row in enumerate(comparison.rows):
        heading = place if row.is_heading else heading
        if row.kind != "same" or any(s.sentence.id in noted for block in row.new for s in block.sentences):
            shown |= {place, heading}
    parts: list[Row | Fold] = []
    for is_shown, group in groupby(enumerate(comparison.rows), lambda item: item[0] in shown):
        fold = Fold(tuple(row for _, row in group))
        parts += fold.rows if is_shown or fold.sentences < fewest_sentences else [fold]
    return parts
