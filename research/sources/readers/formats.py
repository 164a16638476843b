"""Which reader a file needs: binary formats by their content, plain ones by their name."""

import re
from io import BytesIO
from pathlib import PurePath
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from research.sources.readers import limits
from research.sources.reading import Unreadable
from research.text.messages import Message, joined


class Format(NamedTuple):
    label: str
    module: str  # holds the function read_<module>
    suffixes: tuple[str, ...]
    is_risky: bool = False


PDF = Format("PDF", "pdf", (".pdf",), is_risky=True)
WORD = Format("Word", "word", (".docx",), is_risky=True)
EXCEL = Format("Excel", "excel", (".xlsx", ".xlsm"), is_risky=True)
HTML = Format("HTML", "html", (".html", ".htm", ".xhtml"), is_risky=True)
TEXT = Format("text", "text", (".txt", ".text"))
MARKDOWN = Format("Markdown", "markdown", (".md", ".markdown"))
RST = Format("reStructuredText", "rst", (".rst",))
CSV = Format("CSV", "csv", (".csv", ".tsv"))
JSONL = Format("JSONL", "jsonl", (".jsonl", ".ndjson"))
FORMATS = (PDF, WORD, EXCEL, HTML, TEXT, MARKDOWN, RST, CSV, JSONL)

_BY_SUFFIX = {suffix: known for known in FORMATS for suffix in known.suffixes}
SUFFIXES = tuple(_BY_SUFFIX)

_PDF_START = re.compile(rb"(?:\A\W*|[\r\n])%PDF-\d\.\d\s*[%\d]")
_HTML_START = re.compile(rb"\W*?(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)", re.IGNORECASE)
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_SAVE_AS = Message("save_as", "Save it as PDF, Word (.docx), Excel (.xlsx), CSV, HTML, Markdown or text.")


def recognise(data: bytes, name: str) -> Format:
    _check_size(data)
    suffix = PurePath(name).suffix.lower()
    named = _BY_SUFFIX.get(suffix)
    if _PDF_START.search(data[:1024]):
        return PDF
    if data.startswith(b"PK\x03\x04"):
        return _office_format(data)
    if data.startswith(_OLD_OFFICE):
        raise _old_office_refusal(data)
    if named in (PDF, WORD, EXCEL):
        raise Unreadable(
            Message(
                "file_misnamed",
                "The file is damaged, or is not the %(format)s file that its name says. Save it again.",
                format=named.label,
            )
        )
    if named is None and _HTML_START.match(data[:1024]):
        return HTML
    if named is None and suffix:
        raise Unreadable(
            joined(
                Message("suffix_unsupported", "Files of type %(suffix)s are not supported.", suffix=suffix[:20]),
                _SAVE_AS,
            )
        )
    return named or TEXT


def _check_size(data: bytes) -> None:
    limits.check_size(len(data))
    if not data.strip():
        raise Unreadable(Message("file_empty", "The file is empty. Check that it was saved or downloaded in full."))


def _office_format(data: bytes) -> Format:
    try:
        members = ZipFile(BytesIO(data)).infolist()
    except (BadZipFile, ValueError, NotImplementedError) as error:
        raise Unreadable(
            Message("file_cut_short", "The file is damaged or cut short. Save or download it again.")
        ) from error
    # zipfile never inflates a member past its declared size, so these sizes can be trusted.
    if sum(member.file_size for member in members) > limits.MAX_EXPANDED_BYTES:
        most = limits.MAX_EXPANDED_BYTES // limits.MEGABYTE
        raise Unreadable(
            Message("file_expands", "The file expands to more than %(size)s MB. Split it into parts.", size=most)
        )
    for member in members:
        if re.fullmatch(r"word/document\d*\.xml", member.filename):
            return WORD
        if member.filename == "xl/workbook.xml":
            return EXCEL
    raise Unreadable(
        joined(
            Message(
                "archive_unsupported", "This type of archive or document is not supported. Unpack an archive first."
            ),
            _SAVE_AS,
        )
    )


def _old_office_refusal(data: bytes) -> Unreadable:
    if "EncryptedPackage".encode("utf-16-le") in data:
        return Unreadable(
            Message("file_locked", "The file is locked with a password. Save a copy without the password.")
        )
    return Unreadable(
        Message(
            "office_too_old",
            "The old Office formats (.doc, .xls, .ppt) are not supported. Save it as .docx, .xlsx or PDF.",
        )
    )
