"""XML: a text such as JATS, DocBook or TEI is read as HTML would be, and anything else as records."""

import re
from html import escape
from html.entities import html5
from typing import Any

from lxml import etree
from lxml.etree import _Element

from research.sources.readers.fragments import fragment_paragraphs
from research.sources.readers.headers import described
from research.sources.readers.html import read_html
from research.sources.readers.markup import local, parse_xml
from research.sources.readers.opendocument import read_opendocument
from research.sources.readers.records import records_reading
from research.sources.readers.xml_prose import as_html, is_mixed, is_prose, join_labels
from research.sources.reading import Reading, Unreadable
from research.text.messages import Message

_OFFICE = re.compile(
    r"\{(?:urn:schemas-microsoft-com:office:spreadsheet|[^}]*/(?:wordml|xmlPackage|wordprocessingml/.*))\}"
)
_OPEN_DOCUMENT = "{urn:oasis:names:tc:opendocument:xmlns:office:"


def read_xml(data: bytes) -> Reading:
    try:
        root = parse_xml(data.lstrip(b" \t\r\n"))
    except etree.XMLSyntaxError as error:
        raise Unreadable(
            Message(
                "xml_not_valid",
                "The file is not valid %(format)s at line %(number)s (%(cause)s). Mend it, or rename it to .txt.",
                format="XML",
                number=error.lineno,
                cause=re.sub(r", line \d.*", "", error.msg),
            )
        ) from error
    if _OFFICE.match(root.tag):  # read as data, its struck-out and hidden text would stand
        raise Unreadable(
            Message("office_xml", "This is an Office file saved as XML. Save it as .docx, .xlsx or .pptx.")
        )
    if local(root) == "html" or root.tag.startswith(_OPEN_DOCUMENT):
        return read_html(data) if local(root) == "html" else read_opendocument(data)
    _spell_entities(root)
    if is_prose(root):
        join_labels(root)
        return described(fragment_paragraphs(as_html(root, is_inline=False)), {})
    record = _value(root)
    return records_reading(record if isinstance(record, dict) else {local(root): record})


def _spell_entities(root: _Element) -> None:
    """Those of a DTD that is not loaded, such as &minus;, mostly have HTML's names."""
    for entity in list(root.iter(etree.Entity)):
        entity.tail = html5.get(f"{entity.name};", entity.text) + (entity.tail or "")
    etree.strip_elements(root, etree.Entity, with_tail=False)


def _value(element: _Element) -> Any:
    """Attributes and children by name. An element's own text has the empty name."""
    found: dict[str, list[Any]] = {}
    if is_mixed(element):
        found[""] = [_inner_text(element)]
    else:
        for child in element:
            found.setdefault(local(child), []).append(_value(child))
    attributes = {etree.QName(key).localname: [value] for key, value in element.items() if "schemaLocation" not in key}
    if not attributes and found.keys() <= {""}:
        return found.get("", [""])[0]
    named = {f"@{name}" if name in found else name: value for name, value in attributes.items()} | found
    return {name: values[0] if len(values) == 1 else values for name, values in named.items()}


def _inner_text(element: _Element) -> str:
    """Feeds hold HTML as text."""
    if len(element):
        inner = "".join(as_html(child, is_inline=True) + escape(child.tail or "") for child in element)
        return "\n\n".join(fragment_paragraphs(escape(element.text or "") + inner))
    text = element.text or ""
    return "\n\n".join(fragment_paragraphs(text)) if re.search(r"</(?:p|a|div|b|sup|table)>", text) else text
