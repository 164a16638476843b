"""A document or page as the tools handle it, whether or not the run has recorded it as a source yet."""

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from research.documents.retrieval import Indexes
from research.models import Document, Source
from research.sources.passages import Span, passages_of
from research.text.words import estimate_tokens
from research.tools.texts import text_of

_SCRAP = 40  # characters; less than this of a passage is not worth returning


@dataclass(eq=False)
class Readable:
    row: Document | Source
    address: str
    source: Source | None
    read: list[tuple[int, int]]  # the stretches that the run has read, in order
    indexes: Indexes
    _passages: dict[int, str] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return self.row.title

    @cached_property
    def text(self) -> str:
        return text_of(str(self.row.text_id))

    def text_at(self, span: Span) -> str:
        """A document's passage comes from its index, so that memory follows what is used."""
        if not isinstance(self.row, Document) or "text" in vars(self):
            return self.text[span.start : span.end]
        if span.start not in self._passages:
            self._passages[span.start] = self.indexes.text(self.row, span)
        return self._passages[span.start]

    @cached_property
    def excerpts(self) -> list["Excerpt"]:
        """All of it, in order. A document's come from its index, as cutting a long text anew is slow."""
        spans = self.indexes.passages(self.row) if isinstance(self.row, Document) else passages_of(self.text)
        return [Excerpt(self, span) for span in spans]

    def between(self, start: int, end: int) -> list["Excerpt"]:
        """A heading's line is in no passage, and stands for the one below it."""
        first = bisect_right(self.excerpts, start, key=lambda excerpt: excerpt.span.end)
        last = bisect_right(self.excerpts, end - 1, key=lambda excerpt: excerpt.span.start)
        return self.excerpts[first : max(last, first + 1)]


class Excerpt(NamedTuple):
    """One of the passages that a text is cut into. Two are the same or do not overlap."""

    readable: Readable
    span: Span

    @property
    def text(self) -> str:
        return self.readable.text_at(self.span)

    def part(self, start: int, end: int) -> str:
        """Between two places in the whole text."""
        return self.text[start - self.span.start : end - self.span.start]

    @property
    def wording(self) -> str:
        return " ".join(self.text.casefold().split())

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.text)

    @property
    def page(self) -> int | None:
        return self.readable.row.page_at(self.span.start)

    @property
    def unread(self) -> list[tuple[int, int]]:
        start, end, _ = self.span
        covering = [(first, last) for first, last in self.readable.read if first < end and last > start]
        if not covering:
            return [(start, end)]
        gaps = []
        for first, last in [*covering, (end, end)]:
            if first - start >= _SCRAP:
                gaps.append((start, first))
            start = max(start, last)
        return gaps

    @property
    def neighbours(self) -> list["Excerpt"]:
        """The one after it, and the one before."""
        excerpts = self.readable.excerpts
        after = bisect_right(excerpts, self.span.start, key=lambda excerpt: excerpt.span.start)
        return [excerpts[place] for place in (after, after - 2) if 0 <= place < len(excerpts)]
