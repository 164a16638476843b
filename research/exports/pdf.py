"""The PDF export."""

import re
from collections.abc import Iterator
from io import BytesIO
from threading import Lock

from reportlab import platypus
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import CondPageBreak, Flowable, HRFlowable, Indenter

from research.exports.elements import (
    Code,
    Element,
    Figure,
    Heading,
    Item,
    Line,
    Paragraph,
    Run,
    Table,
    line_of,
    text_of,
)
from research.exports.layout import language_tag, lay_out
from research.exports.palette import MUTED, RULE
from research.exports.pdf_charts import drawn_chart
from research.exports.pdf_fonts import REGULAR, Fonts, register_defaults
from research.exports.pdf_styles import INDENT, MARGIN, PAGE, STYLES, TABLE, WIDTH
from research.exports.pdf_text import bold, paragraph
from research.exports.report import Report

_LONG_TITLE = 140
_MOST_COLUMNS = 8
_TALLEST_REPEATED_HEADER = 200
_MISSING_NOTICE = "Characters shown as \ufffd are missing from this PDF's fonts. The Word and HTML exports have them."
# reportlab's fonts are global, and keep a read position while they are embedded.
_ONE_AT_A_TIME = Lock()


def write_pdf(report: Report, evidence: bool = False, font_path: str = "") -> bytes:
    file, title = BytesIO(), text_of(line_of([Run(report.title)]))
    with _ONE_AT_A_TIME:
        register_defaults()
        fonts = Fonts(report.language, font_path)
        story = [flowable for element in lay_out(report, evidence) for flowable in _placed(element, fonts)]
        if fonts.missing:
            story.append(paragraph((Run(_MISSING_NOTICE),), "notice", fonts))
        document = platypus.BaseDocTemplate(
            file,
            pagesize=PAGE,
            title=title,
            author="",
            subject="",
            creator="Redraft",
            lang=language_tag(report) or None,
        )
        document.addPageTemplates(_page(title, fonts))
        document.build(story)
    return file.getvalue()


class _Bookmark(Flowable):
    """A place to link to; with a heading, also an entry in the outline."""

    def __init__(self, anchor: str = "", heading: Heading | None = None) -> None:
        super().__init__()
        self.anchor, self.heading = anchor, heading
        self._ZEROSIZE = self._SPACETRANSFER = True

    def draw(self) -> None:
        key = self.anchor or f"heading-{id(self)}"
        self.canv.bookmarkHorizontal(key, 0, 12)
        if self.heading:
            # The title stands beside the sections, not above them, which would only indent them all.
            self.canv.addOutlineEntry(text_of(self.heading.line)[:200] or "…", key, max(self.heading.level - 2, 0))
            self.canv.showOutline()


def _page(title: str, fonts: Fonts) -> platypus.PageTemplate:
    longest = 90 if title.isascii() else 45
    short = title if len(title) <= longest else title[:longest].rstrip() + "…"

    def draw_footer(canvas: Canvas, document: platypus.BaseDocTemplate) -> None:
        footer = paragraph((Run(short),), "footer", fonts)
        footer.wrapOn(canvas, WIDTH - 40, MARGIN)
        footer.drawOn(canvas, MARGIN, 36)
        canvas.saveState()
        canvas.setFont(REGULAR, STYLES["footer"].fontSize)
        canvas.setFillColor(MUTED)
        canvas.drawRightString(MARGIN + WIDTH, 40, str(document.page))
        canvas.restoreState()

    frame = platypus.Frame(MARGIN, MARGIN, WIDTH, PAGE[1] - 2 * MARGIN, 0, 0, 0, 0)
    return platypus.PageTemplate(frames=[frame], onPageEnd=draw_footer)


def _placed(element: Element, fonts: Fonts) -> list[Flowable]:
    flowables = list(_flowables(element, fonts))
    if isinstance(element, Heading | Item) or not element.depth:
        return flowables
    return [Indenter(INDENT * element.depth), *flowables, Indenter(-INDENT * element.depth)]


def _flowables(element: Element, fonts: Fonts) -> Iterator[Flowable]:
    # Asking for room beats keepWithNext, which would push a whole long table to the next page.
    match element:
        case Heading(line, level):
            style = "long title" if level == 1 and len(text_of(line)) > _LONG_TITLE else f"h{level}"
            yield from (CondPageBreak(130 if level == 2 else 90), _Bookmark(heading=element))
            yield paragraph(bold(line), style, fonts)
        case Paragraph(line, name):
            if name == "claim":
                yield CondPageBreak(80)
            yield paragraph(line, name, fonts)
            if name == "byline":
                yield HRFlowable(width="100%", thickness=0.6, color=RULE, spaceBefore=6, spaceAfter=4)
        case Item():
            yield from _item(element, fonts)
        case Code(text):
            yield from _code(text, fonts)
        case Table():
            yield from (_table(part, fonts) for part in element.in_parts(_MOST_COLUMNS))
        case Figure():
            yield drawn_chart(element, fonts)


def _item(item: Item, fonts: Fonts) -> Iterator[Flowable]:
    bullet = "•–"[item.depth % 2] if item.number is None else f"{item.number}."
    start = INDENT * item.depth
    if item.anchor:
        yield from (CondPageBreak(45), _Bookmark(item.anchor))
        yield paragraph(item.line, "reference", fonts, bullet, leftIndent=INDENT + 6)
    else:
        yield paragraph(item.line, "item", fonts, bullet, leftIndent=start + INDENT, bulletIndent=start + 3)


def _code(text: str, fonts: Fonts) -> Iterator[Flowable]:
    """A paragraph a line, so that long lines wrap and long listings cross pages."""
    lines = text.expandtabs(4).split("\n")
    for index, line in enumerate(lines):
        top, bottom = 7 * (index == 0), 7 * (index == len(lines) - 1)
        kept = re.sub(r"(?<![^ ]) ", "\xa0", line or " ")
        spacing = {"spaceBefore": 2 * top, "spaceAfter": 2 * bottom, "borderPadding": (top, 7, bottom + 0.5, 7)}
        yield paragraph((Run(kept, code=True),), "code", fonts, None, **spacing)


def _table(table: Table, fonts: Fonts) -> Flowable:
    def cells(row: tuple[Line, ...]) -> list[platypus.Paragraph]:
        return [paragraph(cell, "cell", fonts) for cell in row]

    widths = [share * (WIDTH - INDENT * table.depth) for share in table.shares()]
    header = cells(tuple(map(bold, table.rows[0])))
    height = max(cell.wrap(width - 12, PAGE[1])[1] for cell, width in zip(header, widths, strict=True))
    repeats = height < _TALLEST_REPEATED_HEADER and len(table.rows) > 1
    rows = [header, *map(cells, table.rows[1:])]
    return platypus.LongTable(
        rows, widths, style=TABLE, repeatRows=int(repeats), splitInRow=60, spaceBefore=6, spaceAfter=12
    )
