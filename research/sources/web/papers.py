"""A paper's text: its open copy if one can be read, and otherwise its abstract."""

from dataclasses import replace

from lxml import etree

from research.evidence.papers import Paper
from research.sources.readers.markup import parse_xml
from research.sources.readers.prose import join
from research.sources.reading import Reading, Unreadable
from research.sources.web.content import read_content, read_file
from research.sources.web.fetch import Fetched
from research.sources.web.providers import arxiv, pubmed
from research.text.messages import Message, code_of
from research.text.words import count_words

_SHORTEST_FULL_TEXT = 1000  # words; a web page with fewer shows an abstract
_CLOSED = Message("paper_closed", "No open copy of the full text was found.")


def bare_record(url: str) -> Paper | None:
    """What an address alone tells."""
    return Paper(copies=(arxiv.copy_of(number),)) if (number := arxiv.identify(url)) else None


def service_of(url: str) -> tuple[str, float] | None:
    """The pace of a host that its owner sets aside for programs, under published terms in place of a robots.txt."""
    if url.startswith(f"{arxiv.EXPORT}/pdf/"):
        return "arxiv copies", arxiv.COPY_SECONDS
    return ("pubmed", pubmed.INTERVAL_SECONDS) if url.startswith(f"{pubmed.EUTILS}/efetch.fcgi?db=pmc&") else None


def read_copy(fetched: Fetched) -> Reading:
    """Raises Unreadable, also for what is not the full text."""
    if b"<pmc-articleset" in fetched.body[:1024]:
        return _read_from_pmc(fetched.body)
    reading = read_content(fetched)
    if not reading.page_starts and count_words(reading.text) < _SHORTEST_FULL_TEXT:
        raise Unreadable(_CLOSED)
    return reading


def _read_from_pmc(data: bytes) -> Reading:
    """It sends only the front matter of an article whose publisher allows no more."""
    try:
        tree = parse_xml(data)
    except etree.XMLSyntaxError as error:
        raise Unreadable(_CLOSED) from error
    if tree.find("article/body") is None:
        raise Unreadable(_CLOSED)
    article = etree.Element("article")
    article.extend(tree.xpath("article/front/article-meta/abstract | article/body | article/floats-group"))
    return read_file(etree.tostring(article), "paper.xml")


def abstract_of(paper: Paper, why: str) -> Reading:
    gap = Message("only_abstract", "Only the abstract was read. %(reason)s", reason=why or _CLOSED)
    return Reading(join([f"# {paper.title}", "# Abstract", *paper.abstract.split("\n\n")]), gaps=(gap,))


def is_only_abstract(gaps: list[str] | tuple[str, ...]) -> bool:
    return any(code_of(gap) == "only_abstract" for gap in gaps)


def as_recorded(reading: Reading, paper: Paper) -> Reading:
    """A catalogue knows a paper's title and date better than its file does."""
    title, publisher = paper.marked(paper.title or reading.title), paper.venue or reading.publisher
    return replace(reading, title=title, publisher=publisher, published=paper.published or reading.published)
