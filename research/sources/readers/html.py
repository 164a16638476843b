"""The main text of a web page, with its title, publisher and date."""

import re
import warnings
from collections.abc import Iterator
from datetime import date
from itertools import zip_longest

from lxml.etree import _Element, strip_attributes
from lxml.html import HtmlElement

from research.sources.readers.decoding import decode
from research.sources.readers.limits import LONGEST_TITLE
from research.sources.readers.links import anchors_in, links_in
from research.sources.readers.prose import code, heading, join, one_line
from research.sources.readers.tables import labelled
from research.sources.reading import Reading, Unreadable
from research.text.messages import Message

with warnings.catch_warnings(action="ignore"):  # its downloader, which we never use, warns of a missing SOCKS package
    import trafilatura
    from trafilatura.settings import Document

_NOT_PROSE = """//sup[.//a[contains(@href, '#')]] | //table//*[contains(translate(@style, ' ', ''), 'display:none')]
    | //table//script | //table//style
    | //div[contains(@class, 'affiliate-') or contains(@class, '-disclosure')][string-length() < 3000]"""
_BLOCKS = {"p", "head", "list", "item", "quote", "div", "table", "row", "cell"}
_LONGEST_CELL = 500  # past this, a table without headers is the page's layout
_LINK_SHARE = 0.8  # past this, a table is a menu
_MOST_COLUMNS = 60
_MOST_GROWTH = 30  # times a table's own length, once headers and merged cells are repeated

_Row = list[HtmlElement | None]


def read_html(data: bytes, url: str = "") -> Reading:
    markup = decode(data) if data else ""
    tree = trafilatura.load_html(markup if re.search("<(html|body)", markup, re.I) else f"<html>{markup}</html>")
    # The extensive search for a date is slow, and takes any year in the text, such as a copyright's, for the page's.
    about = trafilatura.extract_metadata(tree, url or None, extensive=False) if tree is not None else Document()
    anchors = anchors_in(tree) if tree is not None else []
    if tree is None or not (text := _main_text(tree)):
        raise Unreadable(
            Message(
                "page_without_text",
                "The page has no text. If it is drawn by JavaScript, print it to PDF and upload that.",
            )
        )
    title, publisher = (one_line(name or "")[:LONGEST_TITLE] for name in (about.title, about.sitename))
    published = date.fromisoformat(about.date) if about.date else None
    return Reading(text, title, publisher, published, links=links_in(text, anchors, url))


def _main_text(tree: HtmlElement) -> str:
    _prepare(tree)
    document = trafilatura.bare_extraction(tree, include_comments=False)
    paragraphs = list(filter(None, _paragraphs(document.body))) if isinstance(document, Document) else []
    while len(paragraphs) > 1 and paragraphs[-1].startswith("# "):  # it headed a list of links that was dropped
        paragraphs.pop()
    return join(paragraphs)


def _prepare(tree: HtmlElement) -> None:
    """Mends what would change a figure once tags are gone: footnote marks, exponents, and cells without headers."""
    for element in tree.xpath(_NOT_PROSE):
        element.drop_tree()
    for element in tree.iter("sup"):
        if re.fullmatch(r"[-−+]?\d+", element.text or ""):
            element.text = f"^{element.text}"
    for table in tree.xpath("//table[not(.//table | .//h1 | .//h2 | .//pre)]"):
        rows = table.xpath(".//tr[td | th]")
        if _holds_data(table, rows):
            _spell_out(table, rows)
    strip_attributes(tree, "colspan", "rowspan")  # trafilatura pads these out, which can take minutes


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
                yield f"- {text}" if element.tag == "item" else text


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


def _holds_data(table: HtmlElement, rows: list[HtmlElement]) -> bool:
    linked = sum(len(link.text_content().strip()) for link in table.iter("a"))
    lengths = [len(one_line(cell.text_content())) for cell in table.iter("td", "th")]
    if len(rows) < 2 or len(lengths) <= len(rows) or linked > _LINK_SHARE * sum(lengths):
        return False
    return bool(table.xpath(".//th | thead")) or max(lengths) <= _LONGEST_CELL


def _spell_out(table: HtmlElement, rows: list[HtmlElement]) -> None:
    """Makes each row one cell that names its headers, so that it can be quoted alone."""
    for block in table.iter("br", "p", "li", "div"):
        block.text, block.tail = f" {block.text or ''}", f" {block.tail or ''}"
    texts = {None: ""} | {cell: one_line(cell.text_content()) for cell in table.iter("td", "th")}
    grid = _grid(rows)
    heads = [number for number in range(_head_count(rows, grid)) if len(set(grid[number])) > 1]
    columns = zip_longest(*(grid[number] for number in heads))
    headers = [" ".join(texts[cell] for cell in dict.fromkeys(column)).strip() for column in columns]
    length = len(rows) * sum(map(len, headers)) + sum(len(texts[cell]) for cells in grid for cell in cells)
    if length > _MOST_GROWTH * (sum(map(len, texts.values())) + len(texts)):
        return
    for number, (row, cells) in enumerate(zip(rows, grid, strict=True)):
        row.clear()
        if number not in heads:
            # One cell across a whole row is a caption, to which no header applies.
            pairs = dict.fromkeys(zip_longest(headers if len(set(cells)) > 1 else (), cells))
            row.append(merged := row.makeelement("td"))
            merged.text = labelled([header or "" for header, _ in pairs], [texts[cell] for _, cell in pairs])


def _head_count(rows: list[HtmlElement], grid: list[_Row]) -> int:
    """The leading rows that are marked as headers; failing that, a first row of three or more without figures."""
    data = (row.xpath("self::tr[not(parent::thead)]/td[normalize-space()]") for row in rows)
    marked = next((number for number, cells in enumerate(data) if cells), 0)
    return marked or int(len(set(grid[0])) > 2 and not re.search(r"\d", rows[0].text_content()))


def _grid(rows: list[HtmlElement]) -> list[_Row]:
    """The cells by row and column, a merged cell in each place that it covers."""
    places: list[dict[int, HtmlElement]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in row.xpath("td | th"):
            while column in places[number]:
                column += 1
            across, down = (_span(cell, name) if column < _MOST_COLUMNS else 1 for name in ("colspan", "rowspan"))
            for below in places[number : number + down]:
                below.update(dict.fromkeys(range(column, column + min(across, _MOST_COLUMNS)), cell))
    return [[row.get(column) for column in range(max(row) + 1)] for row in places]


def _span(cell: HtmlElement, name: str) -> int:
    stated = cell.get(name, "").strip()[:3]
    return max(int(stated), 1) if stated.isdecimal() else 1
