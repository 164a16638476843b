"""What the providers with one kind of source share. Each wants every word to match, and has a syntax of its own."""

import re
import unicodedata

import httpx2
from lxml import etree

from research.evidence.papers import Paper
from research.sources.readers.markup import parse_xml
from research.sources.reading import Unreadable
from research.sources.web.providers import base
from research.text.words import printable_line, terms

_OPERATORS = re.compile(r"\b(?:site|filetype):\S+|\b(?:AND|OR|NOT|ANDNOT)\b")
_LONGEST_WORD = 40


def keywords(query: str, most: int = 8) -> list[str]:
    """Plain words, of which no service takes any for an operator. A capitalised "WHO" is no function word."""
    plain = re.sub(r"['’]s\b", "", _OPERATORS.sub(" ", query))
    spaced = "".join(c if unicodedata.category(c)[0] in "LMN" or c in "-.'" else " " for c in plain)
    words = [word for part in spaced.split() if (word := part.strip("-.'"))]
    telling = (word[:_LONGEST_WORD] for word in words if terms(word) or (word.isupper() and len(word) > 1))
    return list(dict.fromkeys(telling))[:most] or words[:most]


def read_xml(provider: str, response: httpx2.Response, root: str) -> etree._Element:
    base.check_status(provider, response.status_code, response.headers)
    try:
        tree = parse_xml(response.content)
    except (etree.XMLSyntaxError, Unreadable) as error:
        raise ValueError("not XML") from error
    if etree.QName(tree).localname != root:
        raise ValueError("another kind of XML")
    return tree


def text_of(element: etree._Element | None) -> str:
    """An exponent stays one: 10<sup>6</sup> is not 106."""
    if element is None:
        return ""
    for raised in element.iter("sup"):
        raised.text = f"^{raised.text or ''}"
    return tidy(element.xpath("string()"))


def tidy(text: object) -> str:
    return printable_line(str(text or ""))


def paper_hit(url: str, paper: Paper) -> base.Hit:
    return base.Hit(url, paper.published, paper.marked(paper.title)[:150], paper.abstract[:300], paper)
