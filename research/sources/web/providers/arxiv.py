"""arXiv's Atom API."""

import re
from datetime import date

from lxml.etree import _Element

from research.evidence.papers import Author, Paper
from research.sources.web.providers import base, catalogues
from research.sources.web.providers.catalogues import text_of
from research.sources.web.scope import Scope

NAME = "arXiv"
GOOD_FOR = "preprints in computing, physics, maths"
HOME = "https://arxiv.org"
INTERVAL_SECONDS, IN_FLIGHT = 3.0, 1  # its terms of use
EXPORT = "https://export.arxiv.org"  # the host that it sets aside for programs
COPY_SECONDS = 0.5  # for that host it suggests four requests in a second, then a second's pause
_ADDRESS = re.compile(
    r"https?://(?:(?:www\.|export\.)?arxiv\.org/(?:abs|pdf|html)/|(?:dx\.)?doi\.org/10\.48550/arxiv\.)"
    r"((?:\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(?:v\d+)?)(?:\.pdf)?/?(?:[?#].*)?",
    re.IGNORECASE,
)
_WITHDRAWN = re.compile(r"^withdrawn\b|\bthis (?:\w+ )?(?:has been|is|was) withdrawn\b(?! from)", re.IGNORECASE)


def search(query: str, scope: Scope, settings: base.SearchSettings) -> list[base.Hit]:
    parts = [f'all:"{word}"' for word in catalogues.keywords(query, 6)]
    if scope.earliest:
        parts.append(f"submittedDate:[{scope.earliest:%Y%m%d}0000 TO {date.today():%Y%m%d}2359]")
    papers = _ask({"search_query": " AND ".join(parts), "max_results": base.RESULTS, "sortBy": "relevance"}, settings)
    return [catalogues.paper_hit(f"{HOME}/abs/{number}", paper) for number, paper in papers.items()]


def identify(url: str) -> str:
    found = _ADDRESS.fullmatch(url)
    return found.group(1) if found else ""


def records(numbers: list[str], settings: base.SearchSettings) -> dict[str, Paper]:
    papers = _ask({"id_list": ",".join(numbers), "max_results": len(numbers)}, settings)
    return {_unversioned(number): paper for number, paper in papers.items()} | papers


def copy_of(number: str) -> str:
    return f"{EXPORT}/pdf/{number}"


def _ask(parameters: dict[str, object], settings: base.SearchSettings) -> dict[str, Paper]:
    response = base.call(NAME, "GET", f"{EXPORT}/api/query", settings.network, params=parameters)
    base.check_status(NAME, response.status_code, response.headers, blocks=(403, 406))
    entries = catalogues.read_xml(NAME, response, "feed").iterfind("{*}entry")
    numbered = {identify(text_of(entry.find("{*}id"))): entry for entry in entries if entry.findtext("{*}title")}
    if "" in numbered:  # an error comes as an entry
        base.check_status(NAME, 400, {})
    return {number: _paper(number, entry) for number, entry in numbered.items()}


def _paper(number: str, entry: _Element) -> Paper:
    names = ("title", "summary", "published", "journal_ref", "doi", "comment")
    title, abstract, published, journal, doi, comment = (text_of(entry.find(f"{{*}}{name}")) for name in names)
    return Paper(
        title=title,
        authors=tuple(Author.called(text_of(name)) for name in entry.iterfind("{*}author/{*}name")),
        published=base.date_in(published),
        venue=journal or NAME,
        kind="article" if journal else "preprint",
        doi=doi.partition(" ")[0] or f"10.48550/arXiv.{_unversioned(number)}",  # it registers one for every paper
        is_retracted=bool(_WITHDRAWN.search(comment) or _WITHDRAWN.match(abstract)),
        abstract=abstract,
        copies=(copy_of(number),),
    )


def _unversioned(number: str) -> str:
    return re.sub(r"v\d+$", "", number)
