"""A PDF page as sheets of phrases, without what is struck out or cannot be seen."""

from collections import defaultdict
from contextlib import closing
from typing import NamedTuple

from pypdfium2 import PdfPage

from research.sources.readers.pdf_drawings import Bounds, Drawings, page_drawings
from research.sources.readers.pdf_forms import Additions, answer_phrase, page_additions, squares_of, with_ticks
from research.sources.readers.pdf_frame import Frame, frame_of
from research.sources.readers.pdf_glyphs import Run, page_runs, unmapped_share
from research.sources.readers.pdf_phrases import drawn_phrases, whole_phrases
from research.sources.readers.pdf_shapes import Box, Phrase, Rule, Sheet, joined_rules

_STAMP_CHARACTERS = 200  # a scanner's stamp, a page number or a legend, on a page that is otherwise a picture
_FEW_CHARACTERS = 40
_MOST_CUTS = 300


class Page(NamedTuple):
    sheets: list[Sheet]  # that with the most text first
    needs_recognition: bool = False


def typed_page(page: PdfPage) -> Page:
    drawings, additions = page_drawings(page), page_additions(page)
    with closing(page.get_textpage()) as characters:
        if unmapped_share(characters) > 0.5:
            return Page([], True)
        runs = list(page_runs(characters, []))
        if strokes := _strokes(runs, drawings.lines + additions.deletions):
            runs = [run for run in page_runs(characters, strokes[:_MOST_CUTS]) if not _is_struck(run, strokes)]
    whole = page.get_bbox()
    runs = [run for run in runs if _is_seen(run, whole, drawings)]
    directions = defaultdict(list)
    for run in runs:
        directions[run.direction, run.is_slanted].append(run)
    groups = sorted(directions.items(), key=lambda group: -_length(group[1])) or [((0, False), [])]
    sheets = [_main_sheet(page, frame_of(page, groups[0][0][0]), groups[0][1], drawings, additions)]
    for (direction, is_slanted), others in groups[1:]:
        sheets.append(sheet := (frame := frame_of(page, direction)).sheet())
        if is_slanted:
            box = frame.box(*others[0].bounds)
            sheet.notes.append(("".join(run.text for run in others), box))
        else:
            sheet.phrases = whole_phrases(drawn_phrases(_placed(others, frame), []), [])
    sheets[0].is_recognised = 2 * _length([run for run in runs if run.is_unpainted]) > _length(runs)
    pictured = sum(_area(picture) for picture in drawings.pictures if _is_bare(picture, runs)) / max(_area(whole), 1)
    is_empty = _length(runs) < _FEW_CHARACTERS
    return Page(sheets, pictured > (0.02 if is_empty else 0.12) or (is_empty and drawings.curves > 300))


def _main_sheet(page: PdfPage, frame: Frame, runs: list[Run], drawings: Drawings, additions: Additions) -> Sheet:
    sheet = frame.sheet()
    lines = [frame.box(*line) for line in drawings.lines]
    level = [box.right - box.left > box.bottom - box.top for box in lines]
    pairs = list(zip(lines, level, strict=True))
    sheet.levels = joined_rules(Rule((b.top + b.bottom) / 2, b.left, b.right) for b, is_level in pairs if is_level)
    sheet.uprights = joined_rules(
        Rule((b.left + b.right) / 2, b.top, b.bottom) for b, is_level in pairs if not is_level
    )
    phrases = drawn_phrases(_placed(runs, frame), sheet.uprights)
    fields = [(name, answer, frame.box(*bounds)) for name, answer, bounds in additions.fields]
    taken, squares = [box for _, _, box in fields], []
    for box in [*(frame.box(*square) for square in drawings.squares), *squares_of(sheet.levels, sheet.uprights)][:500]:
        if all(abs(box.left - other.left) + abs(box.top - other.top) > 8 for other in taken):
            taken.append(box)
            squares.append(box)
    sheet.uprights = [rule for rule in sheet.uprights if not any(_is_side(rule, box) for box in taken)]
    answers = [answer_phrase(*field, phrases) for field in fields]
    sheet.phrases = whole_phrases(with_ticks(page, frame, squares, phrases) + answers, sheet.uprights)
    sheet.notes = [(text, frame.box(*bounds)) for text, bounds in additions.comments]
    return sheet


def _placed(runs: list[Run], frame: Frame) -> list[Phrase]:
    phrases = []
    for order, run in enumerate(runs):
        box, (_, baseline) = frame.box(*run.bounds), frame.matrix.on_point(*run.origin)
        phrases.append(Phrase(run.text, box.left, box.right, baseline, run.size, run.is_bold, order))
    return phrases


def _is_side(rule: Rule, box: Box) -> bool:
    return box.left - 2 < rule.at < box.right + 2 and rule.start > box.top - 2 and rule.end < box.bottom + 2


def _strokes(runs: list[Run], lines: list[Bounds]) -> list[Bounds]:
    """The lines that run through the middle of text, and end where it does, as those of a chart or table do not."""
    heights = defaultdict(list)
    for run in runs:
        if not run.direction:
            for height in range(round(run.origin[1] + 0.2 * run.size), round(run.origin[1] + 0.45 * run.size) + 1):
                heights[height].append(run)
    found = []
    for line in lines:
        left, bottom, right, top = line
        crossed = heights.get(round((bottom + top) / 2), []) if right - left > top - bottom else []
        shared = [min(right, run.bounds[2]) - max(left, run.bounds[0]) for run in crossed]
        if sum(part for part in shared if part > 0) > 0.7 * (right - left) > 0:
            found.append(line)
    return found


def _is_struck(run: Run, strokes: list[Bounds]) -> bool:
    centre, baseline = (run.bounds[0] + run.bounds[2]) / 2, run.origin[1]
    return any(left < centre < right and 0.1 < (top - baseline) / run.size < 0.65 for left, _, right, top in strokes)


def _is_seen(run: Run, page: Bounds, drawings: Drawings) -> bool:
    """Unpainted text over a picture is what an earlier OCR made of it."""
    if run.is_unpainted:
        return any(_overlap(run.bounds, picture) for picture in drawings.pictures)
    if run.is_white and not any(_overlap(run.bounds, ground) for ground in drawings.grounds):
        return False
    return _overlap(run.bounds, page)


def _is_bare(picture: Bounds, runs: list[Run]) -> bool:
    """Neither a background to typed text, nor recognised already."""
    over = [run for run in runs if _overlap(run.bounds, picture)]
    return _length(over) < (_FEW_CHARACTERS if any(run.is_unpainted for run in over) else _STAMP_CHARACTERS)


def _overlap(one: Bounds, other: Bounds) -> bool:
    return one[0] <= other[2] and other[0] <= one[2] and one[1] <= other[3] and other[1] <= one[3]


def _area(bounds: Bounds) -> float:
    return (bounds[2] - bounds[0]) * (bounds[3] - bounds[1])


def _length(runs: list[Run]) -> int:
    return sum(len(run.text) for run in runs)
