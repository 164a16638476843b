"""A deck as pages: each slide's shapes in reading order, then what is said about it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from research.sources.readers.headers import described
from research.sources.readers.prose import heading
from research.sources.reading import Reading, Region
from research.text.messages import Message

Box = tuple[float, float, float, float]
WHOLE: Box = (0, 0, 1, 1)
_LARGE_PICTURE = 0.15  # of a slide; a smaller one is a logo or an icon


class Shape(NamedTuple):
    paragraphs: list[str]
    box: Box = WHOLE
    is_title: bool = False
    is_repeated: bool = False  # such as a footer, which is read on its first slide only
    is_unread: bool = False  # a picture, or an object of another program
    recognise: Callable[[], Reading] | None = None
    is_recognised: bool = False


@dataclass
class Slide:
    shapes: list[Shape] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    is_hidden: bool = False


def deck_reading(slides: list[Slide], fields: dict[str, str]) -> Reading:
    paragraphs: list[str] = []
    starts, regions, length = [], [], 0
    repeated: set[str] = set()
    for number, slide in enumerate(slides, 1):
        starts.append(length)
        if slide.is_hidden:
            continue
        slide.shapes = [*map(_with_picture_read, slide.shapes)]
        for texts, box, is_recognised in _contents(slide, repeated):
            start = length
            length += sum(len(text) + 2 for text in texts)
            paragraphs += texts
            regions.append(Region(start, length - 2, number, box, is_recognised=is_recognised))
    # The title property is often that of the template, or of the deck that this one was copied from.
    shown = next((slide for slide in slides if not slide.is_hidden), Slide())
    title = next((" ".join(shape.paragraphs) for shape in shown.shapes if shape.is_title), "")
    reading = described(paragraphs, fields | ({"title": title} if title else {}))
    page_starts = tuple(min(start, len(reading.text)) for start in starts)
    return replace(reading, page_starts=page_starts, regions=tuple(regions), gaps=tuple(_gaps(slides)))


def _with_picture_read(shape: Shape) -> Shape:
    if not (shape.recognise and _is_missed(shape) and _is_shown(shape.box) and (picture := shape.recognise()).text):
        return shape
    found = [paragraph.removeprefix("# ") for paragraph in picture.text.split("\n\n")]
    return shape._replace(paragraphs=[*shape.paragraphs, *found], is_unread=bool(picture.gaps), is_recognised=True)


def _contents(slide: Slide, repeated: set[str]) -> Iterable[tuple[list[str], Box | None, bool]]:
    shapes = [shape for shape in slide.shapes if any(shape.paragraphs) and _is_shown(shape.box)]
    titles = [shape._replace(paragraphs=[heading(" ".join(shape.paragraphs))]) for shape in shapes if shape.is_title]
    body = _in_order([shape for shape in shapes if not shape.is_title and not shape.is_repeated])
    for shape in (*titles, *body, *(shape for shape in shapes if shape.is_repeated)):
        if not shape.is_repeated or str(shape.paragraphs) not in repeated:
            left, top, right, bottom = (round(min(max(edge, 0), 1), 4) for edge in shape.box)
            yield list(filter(None, shape.paragraphs)), (left, top, right, bottom), shape.is_recognised
        if shape.is_repeated:
            repeated.add(str(shape.paragraphs))
    for text in (*(f"Notes: {note}" for note in slide.notes if note), *filter(None, slide.comments)):
        yield [text], None, False


def _is_shown(box: Box) -> bool:
    """People park what they no longer mean to show beside the slide."""
    return box[0] < 1 and box[1] < 1 and box[2] >= 0 and box[3] >= 0


def _in_order(shapes: list[Shape]) -> list[Shape]:
    """Cuts along the widest empty lanes, so that a heading stays with its column, and a label with its figure."""
    lanes = [(width, axis, place) for axis in (0, 1) for width, place in _lanes(shapes, axis)]
    if not lanes:
        return sorted(shapes, key=lambda shape: (shape.box[1], shape.box[0]))
    widest, axis, _ = max(lanes)
    cuts = sorted(place for width, along, place in lanes if along == axis and width >= 0.8 * widest)
    bands = pairwise([float("-inf"), *cuts, float("inf")])
    return [one for low, high in bands for one in _in_order([s for s in shapes if low <= s.box[axis] < high])]


def _lanes(shapes: list[Shape], axis: int) -> Iterable[tuple[float, float]]:
    """The width and the far edge of each. Boxes that overlap by a hair still leave one."""
    reach = float("-inf")
    for before, after in pairwise(sorted((shape.box[axis], shape.box[axis + 2]) for shape in shapes)):
        reach = max(reach, before[1] - 0.01)
        if after[0] > max(reach, before[0]):
            yield after[0] - reach, after[0]


def _gaps(slides: list[Slide]) -> Iterable[Message]:
    if hidden := [str(number) for number, slide in enumerate(slides, 1) if slide.is_hidden]:
        yield Message(
            "slides_hidden",
            "Hidden slides were not read: %(numbers)s. To have them read, unhide them.",
            numbers=", ".join(hidden),
        )
    if pictured := [str(number) for number, slide in enumerate(slides, 1) if _has_unread(slide)]:
        yield Message(
            "slide_pictures_unread",
            "Pictures or embedded objects were not read on slides %(numbers)s. If they hold text, add them as images.",
            numbers=", ".join(pictured),
        )


def _has_unread(slide: Slide) -> bool:
    return not slide.is_hidden and any(map(_is_missed, slide.shapes))


def _is_missed(shape: Shape) -> bool:
    left, top, right, bottom = shape.box
    return shape.is_unread and not shape.is_repeated and (right - left) * (bottom - top) >= _LARGE_PICTURE
