"""Word documents as their pages show them, with tracked changes accepted.

Mammoth turns the text into HTML. What it would drop or misread is first rewritten as plain runs.
"""

import re
from io import BytesIO
from posixpath import join, normpath
from zipfile import ZipFile

import mammoth
from lxml import etree
from lxml.etree import _Element

from research.sources.readers.fragments import fragment_paragraphs
from research.sources.readers.gaps import objects_gap, pictures_gap
from research.sources.readers.headers import described, stated_title
from research.sources.readers.markup import parse_xml
from research.sources.readers.prose import one_line
from research.sources.readers.word_margins import mark_page_numbers, place_comments, running_text
from research.sources.readers.word_numbers import Numbering
from research.sources.readers.word_runs import show
from research.sources.readers.word_xml import Styles, W, is_on, new_run, remove
from research.sources.reading import Reading, Unreadable
from research.text.messages import Message

_STYLES = "p[style-name='Title'] => h1:fresh"
_NOTE_MARK = re.compile(r'<a href="#(?:foot|end)note-ref-\d+">↑</a>')
_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
_SMALLEST_PICTURE = 540_000  # 15 mm; a smaller one is an icon or a rule


def read_word(data: bytes) -> Reading:
    package = _Package(ZipFile(BytesIO(data)))
    body = package.shown(package.main)
    place_comments(body, package.shown("word/comments.xml"))
    gaps = _take_pictures(body)
    notes = {name: package.shown(name) for name in ("word/footnotes.xml", "word/endnotes.xml")}
    html = mammoth.convert_to_html(
        package.rewritten({package.main: body} | notes),
        style_map=_STYLES,
        include_embedded_style_map=False,
        convert_image=lambda image: [],
    ).value
    has_even_pages = is_on(package.part("word/settings.xml").find(W + "evenAndOddHeaders"))
    header, footer = (running_text(body, kind, package.margin, has_even_pages) for kind in ("header", "footer"))
    paragraphs = [one_line(header), *fragment_paragraphs(_NOTE_MARK.sub("", html)), one_line(footer)]
    if gaps and not any(paragraphs):
        raise Unreadable(
            Message("word_only_pictures", "The document holds only pictures or objects. Save it as PDF, and add that.")
        )
    about = package.part("docProps/core.xml")
    fields = {"title": stated_title(about.findtext("{*}title", "")), "created": about.findtext("{*}created", "")}
    return described(paragraphs, fields, gaps)


class _Package:
    def __init__(self, archive: ZipFile) -> None:
        self._archive, self._names = archive, set(archive.namelist())
        self.main = min(name for name in self._names if re.fullmatch(r"word/document\d*\.xml", name))
        self._styles = Styles(self.part("word/styles.xml"))
        self._links = {
            link.get("Id"): normpath(join("word", link.get("Target", ""))).lstrip("/")
            for link in self.part(self.main.replace("/", "/_rels/") + ".rels")
        }

    def part(self, name: str) -> _Element:
        """Empty if the file lacks it."""
        xml = self._archive.read(name).replace(_STRICT, W[1:-1].encode()) if name in self._names else b"<none/>"
        return parse_xml(xml)

    def shown(self, name: str) -> _Element:
        show(part := self.part(name), self._styles)
        Numbering(self.part("word/numbering.xml"), self._styles).write_into(part)
        return part

    def margin(self, link: str) -> _Element:
        mark_page_numbers(part := self.part(self._links.get(link, "")))
        show(part, self._styles)
        return part

    def rewritten(self, parts: dict[str, _Element]) -> BytesIO:
        """Without its numbering, which is in the text by now."""
        with ZipFile(file := BytesIO(), "w") as copy:
            for name in self._names - {"word/numbering.xml"}:
                if name.endswith((".xml", ".rels")):
                    copy.writestr(name, etree.tostring(parts[name]) if name in parts else self._archive.read(name))
        return file


def _take_pictures(body: _Element) -> tuple[Message, ...]:
    """Counts what is not read. An icon in a table, such as a tick, leaves its description."""
    pictures = objects = 0
    for shape in list(body.iter(W + "drawing", W + "pict", W + "object", W + "altChunk")):
        size, about = shape.find(".//{*}extent"), shape.find(".//{*}docPr")
        is_small = size is not None and all(int(size.get(side, 0)) < _SMALLEST_PICTURE for side in ("cx", "cy"))
        if shape.tag in (W + "object", W + "altChunk") or next(shape.iter("{*}chart", "{*}relIds"), None) is not None:
            objects += 1
        elif is_small and about is not None and next(shape.iterancestors(W + "tc"), None) is not None:
            shape.addprevious(new_run(about.get("descr", "").partition("\n")[0]))
        elif not is_small:
            pictures += len(list(shape.iter("{*}blip", "{*}imagedata")))
        remove(shape)
    return pictures_gap(pictures) + objects_gap(objects)
