"""PubMed, through NCBI's E-utilities. A search gives only numbers, whose records are a second request."""

import re
from datetime import date

import httpx2
from lxml.etree import _Element

from research.evidence.papers import Author, Paper
from research.sources.web.providers import base, catalogues
from research.sources.web.providers.catalogues import text_of
from research.sources.web.scope import Scope
from research.text.messages import Message

NAME = "PubMed"
GOOD_FOR = "medicine, biology"
HOME = "https://pubmed.ncbi.nlm.nih.gov"
INTERVAL_SECONDS = 0.35  # three a second, or ten with a key
GIVES_ONLY_NUMBERS = True
ALIASES = ("PMC",)  # how the numbers begin that must be resolved before their records are asked for
EUTILS = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"


def interval(settings: base.SearchSettings) -> float:
    return INTERVAL_SECONDS * 0.3 if settings.ncbi_key else INTERVAL_SECONDS


def search(query: str, scope: Scope, settings: base.SearchSettings) -> list[base.Hit]:
    asked = {"term": " ".join(catalogues.keywords(query)), "retmax": base.RESULTS, "sort": "relevance"}
    if scope.days:
        asked |= {"datetype": "pdat", "reldate": scope.days}
    return [base.Hit(f"{HOME}/{number}/") for number in _numbers(asked, settings)]


def identify(url: str) -> str:
    found = re.fullmatch(rf"(?:{re.escape(HOME)}|https?://www\.ncbi\.nlm\.nih\.gov/pubmed)/(\d+)/?(?:[?#].*)?", url)
    return found.group(1) if found else pmc_number(url)


def pmc_number(url: str) -> str:
    found = re.match(r"https?://(?:(?:www|pmc)\.)?ncbi\.nlm\.nih\.gov/(?:pmc/)?articles/(?:PMC)?(\d+)\b", url, re.I)
    return f"PMC{found[1]}" if found else ""


def resolve(pmc_numbers: list[str], settings: base.SearchSettings) -> list[str]:
    return _numbers({"term": " OR ".join(pmc_numbers), "retmax": len(pmc_numbers)}, settings)


def records(numbers: list[str], settings: base.SearchSettings) -> dict[str, Paper]:
    response = _call("efetch", {"id": ",".join(numbers), "retmode": "xml"}, settings)
    articles = catalogues.read_xml(NAME, response, "PubmedArticleSet").iterfind("PubmedArticle")
    ids = "MedlineCitation/PMID | PubmedData/ArticleIdList/ArticleId[@IdType='pmc']"
    papers = {article: _paper(article) for article in articles}
    return {text_of(number): paper for article, paper in papers.items() for number in article.xpath(ids)}


def copy_of(number: str) -> str:
    """PubMed Central lets programs have its articles only through such services, and not from its pages."""
    return f"{EUTILS}/efetch.fcgi?db=pmc&id={number.removeprefix('PMC')}&tool=redraft"


def _numbers(asked: dict[str, object], settings: base.SearchSettings) -> list[str]:
    found = base.read_json(NAME, _call("esearch", asked | {"retmode": "json"}, settings))["esearchresult"]
    if "ERROR" in found:  # its backend's failure, sent with status 200
        base.check_status(NAME, 503, {})
    return [str(int(number)) for number in found["idlist"]]


def _call(utility: str, asked: dict[str, object], settings: base.SearchSettings) -> httpx2.Response:
    caller = {"tool": "redraft", "email": settings.network.email, "api_key": settings.ncbi_key}
    form = {"db": "pubmed", **asked, **{name: value for name, value in caller.items() if value}}
    response = base.call(NAME, "GET", f"{EUTILS}/{utility}.fcgi", settings.network, params=form)
    if response.status_code == 400 and "API key" in response.text:
        raise base.SearchFailed(Message("ncbi_key_refused", "%(name)s refused the key. Check NCBI_API_KEY.", name=NAME))
    return response


def _paper(record: _Element) -> Paper:
    def at(path: str) -> str:
        return text_of(record.find(f"MedlineCitation/Article/{path}"))

    ids = {one.get("IdType"): text_of(one) for one in record.iterfind("PubmedData/ArticleIdList/ArticleId")}
    parts = record.iterfind("MedlineCitation/Article/Abstract/AbstractText")
    authors = record.iterfind("MedlineCitation/Article/AuthorList/Author")
    retractions = ".//PublicationType[.='Retracted Publication'] | .//CommentsCorrections[@RefType='RetractionIn']"
    return Paper(
        title=(at("ArticleTitle") or at("VernacularTitle")).removesuffix("."),
        authors=tuple(_author(author) for author in authors if author.get("ValidYN") != "N"),
        published=_date(record.find("MedlineCitation/Article/Journal/JournalIssue/PubDate")),
        venue=at("Journal/Title"),
        volume=at("Journal/JournalIssue/Volume"),
        issue=at("Journal/JournalIssue/Issue"),
        pages=at("Pagination/MedlinePgn"),
        doi=ids.get("doi") or at("ELocationID[@EIdType='doi']"),
        is_retracted=bool(record.xpath(retractions)),
        abstract="\n\n".join(": ".join(filter(None, (part.get("Label"), text_of(part)))) for part in parts),
        copies=(copy_of(ids["pmc"]),) if ids.get("pmc") else (),
    )


def _author(author: _Element) -> Author:
    group, family, given, suffix = (
        text_of(author.find(name)) for name in ("CollectiveName", "LastName", "ForeName", "Suffix")
    )
    return Author(group or family, given, suffix)


def _date(stated: _Element | None) -> date | None:
    """A year, perhaps with a month and a day; or free text such as "1998 Dec-1999 Jan"."""
    text = " ".join(map(text_of, stated)) if stated is not None else ""
    if not (found := re.search(r"(\d{4})(?: (\d\d?\b|[A-Za-z]{3}\b)(?: (\d\d?)\b)?)?", text)):
        return None
    return base.date_in(f"{found[1]}-{found[2] or 1}-{found[3] or 1}") or date(int(found[1]), 1, 1)
