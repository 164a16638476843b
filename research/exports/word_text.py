"""A line as a Word paragraph: its styles, links, footnotes and direction."""

from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.part import Part
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.text.font import Font

from research.exports.elements import Line, Run, direction_of_line, tied
from research.exports.layout import language_tag
from research.exports.report import Report
from research.exports.word_notes import Footnotes, with_notes
from research.exports.word_styles import tag
from research.text.direction import Direction, direction_of_language, stretches

_AFTER_BIDI = ("w:spacing", "w:ind", "w:jc", "w:rPr", "w:sectPr")


class Typist:
    def __init__(self, document: Document, report: Report) -> None:
        self.part, self.notes = document.part, Footnotes(document, report)
        self.direction = direction_of_language(language_tag(report))
        # python-docx searches every style each time that one is assigned by name.
        self.style_ids = {(style.name or "").lower(): style.style_id for style in document.styles}

    def type(self, paragraph: BaseOxmlElement, line: Line, style: str) -> Direction:
        """Where a line restates a sentence or names a quote's source, a footnote would only repeat what is known."""
        direction = "ltr" if style == "Code" else direction_of_line(line, self.direction)
        self._style(paragraph, style, direction)
        is_apparatus = style == "Claim" or any(run.role == "aside" for run in line)
        for piece in tied(line) if is_apparatus else with_notes(line):
            if isinstance(piece, Run):
                self._run(paragraph, piece, direction, self.part)
            else:
                paragraph.append(self._mark(tag("footnoteReference", id=self._note(piece)), direction))
        return direction

    def _note(self, cites: list[Run]) -> int:
        (number, paragraph), line = self.notes.add(), self.notes.wording(cites)
        self._style(paragraph, "footnote text", self.direction)
        paragraph.append(self._mark(tag("footnoteRef"), self.direction))
        for run in line:
            self._run(paragraph, run, self.direction, self.notes.part)
        return number

    def _mark(self, content: BaseOxmlElement, direction: Direction) -> BaseOxmlElement:
        run = tag("r", content)
        run.style = self.style_ids["footnote reference"]
        Font(run).rtl = direction == "rtl" or None
        return run

    def _style(self, paragraph: BaseOxmlElement, style: str, direction: Direction) -> None:
        """The direction is always stated, as a template's styles may run the other way."""
        paragraph.style = self.style_ids[style.lower()]
        paragraph.get_or_add_pPr().insert_element_before(tag("bidi", val=int(direction == "rtl")), *_AFTER_BIDI)

    def _run(self, paragraph: BaseOxmlElement, run: Run, around: Direction, part: Part) -> None:
        """Word orders text by what each run says of itself, not by its letters."""
        parent = paragraph
        if run.anchor or run.url:
            parent = tag("hyperlink", anchor=run.anchor) if run.anchor else tag("hyperlink")
            paragraph.append(parent)
        if run.url:
            parent.set(qn("r:id"), part.relate_to(run.url, RELATIONSHIP_TYPE.HYPERLINK, is_external=True))
        style = "hyperlink" if run.url else "inline code" if run.code else run.role
        is_literal = run.code or run.url or run.role == "cite"
        # Other programs go by the letters alone, and need marks to keep a bracket or a slash on its side.
        literal = f"\u200e{run.text}\u200e" if around == "rtl" else run.text
        for text, direction in [(literal, "ltr")] if is_literal else stretches(run.text, around):
            added = tag("r")
            added.text = text
            if style:
                added.style = self.style_ids[style]
            if run.bold or run.italic or direction == "rtl":
                font = Font(added)
                font.bold = font.cs_bold = run.bold or None
                font.italic = font.cs_italic = run.italic or None
                font.rtl = direction == "rtl" or None
            parent.append(added)
