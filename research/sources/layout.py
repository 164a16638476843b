"""A reading's regions in the form that is stored, and where a stretch of its text stands in the original."""

import json
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from research.sources.reading import Region
from research.text.spots import Spot

_SLIDES = (".pptx", ".pptm", ".ppsx", ".ppsm", ".potx", ".potm", ".ppt", ".odp", ".otp", ".fodp")


def pack(regions: Iterable[Region]) -> str:
    """A line of starts, a line of ends, then a line for each region, so that a look-up parses only what it finds."""
    ordered = sorted(regions, key=lambda region: region.start)
    rests = (
        [r.page, r.box and [round(edge, 4) for edge in r.box], r.sheet, r.row, r.is_recognised, *r.run] for r in ordered
    )
    lines = [[region.start for region in ordered], [region.end for region in ordered], *rests]
    return "\n".join(json.dumps(line, separators=(",", ":")) for line in lines) if ordered else ""


class Layout:
    def __init__(self, packed: str = "") -> None:
        starts, ends, *self._rests = (packed or "[]\n[]").split("\n")
        self._starts, self._ends = array("q", json.loads(starts)), array("q", json.loads(ends))
        self._reach = array("q", accumulate(self._ends, max))  # regions may overlap

    def __len__(self) -> int:
        return len(self._rests)

    def __iter__(self) -> Iterator[Region]:
        return (region for index in range(len(self)) for region in self._regions(index))

    def within(self, start: int, end: int) -> list[Region]:
        """Those that overlap the stretch."""
        near = range(bisect_right(self._reach, start), bisect_left(self._starts, end))
        found = (region for index in near if self._ends[index] > start for region in self._regions(index))
        return [region for region in found if region.end > start and region.start < end]

    def spot(self, start: int, end: int, *, page: int = 0, name: str = "") -> Spot:
        """`page` serves where no region gives one, and the file's `name` tells slides from pages."""
        regions = self.within(start, max(end, start + 1))
        is_recognised = any(region.is_recognised for region in regions)
        first = next((region for region in regions if region.row), regions[0] if regions else Region(0, 0))
        if page := first.page or page:
            is_slide = name.lower().endswith(_SLIDES)
            return Spot(0 if is_slide else page, page if is_slide else 0, is_recognised=is_recognised)
        return Spot(sheet=first.sheet, row=first.row, is_recognised=is_recognised)

    def _regions(self, index: int) -> Iterator[Region]:
        """A run of rows is given as a region for each."""
        page, box, sheet, row, is_recognised, *run = json.loads(self._rests[index])
        start = self._starts[index]
        for offset, length in enumerate(run or [self._ends[index] - start]):
            yield Region(start, start + length, page, box and tuple(box), sheet, row + offset, is_recognised)
            start += length + 2
