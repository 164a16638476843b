"""HTML that is all content, such as a converted Word document, as paragraphs. Web pages have their own reader."""

from collections.abc import Iterator

from lxml.html import HtmlElement, HTMLParser, document_fromstring

from research.sources.readers.html_meaning import spell_out
from research.sources.readers.html_tables import is_marked, rows_of, spell_tables
from research.sources.readers.html_text import BLOCKS, HEADINGS, drop_control_characters
from research.sources.readers.prose import code, heading, unwrap

_APART = (*BLOCKS, "caption", "td", "th")
_LONGEST_HEADER = 500  # past this, a first row that is not marked as a header is the layout of a page


def fragment_paragraphs(html: str) -> list[str]:
    root = document_fromstring(
        f"<body>{html}</body>", HTMLParser(remove_comments=True, remove_pis=True, huge_tree=True)
    )
    drop_control_characters(root)
    spell_out(root)
    for element in root.xpath("//title | //script"):
        element.drop_tree()
    for element in root.iter("br", *_APART):
        element.tail = f"\n{element.tail or ''}"
    spell_tables(root, _holds_data)
    return list(filter(None, _walk(root.body)))


def _holds_data(table: HtmlElement) -> bool:
    rows = [row.xpath("td | th") for row in rows_of(table)]
    if max(map(len, rows), default=0) < 2 and not is_marked(table):
        return False
    first = (cell for row in rows[:1] for cell in row)
    return is_marked(table) or all(
        len(cell.text_content()) <= _LONGEST_HEADER and cell.find(".//table") is None for cell in first
    )


def _walk(element: HtmlElement) -> Iterator[str]:
    if element.tag in HEADINGS:
        yield heading(element.text_content())
    elif element.tag == "pre":
        yield code(element.text_content())
    else:
        run = element.text or ""
        for child in element:
            if next(child.iter(*_APART), None) is not None:
                yield unwrap(run.split("\n"))
                yield from _walk(child)
                run = child.tail or ""
            else:
                run += child.text_content() + (child.tail or "")
        yield unwrap(run.split("\n"))
