"""The main text of a web page, with its title, publisher and date."""

import re
import warnings
from collections.abc import Iterator
from copy import deepcopy
from datetime import date

from lxml.etree import _Element, strip_attributes
from lxml.html import HtmlElement

from research.sources.readers.decoding import decode
from research.sources.readers.html_meaning import spell_out
from research.sources.readers.html_tables import is_marked, rows_of, spell_tables
from research.sources.readers.html_text import drop_control_characters
from research.sources.readers.limits import LONGEST_TITLE
from research.sources.readers.links import anchors_in, links_in
from research.sources.readers.plugs import drop_plugs
from research.sources.readers.prose import code, heading, join, one_line
from research.sources.readers.teasers import TEASER, invites_to_pay, is_teaser
from research.sources.reading import Reading, Unreadable
from research.text.messages import Message

with warnings.catch_warnings(action="ignore"):  # its downloader, which we never use, warns of a missing SOCKS package
    import trafilatura
    from trafilatura.settings import Document

_NOT_PROSE = """//sup[.//a[contains(@href, '#')]]
    | //div[contains(@class, 'affiliate-') or contains(@class, '-disclosure')][string-length() < 3000]"""
_BLOCKS = {"p", "head", "list", "item", "quote", "div", "table", "row", "cell"}
_NUMBERED = re.compile(r"(?:\d+|[a-z]{1,2}|[A-Z]{1,2}|[ivxIVX]+)\. ")
_LONGEST_CELL = 500  # past this, a table without headers is the page's layout
_LEAST_SHARE = 0.8  # of the text, which may not be given up for a table
_LINK_SHARE = 0.8  # past this, a table is a menu


def read_html(data: bytes, url: str = "") -> Reading:
    markup = decode(data)
    tree = trafilatura.load_html(markup if re.search("<(html|body)", markup, re.I) else f"<html>{markup}</html>")
    # The extensive search for a date is slow, and takes any year in the text, such as a copyright's, for the page's.
    about = trafilatura.extract_metadata(tree, url or None, extensive=False) if tree is not None else Document()
    anchors = anchors_in(tree) if tree is not None else []
    asks_to_pay = tree is not None and invites_to_pay(tree)
    if tree is None or not (text := _main_text(tree)):
        raise Unreadable(
            Message(
                "page_without_text",
                "The page has no text. If it is drawn by JavaScript, print it to PDF and upload that.",
            )
        )
    title, publisher = (one_line(name or "")[:LONGEST_TITLE] for name in (about.title, about.sitename))
    published = date.fromisoformat(about.date) if about.date else None
    gaps = (TEASER,) if is_teaser(markup, text, asks_to_pay) else ()
    return Reading(text, title, publisher, published, links=links_in(text, anchors, url), gaps=gaps)


def _main_text(tree: HtmlElement) -> str:
    _prepare(tree)
    rows = spell_tables(tree, _holds_data)
    strip_attributes(tree, "colspan", "rowspan")  # trafilatura pads these out, which can take minutes
    paragraphs = _extracted(tree, fast=False)
    if (kept := len(rows.intersection(paragraphs))) < len(rows):  # its second opinions take short rows for clutter
        own = _extracted(tree, fast=True)
        if len(rows.intersection(own)) > kept and len(join(own)) > _LEAST_SHARE * len(join(paragraphs)):
            paragraphs = own
    while len(paragraphs) > 1 and paragraphs[-1].startswith("# "):  # it headed a list of links that was dropped
        paragraphs.pop()
    return join(paragraphs)


def _extracted(tree: HtmlElement, fast: bool) -> list[str]:
    document = trafilatura.bare_extraction(deepcopy(tree), include_comments=False, fast=fast)
    return list(filter(None, _paragraphs(document.body))) if isinstance(document, Document) else []


def _prepare(tree: HtmlElement) -> None:
    """Mends what would change a figure once tags are gone: footnote marks, and what only the look says."""
    drop_control_characters(tree)
    for element in tree.xpath(_NOT_PROSE):
        element.drop_tree()
    drop_plugs(tree)
    spell_out(tree)


def _paragraphs(element: _Element) -> Iterator[str]:
    if element.tag == "code":
        for line_break in element.iter("lb"):
            line_break.text = "\n"
        yield code("".join(element.itertext()))
        return
    for piece in _runs(element):
        if not isinstance(piece, str):
            yield from _paragraphs(piece)
        elif element.tag == "head":
            yield heading(piece.replace("\0", " "))
        else:
            for text in filter(None, (one_line(part.replace("\0", " ")) for part in piece.split("\0\0"))):
                yield f"- {text}" if element.tag == "item" and not _NUMBERED.match(text) else text


def _runs(element: _Element) -> Iterator[str | _Element]:
    """An element's stretches of text and the blocks between them. A line break is a NUL, which no page can hold."""
    run = element.text or ""
    for child in element:
        inner = "".join(child.itertext())
        if child.tag in _BLOCKS or element.tag == "body" or (child.tag == "code" and "\n" in inner.strip()):
            yield from (run, child)
            run = ""
        else:
            run = run.rstrip(" \n") + "\0" if child.tag == "lb" else run + inner
        run += child.tail or ""
    yield run


def _holds_data(table: HtmlElement) -> bool:
    if table.xpath(".//table | .//h1 | .//h2 | .//pre"):
        return False
    rows = rows_of(table)
    linked = sum(len(link.text_content().strip()) for link in table.iter("a"))
    lengths = [len(one_line(cell.text_content())) for cell in table.iter("td", "th")]
    if len(rows) < 2 or len(lengths) <= len(rows) or linked > _LINK_SHARE * sum(lengths):
        return False
    return is_marked(table) or max(lengths) <= _LONGEST_CELL
