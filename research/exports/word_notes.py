"""Citations as Word's own footnotes, which it numbers, and keeps on the page of their sentence."""

from collections.abc import Iterator
from dataclasses import replace

from docx.document import Document
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import XmlPart
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement

from research.exports.citing import anchor_of, name_of, reference_entry
from research.exports.elements import Line, Run, line_of
from research.exports.report import Report
from research.exports.word_styles import tag


def with_notes(line: Line) -> Iterator[Run | list[Run]]:
    """Citations that stand together become one list, and lose the spaces before them."""
    cites: list[Run] = []
    for run, following in zip(line, (*line[1:], Run("")), strict=False):
        if run.role == "cite":
            cites.append(run)
        elif following.role != "cite" or run.text.strip():
            if cites:
                yield cites
            cites = []
            yield _before_a_mark(run) if following.role == "cite" else run
    if cites:
        yield cites


def _before_a_mark(run: Run) -> Run:
    """Right after a figure, a raised number would be read as its power."""
    text = run.text.rstrip(" ")
    return replace(run, text=f"{text}\xa0" if text[-1:].isdigit() else text)


class Footnotes:
    def __init__(self, document: Document, report: Report) -> None:
        self.part, self.language = _part_of(document), report.language
        self.references = {anchor_of(reference.number): reference for reference in report.references}
        self.described: set[str] = set()
        self.last_id = max((int(note.get(qn("w:id"))) for note in self.part.element), default=0)

    def add(self) -> tuple[int, BaseOxmlElement]:
        """A new note's id and its empty paragraph."""
        self.last_id += 1
        paragraph = tag("p")
        self.part.element.append(tag("footnote", paragraph, id=self.last_id))
        return self.last_id, paragraph

    def wording(self, cites: list[Run]) -> Line:
        """A source in full at its first mention, and by its name after that."""
        runs: list[Run] = []
        for cite in cites:
            reference = self.references[cite.anchor]
            is_known = cite.anchor in self.described
            entry = [Run(name_of(reference))] if is_known else reference_entry(reference, self.language)
            runs += [Run(" ; " if runs and runs[-1].url else "; " if runs else " "), cite, Run(" "), *entry]
            self.described.add(cite.anchor)
        return line_of(runs)


def _part_of(document: Document) -> XmlPart:
    for link in document.part.rels.values():
        if link.reltype == RELATIONSHIP_TYPE.FOOTNOTES:
            return link.target_part
    rules = [
        tag("footnote", tag("p", tag("r", tag(kind))), type=kind, id=number)
        for number, kind in ((-1, "separator"), (0, "continuationSeparator"))
    ]
    package = document.part.package
    assert package
    part = XmlPart(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, tag("footnotes", *rules), package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    settings = document.settings.element
    if settings.find(qn("w:footnotePr")) is None:
        later = ("w:endnotePr", "w:compat", "w:rsids", "m:mathPr", "w:themeFontLang", "w:clrSchemeMapping")
        settings.insert_element_before(tag("footnotePr", tag("footnote", id=-1), tag("footnote", id=0)), *later)
    return part
