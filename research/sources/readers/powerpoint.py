"""PowerPoint decks, with their tables, charts, diagrams, notes and comments."""

import re
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from typing import Any

from lxml.etree import _Element
from pptx.package import Package

from research.sources.readers.charts import chart_paragraphs
from research.sources.readers.drawings import table_html, text_html
from research.sources.readers.fragments import fragment_paragraphs
from research.sources.readers.headers import stated_title
from research.sources.readers.markup import attribute, local, parse_xml, remark
from research.sources.readers.prose import one_line
from research.sources.readers.slides import WHOLE, Box, Shape, Slide, deck_reading
from research.sources.reading import Reading

_Frame = tuple[float, float, float, float]  # the origin and scale that make a position a share of the slide
_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_UNTITLED = re.compile(r"(?:.*PowerPoint.*|presentation|slide) ?\d*", re.IGNORECASE)
_MASTER_KINDS = {"ctrTitle": "title", "subTitle": "body", "obj": "body"}


def read_powerpoint(data: bytes) -> Reading:
    package: Any = Package.open(BytesIO(data))  # as `Presentation` refuses shows and templates
    deck = package.main_document_part
    root = parse_xml(deck.blob)
    size = root.find("{*}sldSz")
    frame = (0, 0, 1 / int(attribute(size, "cx", "9144000")), 1 / int(attribute(size, "cy", "6858000")))
    people = (person for part in _related(deck, "commentAuthors", "authors") for person in parse_xml(part.blob))
    authors = {person.get("id"): person.get("name", "") for person in people}
    parts = (deck.related_part(slide.get(_RELATION)) for slide in root.iterfind("{*}sldIdLst/{*}sldId"))
    title = stated_title(package.core_properties.title)
    fields = {"title": "" if _UNTITLED.fullmatch(title) else title}
    return deck_reading([_slide(part, frame, authors) for part in parts], fields)


def _related(part: Any, *kinds: str) -> list[Any]:
    inner = (link for link in part.rels.values() if not link.is_external)
    return [link.target_part for link in inner if link.reltype.rpartition("/")[2] in kinds]


def _slide(part: Any, frame: _Frame, authors: dict[str, str]) -> Slide:
    layouts = _related(part, "slideLayout")
    parts = [part, *layouts, *(master for layout in layouts for master in _related(layout, "slideMaster"))]
    root, *models = roots = [parse_xml(one.blob) for one in parts]
    slide = Slide(list(_shapes(root.find("{*}cSld/{*}spTree"), part, frame, models)))
    slide.is_hidden = root.get("show") in ("0", "false")
    for above, model, model_part in zip(roots, models, parts[1:], strict=False):
        if above.get("showMasterSp") in ("0", "false"):
            break
        fixed = [shape for shape in model.find("{*}cSld/{*}spTree") if _placeholder(shape) is None]
        slide.shapes += [shape._replace(is_repeated=True) for shape in _shapes(fixed, model_part, frame, [])]
    for notes in _related(part, "notesSlide"):
        for shape in parse_xml(notes.blob).iter("{*}sp"):
            if attribute(_placeholder(shape), "type", "body") == "body":
                slide.notes += fragment_paragraphs(text_html(shape))
    for comments in _related(part, "comments"):
        for comment in parse_xml(comments.blob).iter("{*}cm", "{*}reply"):
            text = comment.findtext("{*}text") or " ".join(fragment_paragraphs(text_html(comment)))
            slide.comments.append(one_line(remark(authors.get(comment.get("authorId"), ""), text)))
    return slide


def _shapes(elements: Any, part: Any, frame: _Frame, models: list[_Element]) -> Iterator[Shape]:
    for element in elements:
        kind, about = local(element), element.find("*/{*}cNvPr")
        role = attribute(_placeholder(element), "type")
        if attribute(about, "hidden") in ("1", "true") or role == "sldNum":
            continue
        if kind == "AlternateContent":  # the first choice holds an equation; the others, its picture
            yield from _shapes(element[0], part, frame, models)
        elif kind == "grpSp":
            yield from _shapes(element, part, _within(element.find("{*}grpSpPr/{*}xfrm"), frame), models)
        elif kind in ("sp", "pic", "graphicFrame"):
            lineage = [element, *_inherited(element, models)]
            paragraphs = _framed(element, part) or fragment_paragraphs(text_html(*lineage))
            is_unread = kind != "sp" and not any(paragraphs)
            if is_unread and (description := attribute(about, "descr")).count(" ") > 1:
                paragraphs = [one_line(f"Picture: {description}")]
            is_title, is_repeated = role in ("title", "ctrTitle"), role in ("ftr", "dt")
            recognise = partial(_picture, element, part) if kind == "pic" else None
            yield Shape(paragraphs, _box(lineage, frame), is_title, is_repeated, is_unread, recognise)


def _picture(shape: _Element, part: Any) -> Reading:
    from research.sources.readers.image import picture_reading  # slow to load, and most decks need none

    link = part.rels.get(attribute(shape.find("{*}blipFill/{*}blip"), "embed"))
    if link is None or link.is_external:
        return Reading("")
    cuts = (attribute(shape.find("{*}blipFill/{*}srcRect"), side, "0") for side in "ltrb")
    left, top, right, bottom = (float(cut[:-1]) / 100 if cut.endswith("%") else int(cut) / 100_000 for cut in cuts)
    return picture_reading(link.target_part.blob, (left, top, right, bottom))


def _framed(shape: _Element, part: Any) -> list[str]:
    content = shape.find("{*}graphic/{*}graphicData/*")
    kind = local(content) if content is not None else ""
    if kind == "tbl":
        return fragment_paragraphs(table_html(content))
    if kind == "chart":
        return chart_paragraphs(parse_xml(part.related_part(content.get(_RELATION)).blob))
    if kind == "relIds":  # SmartArt
        points = parse_xml(part.related_part(attribute(content, "dm")).blob).iter("{*}pt")
        return fragment_paragraphs("".join(map(text_html, points)))
    return []


def _placeholder(shape: _Element) -> _Element | None:
    return shape.find("*/{*}nvPr/{*}ph")


def _inherited(shape: _Element, models: list[_Element]) -> Iterator[_Element]:
    """A placeholder takes its place and its numbering from the layout's of its number, and the master's of its kind."""
    if (own := _placeholder(shape)) is None:
        return
    kind = own.get("type", "obj")
    for model, key, default, wanted in zip(
        models, ("idx", "type"), ("0", "body"), (own.get("idx", "0"), _MASTER_KINDS.get(kind, kind)), strict=False
    ):
        marks = (mark for mark in model.iter("{*}ph") if mark.get(key, default) == wanted)
        yield from (mark.getparent().getparent().getparent() for mark in marks)


def _pair(form: _Element, name: str) -> list[int]:
    found = form.find(f"{{*}}{name}")
    return [int(attribute(found, key, "0")) for key in (("x", "y") if name.lower().endswith("off") else ("cx", "cy"))]


def _box(lineage: list[_Element], frame: _Frame) -> Box:
    forms = (form for shape in lineage for form in (*shape.findall("{*}xfrm"), *shape.findall("{*}spPr/{*}xfrm")))
    if (form := next((form for form in forms if len(form)), None)) is None:
        return WHOLE
    (x, y), (width, height) = _pair(form, "off"), _pair(form, "ext")
    if round(int(form.get("rot", 0)) / 5_400_000) % 2:  # turned on its side
        x, y, width, height = x + (width - height) // 2, y + (height - width) // 2, height, width
    left, top, across, down = frame
    return left + x * across, top + y * down, left + (x + width) * across, top + (y + height) * down


def _within(form: _Element | None, frame: _Frame) -> _Frame:
    """A group gives its shapes coordinates of their own."""
    if form is None:
        return frame
    (x, y), (width, height) = _pair(form, "off"), _pair(form, "ext")
    (inner_x, inner_y), (inner_width, inner_height) = _pair(form, "chOff"), _pair(form, "chExt")
    across = frame[2] * (width / inner_width if inner_width else 1)
    down = frame[3] * (height / inner_height if inner_height else 1)
    return frame[0] + x * frame[2] - inner_x * across, frame[1] + y * frame[3] - inner_y * down, across, down
