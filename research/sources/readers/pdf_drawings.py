"""What a page draws besides text: lines, small squares, pictures and coloured ground. In PDF's coordinates."""

from collections.abc import Iterator
from ctypes import c_float, c_int, c_uint
from dataclasses import dataclass, field
from typing import Any

from pypdfium2 import PdfMatrix, PdfPage, raw

Bounds = tuple[float, float, float, float]  # left, bottom, right, top
_THIN = 2.6
_MOST_SEGMENTS = 2000  # a longer path is a drawing
_DEEPEST = 12


@dataclass
class Drawings:
    lines: list[Bounds] = field(default_factory=list)
    squares: list[Bounds] = field(default_factory=list)
    pictures: list[Bounds] = field(default_factory=list)
    grounds: list[Bounds] = field(default_factory=list)  # on which white text shows
    curves: int = 0  # of which letters turned into outlines have many


def page_drawings(page: PdfPage) -> Drawings:
    found = Drawings()
    edges = [c_float() for _ in range(4)]
    objects = (raw.FPDFPage_GetObject(page.raw, index) for index in range(raw.FPDFPage_CountObjects(page.raw)))
    for drawn, kind, outer in _flattened(objects, None, 0):
        raw.FPDFPageObj_GetBounds(drawn, *edges)
        bounds = (edges[0].value, edges[1].value, edges[2].value, edges[3].value)
        bounds = outer.on_rect(*bounds) if outer else bounds
        if kind == raw.FPDF_PAGEOBJ_PATH:
            _add_path(found, drawn, bounds, outer)
            continue
        found.grounds.append(bounds)
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            found.pictures.append(bounds)
    return found


def _flattened(objects: Iterator[Any], outer: PdfMatrix | None, depth: int) -> Iterator[tuple[Any, int, Any]]:
    for drawn in objects:
        kind = raw.FPDFPageObj_GetType(drawn)
        if kind == raw.FPDF_PAGEOBJ_FORM and depth < _DEEPEST:
            inner = [raw.FPDFFormObj_GetObject(drawn, index) for index in range(raw.FPDFFormObj_CountObjects(drawn))]
            yield from _flattened(iter(inner), _matrix(drawn, outer), depth + 1)
        elif kind != raw.FPDF_PAGEOBJ_TEXT:
            yield drawn, kind, outer


def _matrix(drawn: Any, outer: PdfMatrix | None) -> PdfMatrix:
    raw.FPDFPageObj_GetMatrix(drawn, matrix := raw.FS_MATRIX())
    return PdfMatrix.from_raw(matrix).multiply(outer) if outer else PdfMatrix.from_raw(matrix)


def _add_path(found: Drawings, path: Any, bounds: Bounds, outer: PdfMatrix | None) -> None:
    fill, stroke = c_int(), c_int()
    raw.FPDFPath_GetDrawMode(path, fill, stroke)
    colour = [c_uint() for _ in range(4)]
    has_colour = (raw.FPDFPageObj_GetStrokeColor if stroke.value else raw.FPDFPageObj_GetFillColor)(path, *colour)
    if has_colour and min(part.value for part in colour[:3]) > 250 and not (stroke.value and fill.value):
        return
    width, height = bounds[2] - bounds[0], bounds[3] - bounds[1]
    segments = raw.FPDFPath_CountSegments(path)
    if min(width, height) < _THIN:
        if max(width, height) > _THIN:
            found.lines.append(bounds)
        return
    if fill.value:
        found.grounds.append(bounds)
        found.curves += segments * (segments > 10)
    if 5 < width < 20 and abs(width - height) < 0.15 * width and (stroke.value or 8 <= segments <= 12):
        found.squares.append(bounds)
    elif (stroke.value or segments > 5) and segments < _MOST_SEGMENTS:
        found.lines += _straight_parts(path, segments, _matrix(path, outer), bool(stroke.value))


def _straight_parts(path: Any, segments: int, matrix: PdfMatrix, is_stroked: bool) -> list[Bounds]:
    """One path may draw a whole grid, as strokes or as thin filled bars."""
    figures: list[list[tuple[float, float]]] = [[]]
    x, y = c_float(), c_float()
    for index in range(segments):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        if (kind := raw.FPDFPathSegment_GetType(segment)) == raw.FPDF_SEGMENT_BEZIERTO:
            return []
        if kind == raw.FPDF_SEGMENT_MOVETO:
            figures.append([])
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        figures[-1].append(matrix.on_point(x.value, y.value))
    if is_stroked:
        figures = [points[at : at + 2] for points in figures for at in range(len(points) - 1)]
    sides = (tuple(zip(*points, strict=True)) for points in figures if points)
    parts = ((min(xs), min(ys), max(xs), max(ys)) for xs, ys in sides)
    return [part for part in parts if (part[2] - part[0] < _THIN) != (part[3] - part[1] < _THIN)]
