"""Which reader a file needs: binary formats by their content, plain ones by their name."""

import re
from io import BytesIO
from pathlib import PurePath
from typing import NamedTuple
from zipfile import ZipFile

from olefile import OleFileIO

from research.sources.readers import limits
from research.sources.reading import Unreadable
from research.text.messages import Message, joined


class Format(NamedTuple):
    label: str
    module: str  # holds the function read_<module>
    suffixes: tuple[str, ...]
    is_risky: bool = False
    holds_files: bool = False  # then its module has list_<module>


PDF = Format("PDF", "pdf", (".pdf",), is_risky=True)
WORD = Format("Word", "word", (".docx", ".docm", ".dotx"), is_risky=True)
EXCEL = Format("Excel", "excel", (".xlsx", ".xlsm", ".xltx", ".xls"), is_risky=True)
OPEN_SHEETS = Format("OpenDocument", "excel", (".ods", ".ots"), is_risky=True)
ARCHIVE = Format("ZIP", "archive", (".zip",), is_risky=True, holds_files=True)
HTML = Format("HTML", "html", (".html", ".htm", ".xhtml"), is_risky=True)
TEXT = Format("text", "text", (".txt", ".text", ".log"))
MARKDOWN = Format("Markdown", "markdown", (".md", ".markdown"))
RST = Format("reStructuredText", "rst", (".rst",))
CSV = Format("CSV", "csv", (".csv", ".tsv"))
JSONL = Format("JSONL", "jsonl", (".jsonl", ".ndjson"))
POWERPOINT = Format("PowerPoint", "powerpoint", (".pptx", ".pptm", ".ppsx", ".potx"), is_risky=True)
OPEN_DOCUMENT = Format("OpenDocument", "opendocument", (".odt", ".ott", ".odp", ".otp"), is_risky=True)
FLAT_DOCUMENT = Format("OpenDocument", "opendocument", (".fodt", ".fodp"), is_risky=True)
EPUB = Format("EPUB", "epub", (".epub",), is_risky=True)
RTF = Format("RTF", "rtf", (".rtf",), is_risky=True)
OUTLOOK = Format("Outlook", "outlook", (".msg",), is_risky=True, holds_files=True)
MAIL = Format("mail", "mail", (".eml",), is_risky=True, holds_files=True)
JSON = Format("JSON", "json", (".json",), is_risky=True)
XML = Format("XML", "xml", (".xml", ".nxml"), is_risky=True)
NOTEBOOK = Format("Jupyter", "notebook", (".ipynb",), is_risky=True)
LATEX = Format("LaTeX", "latex", (".tex", ".latex"), is_risky=True)
TRANSCRIPT = Format("transcript", "transcript", (".vtt", ".srt"), is_risky=True)
IMAGE = Format("image", "image", (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".bmp", ".gif"), is_risky=True)
_KNOWN_BY_CONTENT = (PDF, IMAGE, WORD, EXCEL, OPEN_SHEETS, ARCHIVE, POWERPOINT, OPEN_DOCUMENT, EPUB, RTF, OUTLOOK)
_KNOWN_BY_NAME = (HTML, TEXT, MARKDOWN, RST, CSV, JSONL, FLAT_DOCUMENT, MAIL, JSON, XML, NOTEBOOK, LATEX, TRANSCRIPT)
FORMATS = (*_KNOWN_BY_CONTENT, *_KNOWN_BY_NAME)

_BY_SUFFIX = {suffix: known for known in FORMATS for suffix in known.suffixes}
SUFFIXES = tuple(_BY_SUFFIX)

LOCKED = Message("file_locked", "The file is locked with a password. Save a copy without the password.")
CUT_SHORT = Message("file_cut_short", "The file is damaged or cut short. Save or download it again.")
_SAVE_AS = Message("save_as", "Save it as PDF, Word (.docx), Excel (.xlsx), CSV, HTML, Markdown or text.")

_PDF_START = re.compile(rb"(?:\A\W*|[\r\n])%PDF-\d\.\d\s*[%\d]")
_IMAGE_START = re.compile(rb"(?s)\x89PNG\r\n|\xff\xd8\xff|II[*+]\0|MM\0[*+]|GIF8[79]a|RIFF.{4}WEBP|BM.{4}\0{4}.{2}\0\0")
_HTML_START = re.compile(rb"\W*?(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|table)", re.IGNORECASE)
_RTF_START = re.compile(rb"\W{0,8}\{\\rtf")
_MAIL_START = re.compile(rb"\W{0,8}(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?From: ")
_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
_COMPOUND_START = b"\xd0\xcf\x11\xe0"
_OTHER_ARCHIVES = (".7z", ".rar", ".tar", ".gz", ".tgz", ".bz2", ".xz")
_MOST_ENTRIES = 50_000  # in any ZIP file, with its folders and a document's own parts
_BY_PART = {r"word/document\d*\.xml": WORD, r"xl/workbook\.xml": EXCEL}
_BY_PART |= {r"ppt/presentation\.xml": POWERPOINT, r"META-INF/container\.xml": EPUB}
_BY_MEDIA_TYPE = {b"opendocument.spreadsheet": OPEN_SHEETS}
_BY_MEDIA_TYPE |= dict.fromkeys((b"opendocument.text", b"opendocument.presentation"), OPEN_DOCUMENT)
_BY_STREAM = {"workbook": EXCEL, "book": EXCEL, "__properties_version1.0": OUTLOOK}


def is_binary(data: bytes) -> bool:
    """Whether it takes a parser even to tell the format."""
    return data.startswith((*_ZIP_STARTS, _COMPOUND_START))


def recognise(data: bytes, name: str) -> Format:
    limits.check_size(len(data))
    if not data or data.isspace():
        raise Unreadable(Message("file_empty", "The file is empty. Check that it was saved or downloaded in full."))
    suffix = PurePath(name).suffix.lower()
    if data.startswith(_ZIP_STARTS):  # before PDF, as an archive may begin with one that is not compressed
        return _zipped_format(data, suffix)
    if data.startswith(_COMPOUND_START):
        return _compound_format(data, suffix)
    if _IMAGE_START.match(data):
        return IMAGE
    if _PDF_START.search(data[:1024]):
        return PDF
    return _plain_format(data[:4096], suffix)


def check_unlocked(opendocument: ZipFile) -> None:
    manifest = "META-INF/manifest.xml"
    if manifest in opendocument.namelist() and b"encryption-data" in opendocument.read(manifest):
        raise Unreadable(LOCKED)


def _plain_format(start: bytes, suffix: str) -> Format:
    named = _BY_SUFFIX.get(suffix)
    if _RTF_START.match(start):  # often under the name .doc
        return RTF
    if named == OUTLOOK and _MAIL_START.match(start):
        return MAIL
    # Many programs export a web page or tabbed text under the name of an old Office file.
    if (named is None or suffix == ".xls") and _HTML_START.match(start):
        return HTML
    if suffix == ".xls" and b"\t" in start.partition(b"\n")[0]:
        return CSV
    if named in _KNOWN_BY_CONTENT:
        raise _misnamed(named)
    if named is None and suffix:
        raise _unsupported(suffix)
    return named or TEXT


def _zipped_format(data: bytes, suffix: str) -> Format:
    if (entries := data.count(b"PK\x01\x02")) > _MOST_ENTRIES:  # listing them would itself be slow
        limits.check_members(entries)
    try:
        archive = ZipFile(BytesIO(data))
        names = archive.namelist()
        media_type = archive.open("mimetype").read(100) if "mimetype" in names else b""
    except Exception as error:  # zipfile answers damage with errors of many types
        raise Unreadable(CUT_SHORT) from error
    # zipfile never gives more of a member than its declared size, so these sizes can be trusted.
    limits.check_expansion(sum(member.file_size for member in archive.infolist()))
    for part, found in _BY_PART.items():
        if any(re.fullmatch(part, name) for name in names):
            return found
    for kind, found in _BY_MEDIA_TYPE.items():
        if kind in media_type:
            return found
    named = _BY_SUFFIX.get(suffix, ARCHIVE)
    if named != ARCHIVE and named in _KNOWN_BY_CONTENT:
        raise _misnamed(named)
    if suffix != ".zip" and (media_type or "[Content_Types].xml" in names or (suffix and suffix not in _BY_SUFFIX)):
        raise _unsupported(suffix or ".zip")  # a document of another program, whose parts mean nothing alone
    return ARCHIVE


def _compound_format(data: bytes, suffix: str) -> Format:
    try:
        with OleFileIO(BytesIO(data)) as compound:
            streams = {entry.name.lower() for entry in compound.root.kids}
    except Exception as error:  # as does olefile
        raise Unreadable(CUT_SHORT) from error
    if "encryptedpackage" in streams:
        raise Unreadable(LOCKED)
    for stream, found in _BY_STREAM.items():
        if stream in streams:
            return found
    raise _unsupported(".doc" if streams & {"worddocument", "powerpoint document"} or suffix in SUFFIXES else suffix)


def _misnamed(named: Format) -> Unreadable:
    return Unreadable(
        Message(
            "file_misnamed",
            "The file is damaged, or is not the %(format)s file that its name says. Save it again.",
            format=named.label,
        )
    )


def _unsupported(suffix: str) -> Unreadable:
    if suffix in (".doc", ".ppt", ".pps", ""):
        return Unreadable(
            Message(
                "office_too_old",
                "The old Office formats .doc and .ppt are not supported. Save it as .docx, .pptx or PDF.",
            )
        )
    cure = Message("repack", "Unpack it, or pack it as ZIP.") if suffix in _OTHER_ARCHIVES else _SAVE_AS
    unsupported = Message("suffix_unsupported", "Files of type %(suffix)s are not supported.", suffix=suffix[:20])
    return Unreadable(joined(unsupported, cure))
