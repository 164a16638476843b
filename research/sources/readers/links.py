"""The links in a page's main text."""

from urllib.parse import urljoin

from lxml.html import HtmlElement

from research.sources.readers.prose import one_line
from research.text.words import printable

_MOST_SEEN, _MOST_KEPT = 2000, 150
_LONGEST_LABEL, _LONGEST_ADDRESS, _CONTEXT = 100, 500, 30

Anchor = tuple[str, str, str]  # its label, that with the words after it, and its target


def anchors_in(tree: HtmlElement) -> list[Anchor]:
    """Taken before the main text is, which alters the tree."""
    found = tree.xpath("//a[@href][not(ancestor::nav | ancestor::footer | ancestor::aside)]")[:_MOST_SEEN]
    return [
        (one_line(a.text_content()), one_line(a.text_content() + (a.tail or "")[:_CONTEXT]), a.get("href"))
        for a in found
    ]


def links_in(text: str, anchors: list[Anchor], url: str) -> tuple[tuple[str, str], ...]:
    """The label and address of each anchor whose words are in the text."""
    links: dict[str, str] = {}
    for label, context, target in anchors:
        try:
            address = printable(urljoin(url, target.strip())).partition("#")[0]
        except ValueError:
            continue
        is_another_page = address.startswith(("http://", "https://")) and address != url.partition("#")[0]
        if label and is_another_page and len(address) <= _LONGEST_ADDRESS and context in text:
            links.setdefault(address, label[:_LONGEST_LABEL])
    return tuple((label, address) for address, label in links.items())[:_MOST_KEPT]
