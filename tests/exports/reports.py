"""Reports to export, and a way to read each format back."""

import re
from dataclasses import replace
from datetime import date
from io import BytesIO

import docx
import lxml.html
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from markdown_it import MarkdownIt
from pypdf import PdfReader

from research.drafts.draft import SUMMARY_ID, Block, Draft, Section, Sentence, State
from research.exports.formats import FORMATS, ExportOptions
from research.exports.report import Quote, Reference, Report
from research.text.spots import Spot

SURVEY = Reference(
    1, "Heat pump survey", "https://example.org/survey?a=1&b=2", "", "example.org", date(2025, 3, 4), date(2026, 1, 9)
)
TRIAL = Reference(2, "Field trial", file_name="trial.pdf", published=date(2023, 11, 20))
QUOTES = {
    "sales": Quote("Sales rose by 12% in 2024, the *third* rise in a row.", SURVEY),
    "cost": Quote("A typical installation costs 11,000 euros.", SURVEY),
    "cold": Quote("Efficiency stayed above 2.0 at −15 °C.", TRIAL, Spot(page=4)),
    "rival": Quote("The median installation cost 14,500 euros.", TRIAL, Spot(page=9)),
}


def said(text, *cites, state=State.SUPPORTED, **more):
    return Sentence("", text, cites, state, **more)


def block(kind, *sentences, **more):
    return Block("", kind, tuple(said(s) if isinstance(s, str) else s for s in sentences), **more)


def report_of(*blocks, **more):
    return replace(Report("Title", Draft((Section("s", "Findings", blocks),)), QUOTES), **more)


def full_report():
    findings = (
        block(
            "paragraph",
            said("Sales **rose by 12%** in 2024.", "sales", "cost"),
            said("An installation costs 11,000 euros.", "cost", state=State.DISPUTED, rivals=("rival",)),
            said("Sales will double.", "sales", state=State.DOUBTFUL, reason="the quote gives no forecast"),
            said("Installers are scarce.", state=State.UNVERIFIED),
            said("Noise is *rarely* a problem.", "cold", state=State.UNCHECKED),
            said("So demand is likely to last.", state=State.ANALYSIS),
        ),
        block("heading", "Cold weather", depth=3),
        block("item", said("Air source", "cold"), marker="1."),
        block("item", "Works in frost", marker="-", depth=1),
        block("item", "Ground source", marker="2."),
        block("quote", "A quoted remark."),
        block("code", "if cold:\n    heat(<all>)", marker="python"),
        block("table", "Kind | Cost | Note", said("Air | 11,000", "cost"), said("Ground | 24,000 | Drilled | Extra")),
    )
    sections = (
        Section("findings", "Findings", findings),
        Section("empty", "Nothing yet"),
        Section(SUMMARY_ID, "", (block("paragraph", said("Heat pumps work in the cold.", "cold")),)),
    )
    draft = Draft(sections, open_questions=("How long do they last?",))
    return Report("Do heat pumps pay off?", draft, QUOTES, "en", 7, date(2026, 1, 10), "the time limit was reached")


def export(report, name, **options):
    return FORMATS[name].write(report, ExportOptions(**options))


def page_of(report, name, **options):
    """The Markdown or HTML export as a viewer would show it."""
    text = export(report, name, **options).decode()
    if name == "md":
        text = f"<main>{MarkdownIt('commonmark').enable(['table', 'strikethrough']).render(text)}</main>"
    return lxml.html.document_fromstring(text).find(".//main")


def text_in(report, name, **options):
    """What a reader sees, without white space, since line breaks fall differently in each format."""
    if name in ("md", "html"):
        return squeezed(page_of(report, name, **options).text_content())
    file = BytesIO(export(report, name, **options))
    if name == "pdf":
        return squeezed("".join(page.extract_text() for page in PdfReader(file).pages))
    document = docx.Document(file)
    notes = footnotes_of(document)
    for mark in document.element.xpath("//w:footnoteReference"):  # read as the citations that its note holds
        mark.text = "".join(notes[mark.get(qn("w:id"))].xpath("w:hyperlink[@w:anchor]//w:t/text()"))
    return squeezed("".join(document.element.xpath("//w:t/text() | //w:footnoteReference/text()")))


def footnotes_of(document):
    notes = parse_xml(document.part.part_related_by(RELATIONSHIP_TYPE.FOOTNOTES).blob)
    return {note.get(qn("w:id")): note[0] for note in notes}


def squeezed(text):
    return re.sub(r"\s", "", text)
