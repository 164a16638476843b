"""The passages at a place in a source: pages, a heading, or a few of its words."""

import re

from research.sources.exact import exact_pattern
from research.sources.names import plain
from research.sources.outline import headings, short_lines
from research.tools.readable import Excerpt, Readable
from research.tools.tool import LookupFailed

_PAGES = re.compile(r"(?:pages?|pp?\.?) ?(\d{1,6})(?: ?(?:[-–—]|to|and) ?(?:page )?(\d{1,6}))?", re.IGNORECASE)
_SHORT_SECTION = 600  # characters; it is likely to introduce the sections below it, as headings have no levels
_MOST_SECTIONS, _AROUND = 5, 2


def at_place(source: Readable, place: str) -> list[Excerpt]:
    """Empty if there is no such place. Raises LookupFailed for a page that the source does not have."""
    if pages := _PAGES.fullmatch(place):
        return _on_pages(source, *sorted((int(pages[1]), int(pages[2] or pages[1]))))
    wanted = plain(place)
    lines = [(plain(line), start, line.startswith("#")) for line, start in short_lines(source.text)] if wanted else []
    marked = set(headings(source.text).values())
    starts = [start for name, start, _ in lines if name == wanted]
    starts.sort(key=lambda start: start not in marked)  # a table of contents, or a table's column, has the words too
    starts = starts or [start for name, start, _ in lines if start in marked and f" {wanted} " in f" {name} "]
    ends = sorted(marked | {start for _, start, is_marked in lines if is_marked})
    sections = (_section(source, start, ends) for start in starts[:_MOST_SECTIONS])
    return [excerpt for section in sections for excerpt in section] or _around(source, place)


def _on_pages(source: Readable, first: int, last: int) -> list[Excerpt]:
    starts = [*source.row.page_starts, len(source.text)]
    count = len(starts) - 1
    if not count:
        raise LookupFailed(f"{source.address} has no page numbers. Open it at a heading, or with no place.")
    if not 1 <= first <= count:
        raise LookupFailed(f"{source.address} has pages 1 to {count}. Open one of those.")
    return source.between(starts[first - 1], starts[min(last, count)])


def _section(source: Readable, start: int, ends: list[int]) -> list[Excerpt]:
    return source.between(start, next((end for end in ends if end - start > _SHORT_SECTION), len(source.text)))


def _around(source: Readable, words: str) -> list[Excerpt]:
    pattern = exact_pattern(words)
    match = pattern.search(source.text) if pattern else None
    found = source.between(*match.span()) if match else []
    for _ in range(_AROUND):
        found = list(dict.fromkeys([*found, *(neighbour for excerpt in found for neighbour in excerpt.neighbours)]))
    return found
