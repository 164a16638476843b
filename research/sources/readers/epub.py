"""EPUB books, chapter by chapter in their reading order."""

import posixpath
import re
from io import BytesIO
from urllib.parse import unquote
from zipfile import ZipFile

from research.sources.readers.decoding import decode
from research.sources.readers.fragments import fragment_paragraphs
from research.sources.readers.gaps import pictures_gap
from research.sources.readers.headers import described, stated_title
from research.sources.readers.markup import parse_xml
from research.sources.reading import Reading, Unreadable
from research.text.messages import Message

_ENCRYPTION = "META-INF/encryption.xml"
_SELF_CLOSED = re.compile(r"<(?!(?:br|hr|img|input|col|link|meta)\b)([\w:]+)((?:\s[^<>]*)?)/>")
_NOTE_MARK = re.compile(r"<a\b[^<>]*noteref[^<>]*>(?:<sup>)?(\w+)(?:</sup>)?</a>")
_STYLE_SHEET = re.compile(r"""<link\b[^>]*href=["']([^"']+\.css)["'][^>]*>""")


def read_epub(data: bytes) -> Reading:
    book = ZipFile(BytesIO(data))
    place = parse_xml(book.read("META-INF/container.xml")).find(".//{*}rootfile").get("full-path")
    package = parse_xml(book.read(place))
    paths = {item.get("id"): _beside(place, item.get("href")) for item in package.iterfind(".//{*}item")}
    chapters = dict.fromkeys(paths.get(item.get("idref"), item.get("idref")) for item in package.iter("{*}itemref"))
    names = set(book.namelist())
    if _ENCRYPTION in names:  # which may also list only fonts
        encrypted = parse_xml(book.read(_ENCRYPTION)).iter("{*}CipherReference")
        if any(unquote(item.get("URI")) in chapters for item in encrypted):
            raise Unreadable(Message("book_locked", "The book is locked by DRM. Add a copy without it."))
    pages = [_chapter(book, path) for path in chapters if path in names]
    paragraphs = [one for page in pages for one in fragment_paragraphs(page)]
    fields = {name: package.findtext(f".//{{*}}{name}", "").strip() for name in ("title", "publisher", "date")}
    gaps = pictures_gap(sum(page.count("<img ") for page in pages)) + tuple(
        Message("chapter_missing", "The chapter %(path)s is missing. Download the book again.", path=path)
        for path in chapters
        if path not in names
    )
    return described(paragraphs, fields | {"title": stated_title(fields["title"])}, gaps)


def _beside(path: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(link)))


def _chapter(book: ZipFile, path: str) -> str:
    """Its body as HTML, with the style sheets that say what is hidden, raised or struck out."""
    page = _SELF_CLOSED.sub(r"<\1\2></\1>", decode(book.read(path)))
    *head, body = re.split(r"<body\b[^>]*>", re.sub(r"(</?)\w+:(?=m[a-z]+\b)", r"\1", page), maxsplit=1)
    linked = (_beside(path, link) for link in _STYLE_SHEET.findall(page))
    sheets = [book.read(sheet).decode(errors="replace") for sheet in linked if sheet in book.NameToInfo]
    sheets += re.findall(r"<style\b[^>]*>(.*?)</style>", "".join(head), re.DOTALL)
    return "".join(f"<style>{sheet}</style>" for sheet in sheets) + _NOTE_MARK.sub(r"[\1]", body)
