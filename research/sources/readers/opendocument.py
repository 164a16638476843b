"""OpenDocument text and slides, zipped or flat."""

import re
from collections.abc import Iterator
from io import BytesIO
from zipfile import ZipFile

from lxml.etree import _Element

from research.sources.readers.formats import check_unlocked, is_binary
from research.sources.readers.fragments import fragment_paragraphs
from research.sources.readers.gaps import objects_gap, pictures_gap
from research.sources.readers.headers import described, stated_title
from research.sources.readers.markup import attribute, local, margin, parse_xml
from research.sources.readers.opendocument_html import Converter
from research.sources.readers.slides import WHOLE, Box, Shape, Slide, deck_reading
from research.sources.reading import Reading

_INCHES = {"in": 1, "cm": 1 / 2.54, "mm": 1 / 25.4, "pt": 1 / 72, "pc": 1 / 6, "px": 1 / 96}
_SMALLEST_PICTURE = 0.6  # inches; a smaller one is an icon or a rule


def read_opendocument(data: bytes) -> Reading:
    parts = _parts(data) if is_binary(data) else {"content.xml": parse_xml(data)}
    content = parts["content.xml"]
    styles, about = parts.get("styles.xml", content), parts.get("meta.xml", content)
    converter = Converter(parts)
    fields = {"title": stated_title(about.findtext("{*}meta/{*}title", ""))}
    body = content.find("{*}body/*")
    if local(body) != "text":
        return deck_reading([_slide(page, styles, converter) for page in body.iterfind("{*}page")], fields)
    paragraphs = fragment_paragraphs(converter.html(body) + "".join(converter.notes))
    in_margins = Converter({**parts, "content.xml": styles})  # whose automatic styles reuse the body's names
    header, footer = (margin(kind, _marginal(styles, kind, in_margins)) for kind in ("header", "footer"))
    gaps = pictures_gap(sum(map(_is_picture, body.iter("{*}frame")))) + objects_gap(converter.objects)
    fields["created"] = about.findtext("{*}meta/{*}creation-date", "")
    return described([header, *paragraphs, footer], fields, gaps)


def _marginal(styles: _Element, kind: str, converter: Converter) -> list[str]:
    found = (one for one in styles.iterfind("{*}master-styles/*/*") if local(one).startswith(kind))
    return fragment_paragraphs("".join(converter.html(one) for one in found if attribute(one, "display") != "false"))


def _is_picture(frame: _Element) -> bool:
    """An object is followed by a picture of itself."""
    return len(frame) > 0 and local(frame[0]) == "image" and _inches(attribute(frame, "width")) >= _SMALLEST_PICTURE


def _parts(data: bytes) -> dict[str, _Element]:
    with ZipFile(BytesIO(data)) as archive:
        check_unlocked(archive)
        names = archive.namelist()
        wanted = (name for name in names if name.endswith("content.xml") or name in ("styles.xml", "meta.xml"))
        return {name: parse_xml(content) for name in wanted if (content := archive.read(name))}


def _slide(page: _Element, styles: _Element, converter: Converter) -> Slide:
    master = _named(styles, "master-page", attribute(page, "master-page-name"))
    layout = _named(styles, "page-layout", attribute(master, "page-layout-name"))
    paper = layout.find("{*}page-layout-properties") if layout is not None else None
    size = (_inches(attribute(paper, "page-width")), _inches(attribute(paper, "page-height")))
    slide = Slide(list(_shapes(page, size, converter)), is_hidden=converter.look(page).get("visibility") == "hidden")
    fixed = [shape for shape in (master if master is not None else ()) if not attribute(shape, "class")]
    slide.shapes += [shape._replace(is_repeated=True) for shape in _shapes(fixed, size, converter)]
    for name in ("header", "footer"):
        if (declared := _named(page.getparent(), f"{name}-decl", attribute(page, f"use-{name}-name"))) is not None:
            slide.shapes.append(Shape(fragment_paragraphs(converter.html(declared)), is_repeated=True))
    slide.notes = fragment_paragraphs("".join(map(converter.html, page.iterfind("{*}notes/{*}frame"))))
    comments = "".join(f"<p>{converter.html(comment)}</p>" for comment in page.iterfind("{*}annotation"))
    slide.comments = fragment_paragraphs(comments + "".join(converter.notes))
    converter.notes.clear()
    return slide


def _named(root: _Element, kind: str, name: str) -> _Element | None:
    return next((one for one in root.iter(f"{{*}}{kind}") if attribute(one, "name") == name), None) if name else None


def _shapes(parent: _Element | list[_Element], size: tuple[float, float], converter: Converter) -> Iterator[Shape]:
    for shape in parent:
        role = attribute(shape, "class")
        if attribute(shape, "display") == "none" or role == "page-number":
            continue
        if local(shape) in ("g", "a"):
            yield from _shapes(shape, size, converter)
        elif "xmlns:drawing" in shape.tag:
            paragraphs = fragment_paragraphs(converter.html(shape))
            is_unread = shape.find("{*}image") is not None and not any(paragraphs)
            yield Shape(paragraphs, _box(shape, *size), role == "title", role in ("footer", "date-time"), is_unread)


def _box(shape: _Element, across: float, down: float) -> Box:
    x, y, width, height = (_inches(attribute(shape, name)) for name in ("x", "y", "width", "height"))
    if not (across and down and attribute(shape, "x")):
        return WHOLE
    return x / across, y / down, (x + width) / across, (y + height) / down


def _inches(length: str) -> float:
    found = re.fullmatch(r"(-?[\d.]+)(in|cm|mm|pt|pc|px)", length)
    return float(found[1]) * _INCHES[found[2]] if found else 0
