"""The text at and around an element."""

import re

from lxml.html import HtmlElement

from research.text.words import printable

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCKS = (
    *(*HEADINGS, "p", "div", "ul", "ol", "li", "dl", "dt", "dd", "blockquote", "table", "pre", "summary"),
    *("section", "article", "aside", "header", "footer", "figure", "figcaption", "address", "legend", "hr"),
)
_BORDERS = {*BLOCKS, "td", "th", "br", "body"}
_NEAR = 12
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def drop_control_characters(tree: HtmlElement) -> None:
    """lxml parses them, but refuses to write a text that holds one."""
    for element in tree.iter("*") if _CONTROL.search(tree.text_content()) else ():
        element.text, element.tail = (text and _CONTROL.sub(" ", text) for text in (element.text, element.tail))


def replace(element: HtmlElement, text: str) -> None:
    element.clear(keep_tail=True)
    element.tag, element.text = "span", printable(text)


def text_before(element: HtmlElement) -> str:
    """Enough of the line before it to tell what it belongs to."""
    text = ""
    while element.tag not in _BORDERS and (parent := element.getparent()) is not None:
        for sibling in element.itersiblings(preceding=True):
            text = (sibling.tail or "") + text
            if sibling.tag in _BORDERS or len(text) > _NEAR:
                return text
            text = _text(sibling) + text
        text, element = (parent.text or "") + text, parent
    return text


def text_after(element: HtmlElement) -> str:
    text = ""
    while element.tag not in _BORDERS and (parent := element.getparent()) is not None:
        text += element.tail or ""
        for sibling in element.itersiblings():
            if sibling.tag in _BORDERS or len(text) > _NEAR:
                return text
            text += _text(sibling) + (sibling.tail or "")
        element = parent
    return text


def _text(node: HtmlElement) -> str:
    return node.text_content() if isinstance(node.tag, str) else ""
