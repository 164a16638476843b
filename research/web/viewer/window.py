"""The stretch of a stored text that one view shows: a page, or part of a long text. No more of it is loaded."""

from bisect import bisect_right
from dataclasses import dataclass

from django.http import QueryDict

from research.models import Source, StoredText
from research.web.guards import whole_number

CHARACTERS = 20_000


@dataclass(frozen=True)
class Window:
    start: int
    text: str
    is_last: bool
    page: int  # 0 if the text has no pages
    quote: tuple[int, int]  # within the whole text; empty if there is none

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def whole(self) -> tuple[str, str, str]:
        return self.marked(self.start, self.end)

    def marked(self, start: int, end: int) -> tuple[str, str, str]:
        """A stretch in three parts: before the quote, within it and after it."""
        first, last = (min(max(edge, start), end) for edge in self.quote)
        return self._cut(start, first), self._cut(first, last), self._cut(last, end)

    def _cut(self, start: int, end: int) -> str:
        return self.text[max(0, start - self.start) : max(0, end - self.start)]


def window_on(source: Source, asked: QueryDict) -> Window:
    """Around the quote from `start` to `end`, or else at a `page`, or `at` a character."""
    start, end, page, at = (whole_number(asked.get(name, "")) or 0 for name in ("start", "end", "page", "at"))
    starts = source.page_starts
    if end > start:
        end = min(end, start + CHARACTERS)
        low = max(_page_around(starts, start)[0], start - CHARACTERS // 2)
        high = min(_page_around(starts, end - 1)[1], end + CHARACTERS // 2)
        page = source.page_at(start) or 0
    elif page and starts:
        page = min(page, len(starts))
        low = starts[page - 1]
        high = min([*starts[page : page + 1], low + CHARACTERS])
    else:
        first, last = _page_around(starts, at)
        low = at - (at - first) % CHARACTERS
        high, page = min(last, low + CHARACTERS), source.page_at(at) or 0
    text = StoredText.stretch(source.text_id, low, high + 1)
    return Window(low, text[: high - low], len(text) <= high - low, page, (start, end) if end > start else (0, 0))


def _page_around(starts: list[int], offset: int) -> tuple[int, int]:
    edges = [0, *starts, offset + 2 * CHARACTERS]
    index = bisect_right(starts, offset)
    return edges[index], edges[index + 1]
