"""A report with its evidence, in pages that fit a model's window."""

from uuid import UUID

from pydantic import BaseModel, Field

from research.api.conversation import Reference
from research.api.guards import Call
from research.api.mcp.tool import OfReport
from research.api.runs import Claim
from research.models import Status
from research.refusal import Refused
from research.reports.as_json import run_as_json
from research.reports.citations import Citations
from research.reports.frame import Frame
from research.teams.addresses import full_url


class Wanted(OfReport):
    offset: int = Field(0, ge=0, le=10**9, description="The `next_offset` of the page before")
    limit: int = Field(40, ge=0, le=500, description="How many sentences to give with their quotes; 0 for none")


class Page(BaseModel):
    id: UUID
    url: str = Field(description="Its page, for the person")
    question: str
    status: Status
    revision: int
    is_draft: bool = Field(description="Whether the research has yet to write its report")
    answer: str | None = Field(description="Of a run started with `short`")
    answer_is_doubtful: bool = Field(description="Whether the check could not confirm that answer")
    report: str | None = Field(description="The whole text as Markdown with [n] citations. Only on the first page")
    sentences: list[Claim]
    references: list[Reference] = Field(description="The sources of these sentences, with their [n]")
    next_offset: int | None = Field(description="Null on the last page")


def read_report(request: Call, given: Wanted) -> Page:
    """Gives a report's whole text, and a page of its sentences, each with the check's verdict and its quotes.

    While research goes on, it gives the latest draft.
    """
    query = request.query
    if not (revision := query.shown_revision):
        raise Refused("Nothing has been written yet. follow_research says how far the run has come.")
    run, end = run_as_json(query, revision, request.auth), given.offset + given.limit
    citations = Citations(query, revision.draft)
    Frame(query, revision).describe(citations.sources.values())
    cited = {
        citations.source(quote): citations.number(quote)
        for claim in revision.draft.claims[given.offset : end]
        for quote in claim.cites
    }
    return Page(
        **{name: run[name] for name in ("id", "question", "status", "answer", "answer_is_doubtful")},
        url=full_url(query.get_absolute_url(), request),
        revision=revision.number,
        is_draft=revision.pk != query.report_id,
        report=None if given.offset else run["report"],
        sentences=run["sentences"][given.offset : end],
        references=[
            Reference(number=number, source_id=source.pk, title=str(source), url=source.url)
            for source, number in cited.items()
        ],
        next_offset=end if given.limit and end < len(run["sentences"]) else None,
    )
