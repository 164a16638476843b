"""OpenAlex's catalogue of scholarly works."""

import re
from html import unescape
from time import time
from typing import Any
from urllib.parse import quote, unquote

from research.evidence.papers import Author, Paper
from research.sources.web.providers import arxiv, base, catalogues, pubmed
from research.sources.web.providers.catalogues import tidy
from research.sources.web.publishers import doi_at
from research.sources.web.scope import Scope
from research.text.messages import Message

NAME = "OpenAlex"
GOOD_FOR = "papers in any field"
HOME = "https://doi.org"
INTERVAL_SECONDS = 0.2
API = "https://api.openalex.org"
_FIELDS = (
    "id,doi,display_name,publication_date,type,authorships,primary_location,best_oa_location,locations,biblio,"
    "is_retracted,abstract_inverted_index"
)
_KINDS = {"article": "article", "review": "article", "preprint": "preprint", "book-chapter": "chapter", "book": "book"}
_MOST_COPIES = 3
_DAY = 86_400


def search(query: str, scope: Scope, settings: base.SearchSettings) -> list[base.Hit]:
    asked = {"search": " ".join(catalogues.keywords(query)), "per_page": base.RESULTS}
    if scope.earliest:
        asked["filter"] = f"from_publication_date:{scope.earliest}"
    return [catalogues.paper_hit(_address(work), _paper(work)) for work in _works(asked, settings)]


def identify(url: str) -> str:
    """A DOI, unless it holds what a filter takes for a separator."""
    found = re.fullmatch(r"https?://(?:dx\.)?doi\.org/(10\.\d+/.+)", unquote(re.split("[?#]", url)[0]))
    doi = found[1] if found else doi_at(url)
    return "" if re.search(r"[,|\s]", doi) else doi.lower()


def records(dois: list[str], settings: base.SearchSettings) -> dict[str, Paper]:
    papers = map(_paper, _works({"filter": f"doi:{'|'.join(dois)}", "per_page": len(dois)}, settings))
    return {paper.doi.lower(): paper for paper in papers}


def _works(asked: dict[str, object], settings: base.SearchSettings) -> Any:
    key = {"api_key": settings.openalex_key} if settings.openalex_key else {}
    response = base.call(NAME, "GET", f"{API}/works", settings.network, params={**asked, "select": _FIELDS, **key})
    if response.status_code == 401:
        refused = Message("openalex_key_refused", "%(name)s refused the key. Check OPENALEX_API_KEY.", name=NAME)
        raise base.SearchFailed(refused)
    if response.status_code == 429:
        spent = Message(
            "openalex_quota_spent",
            "%(name)s allows no more searches for now. A free key in OPENALEX_API_KEY allows 1,000 a day.",
            name=NAME,
        )
        raise base.Busy(spent, base.retry_after(response.headers) or _DAY - time() % _DAY)  # until midnight, UTC
    return base.read_json(NAME, response, blocks=(403,))["results"]


def _address(work: Any) -> str:
    if doi := _doi(work):
        return f"{HOME}/{quote(doi, safe='/:;()')}"
    return tidy((work.get("primary_location") or {}).get("landing_page_url") or work["id"])


def _doi(work: Any) -> str:
    return tidy(work.get("doi")).removeprefix("https://doi.org/")


def _paper(work: Any) -> Paper:
    source, place = (work.get("primary_location") or {}).get("source") or {}, work.get("biblio") or {}
    names = (
        (one.get("author") or {}).get("display_name") or one.get("raw_author_name") for one in work["authorships"] or ()
    )
    words = {at: word for word, places in (work.get("abstract_inverted_index") or {}).items() for at in places}
    return Paper(
        title=_plain(work.get("display_name")),
        authors=tuple(Author.called(tidy(name)) for name in names if name),
        published=base.date_in(work.get("publication_date")),
        venue=_plain(source.get("display_name")),
        kind="conference" if source.get("type") == "conference" else _KINDS.get(work.get("type"), "other"),
        volume=tidy(place.get("volume")),
        issue=tidy(place.get("issue")),
        pages="-".join(dict.fromkeys(filter(None, (tidy(place.get(end)) for end in ("first_page", "last_page"))))),
        doi=_doi(work),
        is_retracted=bool(work.get("is_retracted")),
        abstract=_plain(" ".join(words[at] for at in sorted(words))),
        copies=_copies(work),
    )


def _plain(markup: object) -> str:
    raised = unescape(tidy(markup)).replace("<sup>", "^")
    return tidy(re.sub(r"</?(?:i|b|em|strong|sub|sup|scp|(?:mml|jats):\w+[^<>]*)>", "", raised))


def _copies(work: Any) -> tuple[str, ...]:
    """Archives that serve programs come first, as publishers' sites often refuse them."""
    places = [one for one in (work.get("best_oa_location"), *(work.get("locations") or ())) if one and one.get("is_oa")]
    urls = [tidy(place.get(name)) for name in ("pdf_url", "landing_page_url") for place in places if place.get(name)]
    in_pmc = {url: pubmed.pmc_number(url) for url in urls}
    archived = [pubmed.copy_of(number) for number in in_pmc.values() if number]
    others = (arxiv.copy_of(number) if (number := arxiv.identify(url)) else url for url in urls if not in_pmc[url])
    return tuple(dict.fromkeys([*archived, *others]))[:_MOST_COPIES]
