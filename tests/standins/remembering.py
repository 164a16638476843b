"""Hundreds of tests research the same made-up pages. A process works each of them out once."""

from functools import lru_cache
from urllib.parse import urlsplit

from research.sources.copies import fingerprint_if_long
from research.sources.readers.html import read_html
from tests.standins.web import GENERATED, article

_fingerprint = lru_cache(maxsize=1024)(fingerprint_if_long)
_reading = lru_cache(maxsize=1024)(read_html)


def _read_html(data, url):
    """Such a page names its publisher and has no links in its text, so the server's port adds nothing."""
    path = urlsplit(url).path
    is_as_made = GENERATED.fullmatch(path) and data.endswith(article(path).encode())
    return _reading(data, f"http://127.0.0.1{path}") if is_as_made else read_html(data, url)


def remember_pages(monkeypatch):
    monkeypatch.setattr("research.sources.web.content.read_html", _read_html)
    monkeypatch.setattr("research.tools.recording.fingerprint_if_long", lambda text: list(_fingerprint(text)))
