"""Word's own list numbering, so that lists stay lists when the file is edited."""

from docx.document import Document
from docx.shared import Twips
from docx.text.paragraph import Paragraph

from research.exports.elements import Item
from research.exports.word_styles import tag

_BULLETS, _NUMBERS = 100, 101  # ids beyond those of the template's lists
_INDENT = 400  # in twentieths of a point


def indent(paragraph: Paragraph, depth: int) -> None:
    """Lines a paragraph up with the text of the item that it belongs to."""
    if depth:
        paragraph.paragraph_format.left_indent = Twips(_INDENT * depth)


class Lists:
    def __init__(self, document: Document) -> None:
        self.numbering = document.part.numbering_part.element
        for definition in (_BULLETS, _NUMBERS):
            self._define(definition)
        self.bullets = self.numbering.add_num(_BULLETS).numId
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
            started = self.numbering.add_num(_NUMBERS)
            started.add_lvlOverride(item.depth).add_startOverride(item.number)
            list_id = started.numId
        self.open[item.depth] = (list_id, item.number + 1)
        return list_id

    def _define(self, definition: int) -> None:
        levels = [
            tag(
                "lvl",
                tag("start", val=1),
                tag("numFmt", val="bullet" if definition == _BULLETS else "decimal"),
                tag("lvlText", val="•–"[depth % 2] if definition == _BULLETS else f"%{depth + 1}."),
                tag("pPr", tag("ind", left=_INDENT * (depth + 1), hanging=_INDENT)),
                ilvl=depth,
            )
            for depth in range(9)
        ]
        self.numbering.xpath("w:num")[0].addprevious(tag("abstractNum", *levels, abstractNumId=definition))
