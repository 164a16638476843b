"""The full-text search of the SEC's EDGAR, which covers filings since 2001."""

import re
from datetime import date
from typing import Any
from urllib.parse import quote

from research.sources.web.providers import base, catalogues
from research.sources.web.scope import Scope
from research.text.messages import Message

NAME = "SEC EDGAR"
GOOD_FOR = "US companies' filings; name the form, as 10-K"
HOME = "https://www.sec.gov"
INTERVAL_SECONDS = 0.25  # with its pages, which have a site's pace, under ten a second
API = "https://efts.sec.gov/LATEST/search-index"
_FORM = re.compile(r"\b(?:10-[KQ]|[68]-K|[24]0-F|[SF]-[134]|DEF 14A)\b", re.IGNORECASE)
_RESULTS = 5  # a filing may have hundreds of pages


def search(query: str, scope: Scope, settings: base.SearchSettings) -> list[base.Hit]:
    if not settings.network.email:
        raise base.SearchFailed(
            Message(
                "edgar_without_contact",
                "%(name)s asks who is calling. Set REDRAFT_CONTACT to a name and an email address.",
                name=NAME,
            )
        )
    asked = {"q": " ".join(catalogues.keywords(_FORM.sub(" ", query)) or catalogues.keywords(query))}
    if forms := _FORM.findall(query):
        asked["forms"] = ",".join(forms).upper()
    if scope.earliest:
        asked |= {"dateRange": "custom", "startdt": str(scope.earliest), "enddt": str(date.today())}
    headers = {"User-Agent": settings.network.signed_agent}
    response = base.call(NAME, "GET", API, settings.network, params=asked, headers=headers)
    return list(map(_hit, base.read_json(NAME, response, blocks=(403,))["hits"]["hits"][:_RESULTS]))


def _hit(found: Any) -> base.Hit:
    filing, (accession, _, file) = found["_source"], found["_id"].partition(":")
    url = f"{HOME}/Archives/edgar/data/{int(filing['ciks'][0])}/{quote(accession.replace('-', ''))}/{quote(file)}"
    company = re.sub(r"\s*\(CIK \d+\)", "", filing["display_names"][0])
    parts = dict.fromkeys([company, filing.get("form"), filing.get("file_type"), filing.get("period_ending")])
    return base.make_hit(url, filing.get("file_date"), ", ".join(filter(None, parts)), filing.get("file_description"))
