"""Turns what a site sent into text."""

import codecs
import mimetypes
import re
from dataclasses import replace
from pathlib import PurePosixPath

import httpx2

from research.sources.readers import SUFFIXES, read_isolated
from research.sources.readers.html import read_html
from research.sources.readers.limits import MAX_SECONDS
from research.sources.readers.prose import join
from research.sources.reading import Reading, Unreadable
from research.sources.web.fetch import Fetched
from research.sources.web.walls import wall_reason
from research.text.words import printable

# A child process costs more than reading an ordinary page does, so only heavy pages get one.
IN_PROCESS_BYTES, IN_PROCESS_TAGS = 2_000_000, 15_000
_HTML_START = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body|!--)", re.I)
_BINARY_STARTS = (b"%PDF-", b"PK\x03\x04")
# What browsers take these names to mean. Punycode is no charset to them, and would take minutes to decode.
_AS_BROWSERS = {"iso8859-1": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932", "punycode": "utf-8"}


def read_content(fetched: Fetched) -> Reading:
    """Goes by the content first, as sites often mislabel it. Raises Unreadable."""
    url = httpx2.URL(fetched.url)
    kind = fetched.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    binary = fetched.body[:1024].lstrip().startswith(_BINARY_STARTS)
    data = _as_utf8(fetched) if not binary and (kind.startswith("text/") or "html" in kind) else fetched.body
    if not binary and ("html" in kind or _HTML_START.match(data)):
        reading = _read_page(data, fetched.url)
    else:
        reading = read_file(data, "download" if binary else _file_name(url, kind))
    title = reading.title or printable(PurePosixPath(url.path).name) or url.host
    return replace(reading, title=title, publisher=reading.publisher or url.host.removeprefix("www."))


def _as_utf8(fetched: Fetched) -> bytes:
    """The readers see only bytes, so a byte order mark tells them that the header's charset has been applied."""
    try:
        charset = codecs.lookup(fetched.charset or "").name
        text = fetched.body.decode(_AS_BROWSERS.get(charset, charset), "replace")
    except (LookupError, ValueError):  # none stated, or none that exists
        return fetched.body
    return text.removeprefix("\ufeff").encode("utf-8-sig", "replace")


def _read_page(html: bytes, url: str) -> Reading:
    heavy = len(html) > IN_PROCESS_BYTES or html.count(b"<") > IN_PROCESS_TAGS
    try:
        reading = read_file(html, "page.html") if heavy else read_html(html, url)
    except Unreadable as error:
        raise Unreadable(wall_reason(html, Reading(""), url) or str(error)) from error
    if reason := wall_reason(html, reading, url):
        raise Unreadable(reason)
    return reading


def read_file(data: bytes, name: str) -> Reading:
    first, *rest = read_isolated(data, name, MAX_SECONDS)  # a run waits for this, so a long scan gets no more
    if rest:
        gaps = tuple(gap for reading in (first, *rest) for gap in reading.gaps)
        return Reading(join(reading.text for reading in (first, *rest)), gaps=gaps)
    return replace(first, title="") if first.title == name else first


def _file_name(url: httpx2.URL, kind: str) -> str:
    """Plain formats are told apart by name, and an address such as /export.php does not give one."""
    suffix = PurePosixPath(url.path).suffix.lower()
    if suffix not in SUFFIXES and (kind.startswith("text/") or kind.endswith(("json", "xml"))):
        suffix = {"text/csv": ".csv", "text/markdown": ".md"}.get(kind, ".txt")
    return f"download{suffix if suffix in SUFFIXES else mimetypes.guess_extension(kind) or ''}".removesuffix(".bin")
