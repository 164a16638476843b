"""The original as a view shows it: pictures of pages with the quote's boxes, or a slide laid out from its shapes."""

from math import sqrt
from typing import NamedTuple

from research.documents.originals import has_original
from research.models import Source
from research.sources.reading import Region
from research.web.viewer.window import Window

SLIDE = (960, 540)
_MOST_PICTURES = 3
_SMALLEST_TYPE, _LARGEST_TYPE = 8, 30
Box = tuple[float, float, float, float]


class Rectangle(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class Picture(NamedTuple):
    page: int
    marks: list[Rectangle]  # in per cent


class Shape(NamedTuple):
    frame: Rectangle
    type_size: int
    lines: list[tuple[str, str, str]]  # as `Window.marked` gives them


def pictures_of(source: Source, window: Window) -> list[Picture]:
    """One for each page that the quote stands on."""
    spot = source.spot(window.start, window.end)
    if not has_original(source.original) or not spot.page:
        return []
    quoted = [region for region in source.layout.within(*window.quote) if region.page]
    pages = sorted({region.page for region in quoted}) or [window.page or spot.page]
    return [Picture(page, [_scaled(box, 100, 100) for box in _by_box(quoted, page)]) for page in pages[:_MOST_PICTURES]]


def shapes_of(source: Source, window: Window) -> list[Shape]:
    if not source.spot(window.start, window.end).slide:
        return []
    shapes = []
    for box, regions in _by_box(source.layout.within(window.start, window.end), window.page).items():
        lines = [_unmarked(window.marked(region.start, region.end)) for region in regions]
        frame = _scaled(box, *SLIDE)
        shapes.append(Shape(frame, _fitting(frame, "\n".join(map("".join, lines))), lines))
    return shapes


def _by_box(regions: list[Region], page: int) -> dict[Box, list[Region]]:
    boxes: dict[Box, list[Region]] = {}
    for region in regions:
        if region.box and region.page == page:
            boxes.setdefault(region.box, []).append(region)
    return boxes


def _scaled(box: Box, width: int, height: int) -> Rectangle:
    left, top, right, bottom = (min(max(edge, 0), 1) for edge in box)
    sides = left * width, top * height, max(0, right - left) * width, max(0, bottom - top) * height
    return Rectangle(*(round(side, 2) for side in sides))


def _unmarked(line: tuple[str, str, str]) -> tuple[str, str, str]:
    """Without the sign that makes it a heading in the stored text."""
    before, quote, after = (part.replace("\n\n", "\n") for part in line)
    return (before.removeprefix("# "), quote, after) if before else ("", quote.removeprefix("# "), after)


def _fitting(frame: Rectangle, text: str) -> int:
    """About the largest type in which the text fits the frame."""
    by_area = sqrt(frame.width * frame.height / max(1, len(text)))
    by_lines = frame.height / (1.5 * (text.count("\n") + 1))
    return int(max(_SMALLEST_TYPE, min(_LARGEST_TYPE, by_area, by_lines)))
