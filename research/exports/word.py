"""The Word export."""

from datetime import UTC, datetime, time
from io import BytesIO

from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml.ns import qn
from docx.shared import Emu, Pt
from docx.table import _Row
from docx.text.paragraph import Paragraph as WordParagraph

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
from research.exports.palette import WELL
from research.exports.report import Report
from research.exports.word_charts import add_chart
from research.exports.word_lists import Lists, indent
from research.exports.word_styles import blank_document, border, complete_styles, shading, tag, text_width
from research.exports.word_template import open_template
from research.exports.word_text import Typist

_STYLES = {"body": "Body Text", "byline": "Subtitle", "notice": "Notice", "quote": "Quote", "claim": "Claim"}
_LONGEST_PROPERTY = 255
_LONG_TITLE = 140
_LONGEST_UNSPLIT = 500  # characters in a cell; Word cuts off a row that may not split and outgrows its page
_MOST_COLUMNS = 10
_FIRST_BOOKMARK = 100_000  # beyond the ids of a template's own


def write_word(report: Report, evidence: bool = False, template: bytes = b"") -> bytes:
    """Raises TemplateError."""
    writer, file = _Writer(report, template), BytesIO()
    for element in lay_out(report, evidence)[writer.has_title :]:
        writer.add(element)
    writer.finish(report)
    writer.document.save(file)
    return file.getvalue()


class _Writer:
    def __init__(self, report: Report, template: bytes) -> None:
        self.title = text_of(line_of([Run(report.title)]))
        self.has_title = False
        if template:
            fields = {"title": self.title, "date": str(report.written or ""), "revision": str(report.revision)}
            self.document, self.place, filled = open_template(template, fields)
            self.has_title = "title" in filled
            complete_styles(self.document, language_tag(report))
        else:
            self.document = blank_document(language_tag(report))
            self.place = self.document.add_paragraph()._p
        self.width = text_width(self.place)
        self.lists, self.typist = Lists(self.document), Typist(self.document, report)
        if len(report.title) > _LONG_TITLE:
            self.document.styles["Title"].font.size = Pt(14)

    def finish(self, report: Report) -> None:
        if self.place.xpath("w:pPr/w:sectPr"):  # it also ends a section
            self.place.clear_content()
        else:
            self.place.getparent().remove(self.place)
        about = self.document.core_properties
        about.title = self.title[:_LONGEST_PROPERTY]
        about.author = about.comments = ""
        about.revision = max(report.revision, 1)
        about.created = about.modified = (
            datetime.combine(report.written, time()) if report.written else datetime.now(UTC)
        )

    def add(self, element: Element) -> None:
        match element:
            case Heading(line, level):
                self.paragraph(line, "Title" if level == 1 else f"Heading {level - 1}")
            case Paragraph(line, style, depth):
                indent(self.paragraph(line, _STYLES[style]), depth)
            case Item():
                self.item(element)
            case Code(text, _, depth):
                indent(self.paragraph((Run(text),), "Code"), depth)
            case Table():
                for part in element.in_parts(_MOST_COLUMNS):
                    self.table(part)
            case Figure(chart):
                self.paragraph(element.caption, "Table Text").paragraph_format.keep_with_next = True
                # In a right-to-left paragraph, LibreOffice draws a chart's figures backwards.
                holder = self.paragraph((), "Body Text")
                holder._p.xpath("w:pPr/w:bidi")[0].set(qn("w:val"), "0")
                add_chart(holder, chart, self.width, self.typist.direction)

    def paragraph(self, line: Line, style: str) -> WordParagraph:
        paragraph = tag("p")
        self.place.addprevious(paragraph)
        self.typist.type(paragraph, line, style)
        return WordParagraph(paragraph, self.document)

    def item(self, item: Item) -> None:
        paragraph = self.paragraph(item.line, "Bibliography" if item.anchor else "List Paragraph")
        self.lists.add(paragraph, item)
        if item.anchor:
            bookmark = _FIRST_BOOKMARK + (item.number or 0)
            paragraph._p.insert(1, tag("bookmarkStart", id=bookmark, name=item.anchor))
            paragraph._p.append(tag("bookmarkEnd", id=bookmark))

    def table(self, table: Table) -> None:
        drawn = self.document.add_table(0, len(table.rows[0]))
        self.place.addprevious(drawn._tbl)
        drawn.autofit = False
        properties, house_style = drawn._tbl.tblPr, self.typist.style_ids.get("report table")
        if house_style:
            drawn._tbl.tblStyle_val = house_style
        else:
            properties.find(qn("w:tblLayout")).addprevious(tag("tblBorders", border("bottom"), border("insideH")))
        if self.typist.direction == "rtl":
            properties.get_or_add_bidiVisual()
        for column, share in zip(drawn.columns, table.shares(), strict=True):
            column.width = Emu(int(self.width * share))
        for index, cells in enumerate(table.rows):
            self.row(drawn.add_row(), cells, is_header=index == 0, is_shaded=index == 0 and not house_style)
        self.paragraph((), "Normal").paragraph_format.line_spacing = Pt(6)  # Word joins tables that touch

    def row(self, row: _Row, cells: tuple[Line, ...], is_header: bool, is_shaded: bool) -> None:
        if max(len(text_of(cell)) for cell in cells) <= _LONGEST_UNSPLIT:
            row._tr.get_or_add_trPr().append(tag("cantSplit"))
        if is_header:
            row._tr.get_or_add_trPr().append(tag("tblHeader"))
        for cell, line in zip(row.cells, cells, strict=True):
            paragraph, style = cell.paragraphs[0], "Table Heading" if is_header else "Table Text"
            if self.typist.type(paragraph._p, line, style) != self.typist.direction:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT  # to Word, the side on which its line ends
            if is_shaded:
                cell._tc.get_or_add_tcPr().append(shading(WELL))
