"""A team's own Word file as the start of an export: its styles, page, headers and footers stay."""

import re
from copy import deepcopy
from io import BytesIO
from itertools import accumulate
from zipfile import BadZipFile, ZipFile

from docx.document import Document
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.part import Part, PartFactory, XmlPart
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.package import Package
from docx.parts.document import DocumentPart
from lxml.etree import LxmlError

from research.exports.formats import LARGEST_TEMPLATE
from research.exports.word_styles import tag
from research.text.messages import Message

_MOST_UNPACKED = 100 * 2**20
_DOTX = "application/vnd.openxmlformats-officedocument.wordprocessingml.template.main+xml"
_FIELD = re.compile(r"\{\{\s*(\w+)\s*\}\}")
# Any other part that the body does not use is a leftover, which may hold the text of an earlier report.
_KEPT = {"styles", "numbering", "settings", "fontTable", "theme", "footnotes", "endnotes", "core-properties"}
_UNWANTED_SETTINGS = "w:attachedTemplate | w:mailMerge | w:docVars | w:trackRevisions | w:documentProtection"
NOT_WORD = Message(
    "template_not_word",
    "The template is not a Word file that can be opened. Save it as .docx or .dotx, with no password or macros.",
)
_TOO_LARGE = Message(
    "template_too_large",
    "The template is larger than %(size)s MB. Make its pictures smaller.",
    size=LARGEST_TEMPLATE >> 20,
)

PartFactory.part_type_for |= {
    _DOTX: DocumentPart,
    CONTENT_TYPE.WML_FOOTNOTES: XmlPart,
    CONTENT_TYPE.WML_ENDNOTES: XmlPart,
}


class TemplateError(ValueError):
    pass


def open_template(data: bytes, fields: dict[str, str]) -> tuple[Document, BaseOxmlElement, set[str]]:
    """The document, the paragraph that stands where the report goes, and the fields that its body had."""
    document = _opened(data)
    body = document.element.body
    if body.sectPr is None:
        body.append(tag("sectPr"))
    place = next((p for p in body.xpath("w:p") if _names_in(p) == ["report"]), None)
    if place is None:
        if any("report" in _names_in(paragraph) for paragraph in body.iter(qn("w:p"))):
            raise TemplateError(
                Message("template_place", "Give {{report}} a paragraph of its own, outside any table or text box.")
            )
        _empty(document)
        place = document.add_paragraph()._p
    _drop_leftovers(document)
    names = {name for paragraph in body.iter(qn("w:p")) for name in _names_in(paragraph)}
    related = (link.target_part for link in document.part.rels.values() if link.reltype.endswith(("header", "footer")))
    for root in (body, *(part.element for part in related)):
        for paragraph in root.iter(qn("w:p")):
            _fill(paragraph, fields)
    return document, place, names


def _opened(data: bytes) -> Document:
    if len(data) > LARGEST_TEMPLATE:
        raise TemplateError(_TOO_LARGE)
    try:
        unpacked = sum(member.file_size for member in ZipFile(BytesIO(data)).infolist())
        is_large = unpacked > _MOST_UNPACKED
        part = None if is_large else Package.open(BytesIO(data)).main_document_part
    except (BadZipFile, KeyError, ValueError, LxmlError, RuntimeError, AttributeError) as error:
        raise TemplateError(NOT_WORD) from error
    if not isinstance(part, DocumentPart):
        raise TemplateError(_TOO_LARGE if is_large else NOT_WORD)
    part._content_type = CONTENT_TYPE.WML_DOCUMENT_MAIN
    return part.document


def _texts(paragraph: BaseOxmlElement) -> list[BaseOxmlElement]:
    """Not those of a text box within it, which has paragraphs of its own."""
    return [text for text in paragraph.iter(qn("w:t")) if next(text.iterancestors(qn("w:p"))) is paragraph]


def _names_in(paragraph: BaseOxmlElement) -> list[str]:
    return _FIELD.findall("".join(text.text or "" for text in _texts(paragraph)).lower())


def _fill(paragraph: BaseOxmlElement, fields: dict[str, str]) -> None:
    """Word cuts a field into runs wherever it was edited or spell-checked. Its value takes the look of the first."""
    texts = _texts(paragraph)
    starts = list(accumulate((len(text.text or "") for text in texts), initial=0))
    for field in reversed(list(_FIELD.finditer("".join(text.text or "" for text in texts)))):
        value = fields.get(field[1].lower())
        for text, start, end in zip(texts, starts, starts[1:], strict=False):
            if value is not None and start < field.end() and field.start() < end:
                text.text = text.text[: max(0, field.start() - start)] + value + text.text[field.end() - start :]
                text.set(qn("xml:space"), "preserve")
                value = ""


def _empty(document: Document) -> None:
    """The last section stays, with the headers and footers that it had from those before it."""
    body = document.element.body
    references = body.xpath(".//w:sectPr/w:headerReference | .//w:sectPr/w:footerReference")
    for reference in {(each.tag, each.get(qn("w:type"))): each for each in references}.values():
        if reference.getparent() is not body.sectPr:
            body.sectPr.insert(0, deepcopy(reference))
    body.clear_content()


def _drop_leftovers(document: Document) -> None:
    root, package = document.element, document.part.package
    assert package
    _remove(root.xpath("//w:commentRangeStart | //w:commentRangeEnd | //w:commentReference | //w:del"))
    settings = document.settings.element
    _remove(settings.xpath(_UNWANTED_SETTINGS))
    document.part.part_related_by(RELATIONSHIP_TYPE.SETTINGS).rels.clear()
    used = {document.part.rels.get(value) for value in root.xpath("//@*")}
    for links in (document.part.rels, package.rels):
        for key, link in list(links.items()):
            kind = link.reltype.rpartition("/")[2]
            if kind in ("footnotes", "endnotes"):
                _drop_unused_notes(link.target_part, root.xpath(f"//w:{kind[:-1]}Reference/@w:id"))
            elif link not in used and kind not in (*_KEPT, "officeDocument"):
                del links[key]
    document.core_properties._element.clear()


def _drop_unused_notes(part: Part, used: list[str]) -> None:
    assert isinstance(part, XmlPart)
    notes = (note for note in part.element if note.get(qn("w:type"), "normal") == "normal")
    _remove([note for note in notes if note.get(qn("w:id")) not in used])
    linked = {value for element in part.element.iter() for value in element.values()}
    for key in part.rels.keys() - linked:
        del part.rels[key]


def _remove(elements: list[BaseOxmlElement]) -> None:
    for element in elements:
        element.getparent().remove(element)
