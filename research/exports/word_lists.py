"""Word's own list numbering, so that lists stay lists when the file is edited."""

from docx.document import Document
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.parts.numbering import NumberingPart
from docx.shared import Twips
from docx.text.paragraph import Paragraph

from research.exports.elements import Item
from research.exports.word_styles import tag

_INDENT = 400  # in twentieths of a point


def indent(paragraph: Paragraph, depth: int) -> None:
    """Lines a paragraph up with the text of the item that it belongs to."""
    if depth:
        paragraph.paragraph_format.left_indent = Twips(_INDENT * depth)


class Lists:
    def __init__(self, document: Document) -> None:
        self.numbering = _numbering_of(document)
        bullets, self.numbers = self._define(has_bullets=True), self._define(has_bullets=False)
        self.bullets = self.numbering.add_num(bullets).numId
        self.open: dict[int, tuple[int, int]] = {}  # by depth: the list's id, and the number that it would show next

    def add(self, paragraph: Paragraph, item: Item) -> None:
        properties = paragraph._p.get_or_add_pPr().get_or_add_numPr()
        properties.get_or_add_ilvl().val = item.depth
        properties.get_or_add_numId().val = self._list_of(item)

    def _list_of(self, item: Item) -> int:
        list_id, expected = self.open.get(item.depth, (0, None))
        self.open = {depth: state for depth, state in self.open.items() if depth < item.depth}
        if item.number is None:
            return self.bullets
        if item.number != expected:
            started = self.numbering.add_num(self.numbers)
            started.add_lvlOverride(item.depth).add_startOverride(item.number)
            list_id = started.numId
        self.open[item.depth] = (list_id, item.number + 1)
        return list_id

    def _define(self, has_bullets: bool) -> int:
        earlier = self.numbering.xpath("w:abstractNum/@w:abstractNumId")
        definition = max(map(int, earlier), default=0) + 1
        levels = [
            tag(
                "lvl",
                tag("start", val=1),
                tag("numFmt", val="bullet" if has_bullets else "decimal"),
                tag("lvlText", val="•–"[depth % 2] if has_bullets else f"%{depth + 1}."),
                tag("lvlJc", val="left"),
                tag("pPr", tag("ind", left=_INDENT * (depth + 1), hanging=_INDENT)),
                ilvl=depth,
            )
            for depth in range(9)
        ]
        defined = tag("abstractNum", *levels, abstractNumId=definition)
        self.numbering.insert_element_before(defined, "w:num", "w:numIdMacAtCleanup")
        return definition


def _numbering_of(document: Document) -> BaseOxmlElement:
    """A template in which no list was ever made has none, and python-docx cannot add it."""
    if not any(link.reltype == RELATIONSHIP_TYPE.NUMBERING for link in document.part.rels.values()):
        name, package = PackURI("/word/numbering.xml"), document.part.package
        assert package
        part = NumberingPart(name, CONTENT_TYPE.WML_NUMBERING, tag("numbering"), package)
        document.part.relate_to(part, RELATIONSHIP_TYPE.NUMBERING)
    return document.part.numbering_part.element
