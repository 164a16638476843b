"""RTF as its pages show it. Libraries give its bare text, in which 10^6 is 106 and what is struck out stands."""

import re
from dataclasses import replace
from html import escape

from lxml import etree
from lxml.etree import _Element
from striprtf.striprtf import destinations

from research.sources.readers.equations import from_word
from research.sources.readers.fragments import fragment_paragraphs
from research.sources.readers.gaps import objects_gap, pictures_gap
from research.sources.readers.headers import described, stated_title
from research.sources.readers.markup import margin, remark, styled
from research.sources.readers.rtf_flow import Flow
from research.sources.readers.rtf_groups import Group, Word, parse_rtf
from research.sources.readers.rtf_text import Letters, Look
from research.sources.readers.scripts import TICKED, UNTICKED
from research.sources.reading import Reading

_MARGIN = re.compile(r"(header|footer)[lrf]?")
_READ_ON = ("fldrslt", "listtext", "pntext", "result", "shp", "shpinst", "shpgrp", "shppict", "mmath", "ud", "rtf")
_MATHS = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_AS_BY_DEFAULT = 25  # as the value of a form field
_SMALLEST_PICTURE = 850  # 15 mm; a smaller one is an icon or a rule


def read_rtf(data: bytes) -> Reading:
    root = parse_rtf(data)
    converter = _Converter(root)
    paragraphs = fragment_paragraphs(converter.document())
    header, footer = (margin(kind, fragment_paragraphs(html)) for kind, html in converter.margins.items())
    title = "".join(converter.letters.plain(one) for about in root.within("info") for one in about.within("title"))
    gaps = pictures_gap(converter.pictures) + objects_gap(converter.objects)
    return described([header, *paragraphs, footer], {"title": stated_title(title)}, gaps)


def rtf_html(data: bytes) -> str:
    return _Converter(parse_rtf(data)).document()


class _Converter:
    def __init__(self, root: Group) -> None:
        self.letters = Letters(root)
        self.margins = {"header": "", "footer": ""}
        self.pictures = self.objects = self._footnotes = 0
        self._root, self._author = root, ""
        self._asides: list[str] = []
        self._holds_html = Word("fromhtml") in root

    def document(self) -> str:
        return self._html(self._root) + "".join(self._asides)

    def _html(self, group: Group) -> str:
        self._walk(group, Look(self.letters.first_font), flow := Flow())
        return flow.html()

    def _walk(self, group: Group, look: Look, flow: Flow) -> None:
        for one in group:
            if isinstance(one, Group):
                self._group(one, replace(look), flow)
            elif text := self.letters.of(one, look):
                self._write(text, look, flow)
            elif isinstance(one, Word) and not self._holds_html:
                flow.obey(*one)

    def _write(self, text: str, look: Look, flow: Flow) -> None:
        if not look.is_hidden and not (self._holds_html and look.is_for_rtf_only):
            flow.runs.append(styled(escape(text), rise=look.rise, is_struck=look.is_struck))

    def _group(self, group: Group, look: Look, flow: Flow) -> None:
        match kind := group.kind:
            case "htmltag" if self._holds_html:
                spaced = Group(bytearray(b" ") if one in (Word("par"), Word("tab")) else one for one in group)
                flow.runs.append(self.letters.plain(spaced, look))
            case "footnote" | "annotation" | "shptxt" | "dptxbxtext" if not (look.is_struck or look.is_hidden):
                label = remark(self._author, "") if kind == "annotation" else ""
                if kind == "footnote":
                    self._footnotes += 1
                    flow.runs.append(label := f"[{self._footnotes}]")
                self._asides.append(re.sub("(?<=>)", lambda _: f"{escape(label)} ", self._html(group), count=1))
            case "atnauthor":
                self._author = self.letters.plain(group)
            case "field":
                self._field(group, look, flow)
            case "moMath" | "moMathPara":
                self._write(from_word(self._formula(group, look)), look, flow)
            case "pict":
                self.pictures += group.words().get("picwgoal", _SMALLEST_PICTURE) >= _SMALLEST_PICTURE
            case "object":
                self.objects += 1
            case "upr":  # the same twice, and in Unicode last
                self._walk(Group(group.within("ud")), look, flow)
            case _ if found := _MARGIN.fullmatch(kind):
                self.margins[found[1]] += self._html(group)
            case _ if kind in _READ_ON or not (kind in destinations or Word("*") in group[:1]):
                self._walk(group, look, flow)

    def _field(self, field: Group, look: Look, flow: Flow) -> None:
        order = "".join(map(self.letters.plain, field.within("fldinst"))).strip()
        if order.startswith(("FORMCHECKBOX", "FORMDROPDOWN")):
            stated = field.words()
            value = stated.get("ffres", _AS_BY_DEFAULT)
            value = stated.get("ffdefres", 0) if value == _AS_BY_DEFAULT else value
            choices = [*map(self.letters.plain, field.within("ffl"))] or [UNTICKED, TICKED]
            self._write(f" {''.join(choices[value : value + 1])} ", look, flow)
        elif not re.match(r"(?:NUM)?PAGES?\b", order):
            self._walk(Group(field.within("fldrslt")), look, flow)

    def _formula(self, group: Group, look: Look) -> _Element:
        """As the element of Word's that the group is named after."""
        name = next((one.name[1:] for one in group if isinstance(one, Word) and one.name[0] == "m"), "e")
        inner = [one for one in group if isinstance(one, Group)]
        if name == "r" or (not inner and any(isinstance(one, bytearray) for one in group)):
            text = self.letters.plain(group, look)
            element = etree.Element(_MATHS + ("t" if name in ("r", "e") else name), {f"{_MATHS}val": text})
            element.text = text
            return element
        element = etree.Element(_MATHS + name)
        element.extend(self._formula(one, look) for one in inner)
        return element
