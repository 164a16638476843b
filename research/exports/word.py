"""The Word export."""

from datetime import UTC, datetime, time
from io import BytesIO

from docx.opc.constants import RELATIONSHIP_TYPE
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
    tied,
)
from research.exports.layout import language_tag, lay_out
from research.exports.palette import WELL
from research.exports.report import Report
from research.exports.word_charts import add_chart
from research.exports.word_lists import Lists, indent
from research.exports.word_styles import WIDTH, blank_document, border, shading, tag

_STYLES = {"body": "Body Text", "byline": "Subtitle", "notice": "Notice", "quote": "Quote", "claim": "Claim"}
_LONGEST_PROPERTY = 255
_LONG_TITLE = 140
_LONGEST_UNSPLIT = 500  # characters in a cell; Word cuts off a row that may not split and outgrows its page
_MOST_COLUMNS = 10


def write_word(report: Report, evidence: bool = False) -> bytes:
    writer, file = _Writer(language_tag(report)), BytesIO()
    writer.describe(report)
    for element in lay_out(report, evidence):
        writer.add(element)
    writer.document.save(file)
    return file.getvalue()


class _Writer:
    def __init__(self, language: str) -> None:
        self.document = blank_document(language)
        self.lists = Lists(self.document)
        # python-docx searches every style each time that one is assigned by name.
        self.style_ids = {style.name: style.style_id for style in self.document.styles}

    def describe(self, report: Report) -> None:
        about = self.document.core_properties
        about.title = text_of(line_of([Run(report.title)]))[:_LONGEST_PROPERTY]
        about.author = about.comments = ""
        about.revision = max(report.revision, 1)
        about.created = about.modified = (
            datetime.combine(report.written, time()) if report.written else datetime.now(UTC)
        )
        if len(report.title) > _LONG_TITLE:
            self.document.styles["Title"].font.size = Pt(14)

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
                add_chart(self.paragraph((), "Body Text"), chart)

    def paragraph(self, line: Line, style: str, into: WordParagraph | None = None) -> WordParagraph:
        paragraph = into or self.document.add_paragraph()
        paragraph._p.style = self.style_ids[style]
        for run in tied(line):
            self.run(paragraph, run)
        return paragraph

    def run(self, paragraph: WordParagraph, run: Run) -> None:
        added = paragraph.add_run(run.text)
        if run.bold or run.italic:
            added.bold, added.italic = run.bold or None, run.italic or None
        if style := "Hyperlink" if run.url else "Inline Code" if run.code else run.role.title():
            added._r.style = self.style_ids[style]
        if run.anchor:
            paragraph._p.append(tag("hyperlink", added._r, anchor=run.anchor))
        elif run.url:
            link = tag("hyperlink", added._r)
            link.set(qn("r:id"), paragraph.part.relate_to(run.url, RELATIONSHIP_TYPE.HYPERLINK, is_external=True))
            paragraph._p.append(link)

    def item(self, item: Item) -> None:
        paragraph = self.paragraph(item.line, "Bibliography" if item.anchor else "List Paragraph")
        self.lists.add(paragraph, item)
        if item.anchor:
            paragraph._p.insert(1, tag("bookmarkStart", id=item.number, name=item.anchor))
            paragraph._p.append(tag("bookmarkEnd", id=item.number))

    def table(self, table: Table) -> None:
        drawn = self.document.add_table(0, len(table.rows[0]))
        drawn.autofit = False
        drawn._tbl.tblPr.find(qn("w:tblLayout")).addprevious(tag("tblBorders", border("bottom"), border("insideH")))
        for column, share in zip(drawn.columns, table.shares(), strict=True):
            column.width = Emu(int(WIDTH * share))
        for index, cells in enumerate(table.rows):
            self.row(drawn.add_row(), cells, is_header=index == 0)
        self.paragraph((), "Normal").paragraph_format.line_spacing = Pt(6)  # Word joins tables that touch

    def row(self, row: _Row, cells: tuple[Line, ...], is_header: bool) -> None:
        if max(len(text_of(cell)) for cell in cells) <= _LONGEST_UNSPLIT:
            row._tr.get_or_add_trPr().append(tag("cantSplit"))
        if is_header:
            row._tr.get_or_add_trPr().append(tag("tblHeader"))
        for cell, line in zip(row.cells, cells, strict=True):
            self.paragraph(line, "Table Heading" if is_header else "Table Text", cell.paragraphs[0])
            if is_header:
                cell._tc.get_or_add_tcPr().append(shading(WELL))
