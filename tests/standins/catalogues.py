"""Wikipedia, arXiv, PubMed, OpenAlex and EDGAR, answering in the forms that their documentation gives."""

import json
import re
import textwrap
from urllib.parse import parse_qsl, urlsplit

from research.sources.web.providers import arxiv, edgar, openalex, pubmed, wikipedia
from tests.sources.readers.files import column, pdf
from tests.standins.web import article, paths_for, send

ROUTES = {
    "wikipedia": "/w/api.php",
    "arxiv": "/api/query",
    "pubmed": "/esearch.fcgi",
    "openalex": "/works",
    "edgar": "/LATEST/search-index",
}
IN_THE_BODY = "Defrosting took 7% of the energy of heat pumps."
ABSTRACT = "Heat pumps kept working in the cold. We measured 40 of them."


def atom(*entries):
    namespaces = 'xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom"'
    return (
        f'<?xml version="1.0" encoding="UTF-8"?><feed {namespaces}><title>arXiv Query</title>{"".join(entries)}</feed>'
    )


def entry(number, more=""):
    return f"""<entry><id>http://arxiv.org/abs/{number}v2</id><published>2025-03-04T18:00:00Z</published>
      <title>Heat pumps
        in the cold {number}</title><summary> {ABSTRACT} </summary>
      <author><name>Ada van der Berg</name></author><author><name>Li Wei</name></author>{more}</entry>"""


def medline(number, pmc="", kind="Journal Article", date="<Year>2025</Year><Month>Mar</Month><Day>04</Day>", more=""):
    copy = f'<ArticleId IdType="pmc">{pmc}</ArticleId>' if pmc else ""
    return f"""<PubmedArticle><MedlineCitation><PMID Version="1">{number}</PMID><Article>
      <Journal><JournalIssue><Volume>12</Volume><Issue>3</Issue><PubDate>{date}</PubDate></JournalIssue>
        <Title>Indoor Air</Title></Journal><ArticleTitle>Heat pumps and <i>asthma</i>.</ArticleTitle>
      <Pagination><MedlinePgn>101-9</MedlinePgn></Pagination>
      <Abstract><AbstractText Label="RESULTS">Heat pumps left 10<sup>6</sup> spores.</AbstractText></Abstract>
      <AuthorList><Author ValidYN="Y"><LastName>van der Berg</LastName><ForeName>Ada</ForeName></Author>
        <Author><CollectiveName>Air and Health Group</CollectiveName></Author></AuthorList>
      <PublicationTypeList><PublicationType>{kind}</PublicationType></PublicationTypeList></Article>{more}
      </MedlineCitation><PubmedData><ArticleIdList><ArticleId IdType="doi">10.5555/air.{number}</ArticleId>{copy}
      </ArticleIdList><ReferenceList><Reference><ArticleIdList><ArticleId IdType="pmc">PMC999</ArticleId>
      </ArticleIdList></Reference></ReferenceList></PubmedData></PubmedArticle>"""


def work(number, *open_copies, **more):
    places = {}
    for place, word in enumerate(ABSTRACT.split()):
        places.setdefault(word, []).append(place)
    copies = [{"is_oa": True, "pdf_url": None, "landing_page_url": url} for url in open_copies]
    return {
        "id": f"https://openalex.org/W{number}",
        "doi": f"https://doi.org/10.5555/cold.{number}",
        "display_name": "Heat pumps &amp; <i>frost</i>",
        "publication_date": "2025-03-04",
        "type": "article",
        "authorships": [{"author": {"display_name": "Ada van der Berg"}}, {"author": {}, "raw_author_name": "Wei, Li"}],
        "primary_location": {"source": {"display_name": "Energy & Buildings", "type": "journal"}},
        "best_oa_location": copies[0] if copies else None,
        "locations": copies,
        "biblio": {"volume": "12", "issue": None, "first_page": "101", "last_page": "109"},
        "is_retracted": False,
        "abstract_inverted_index": places,
    } | more


def _prose(path):
    return " ".join(re.findall("<p>(.*)</p>", article(paths_for(f"heat pumps {path}")[0])))


class Catalogues:
    """Takes these services' paths on a stand-in web, and points the providers there."""

    def __init__(self, web, url, monkeypatch):
        self.asked = []  # each request's path, parameters and headers
        self.replies = {}  # path -> (status, body) or (status, body, headers), in place of the usual
        self.numbers = ["2503.00001"]
        self.articles = {"11": medline(11, "PMC77")}
        self.works = [work(1, "https://arxiv.org/abs/2503.00001")]
        others = web.handle
        monkeypatch.setattr(web, "handle", lambda request: self._answer(request) or others(request))
        for module, name in (
            (arxiv, "EXPORT"),
            (pubmed, "EUTILS"),
            (openalex, "API"),
            (wikipedia, "SITE"),
            (edgar, "HOME"),
        ):
            monkeypatch.setattr(module, name, url)
        monkeypatch.setattr(edgar, "API", url + ROUTES["edgar"])

    def at(self, route):
        return [parameters for path, parameters, _ in self.asked if path.startswith(route)]

    def _answer(self, request):
        path, asked = urlsplit(request.path).path, dict(parse_qsl(urlsplit(request.path).query))
        if reply := self.replies.get(path) or ((body := self._body(path, asked)) and (200, body)):
            self.asked.append((path, asked, request.headers))
            send(request, reply[0], json.dumps(reply[1]) if isinstance(reply[1], dict) else reply[1], *reply[2:])
        return reply

    def _body(self, path, asked):
        if path == ROUTES["wikipedia"]:
            titles = [f"{asked['srsearch']} ({number})" for number in range(3)]
            snippet = '<span class="searchmatch">Heat</span> moves'
            return {"query": {"search": [{"ns": 0, "title": title, "snippet": snippet} for title in titles]}}
        if path == ROUTES["arxiv"]:
            return atom(*map(entry, asked["id_list"].split(",") if "id_list" in asked else self.numbers))
        if path == ROUTES["pubmed"]:
            return {"esearchresult": {"count": str(len(self.articles)), "idlist": list(self.articles)}}
        if path == "/efetch.fcgi" and asked["db"] == "pubmed":
            return f"<PubmedArticleSet>{''.join(map(self.articles.get, asked['id'].split(',')))}</PubmedArticleSet>"
        if path == "/efetch.fcgi":
            front = f"<front><article-meta><abstract><p>{ABSTRACT}</p></abstract></article-meta></front>"
            body = f"<body><sec><title>Results</title><p>{IN_THE_BODY}</p></sec></body>" * (asked["id"] == "77")
            return f'<?xml version="1.0"?><pmc-articleset><article>{front}{body}</article></pmc-articleset>'
        if path == ROUTES["openalex"]:
            return {"meta": {"count": len(self.works)}, "results": self.works}
        if path == ROUTES["edgar"]:
            filing = {"ciks": ["0000012345"], "display_names": ["Pump Co  (PUMP)  (CIK 0000012345)"], "form": "10-K"}
            filing |= {"file_type": "10-K", "file_date": "2025-03-04", "period_ending": "2024-12-31"}
            return {"hits": {"hits": [{"_id": "0000012345-25-000007:pump-10k.htm", "_source": filing}]}}
        if path.startswith("/pdf/"):
            return pdf(column(*textwrap.wrap(_prose(path), 90)[:12]), column(IN_THE_BODY))
        return article(paths_for(f"heat pumps {path}")[0]) if path.startswith(("/wiki/", "/Archives/")) else None
