"""A report on a PDF, for the tests of originals."""

from asgiref.sync import async_to_sync

from research.runs.starting import Sourcing
from research.text.quotes import Place
from tests.documents.conftest import file, fill
from tests.driving import research
from tests.sources.readers.files import column, pdf

CITED = "Heat pumps cut the city's heating bills by 34% in the pilot."
UNCITED = "Zanzibar okapi ledger"
PAPER = pdf(column(UNCITED), column(CITED, "Our city should adopt heat pumps in schools."), invariant=True)


def report_on(collection, owner, name="paper.pdf", content=PAPER):
    fill(collection, file(name, content))
    return research(owner, sourcing=Sourcing(False, [collection]))


def cited_place(query):
    return Place.of(next(claim for claim in query.report.draft.claims if claim.cites and "34%" in claim.text).cites[0])


def source_path(query):
    return f"/reports/{query.pk}/sources/{cited_place(query).source_id}/"


def citation_path(query):
    place = cited_place(query)
    return f"{source_path(query)}?start={place.start}&end={place.end}"


@async_to_sync
async def downloaded(response):
    return b"".join([chunk async for chunk in response.streaming_content])
