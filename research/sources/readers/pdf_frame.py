"""From PDF's coordinates to those of a sheet."""

from typing import NamedTuple

from pypdfium2 import PdfMatrix, PdfPage

from research.sources.readers.pdf_shapes import Box, Sheet


class Frame(NamedTuple):
    matrix: PdfMatrix
    width: float
    height: float
    turns: int

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        (x, y), (other_x, other_y) = self.matrix.on_point(left, bottom), self.matrix.on_point(right, top)
        return Box(min(x, other_x), min(y, other_y), max(x, other_x), max(y, other_y))

    def sheet(self) -> Sheet:
        return Sheet(self.width, self.height, self.turns)


def frame_of(page: PdfPage, direction: int) -> Frame:
    """For text that is written `direction` quarter turns anticlockwise."""
    left, bottom, right, top = page.get_bbox()
    matrix = (
        (1, 0, 0, -1, -left, top),
        (0, 1, 1, 0, -bottom, -left),
        (-1, 0, 0, 1, right, -bottom),
        (0, -1, -1, 0, top, right),
    )[direction]
    sides = (top - bottom, right - left) if direction % 2 else (right - left, top - bottom)
    return Frame(PdfMatrix(*matrix), *sides, (page.get_rotation() // 90 - direction) % 4)
