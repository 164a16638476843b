"""A run as the API gives it: whole, or in brief."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Exists, F, OuterRef, QuerySet
from pydantic import BaseModel, ConfigDict, Field

from research.drafts.draft import State
from research.exports.report import Standing
from research.models import Query, Star, Status, User
from research.reports.as_json import run_as_json
from research.reports.frame import Frame


class RevisionText(BaseModel):
    number: int
    kind: str
    text: str


class QAPair(BaseModel):
    question: str
    answer: str = Field(description="Empty if the run read files that have not been shared with you")
    source_ids: list[int]


class Citation(BaseModel):
    source_id: int
    quote: str
    page: int | None = Field(description="Where the quote begins, counted from 1")
    slide: int | None
    sheet: str | None
    row: int | None
    recognised: bool = Field(description="Whether it was read from a picture, by OCR")


class Claim(BaseModel):
    id: str
    text: str
    state: State
    reason: str
    citations: list[Citation]


class Source(BaseModel):
    model_config = ConfigDict(extra="allow")  # a paper has its record in `paper`

    id: int
    url: str = Field(description="Empty, like the title, for an uncited file of a collection that you may not see")
    title: str
    read: bool = Field(description="Whether any of it reached the model")
    standing: Standing
    reason: str | None = Field(description="Why it could not be read")
    gaps: list[str] = Field(description="The parts of it that could not be read")


class OtherFile(BaseModel):
    name: str = Field(description="Empty for the files of collections that you may not see, which are only counted")
    standing: Standing
    documents: int
    reason: str | None
    gaps: list[str]


class SentSearch(BaseModel):
    provider: str
    text: str


class Usage(BaseModel):
    calls: int
    input_tokens: int
    output_tokens: int
    searches: int


class Run(BaseModel):
    model_config = ConfigDict(extra="allow")

    id: UUID
    question: str
    depth: str
    status: Status
    error: str | None
    ending: str | None = Field(description="Why it stopped asking questions")
    answer: str | None = Field(description="Of a run started with `short`")
    answer_is_doubtful: bool = Field(description="Whether the check could not confirm that answer")
    report: str | None = Field(description="Markdown, with its reference list")
    revisions: list[RevisionText]
    qa_pairs: list[QAPair]
    sentences: list[Claim] = Field(description="Of the latest revision")
    sources: list[Source]
    other_files: list[OtherFile] = Field(description="Files in its collections that no search brought up")
    searches: list[SentSearch] = Field(description="What was sent to search providers. Empty when `answer`s are")
    usage: Usage


class RunSummary(BaseModel):
    id: UUID
    question: str
    title: str = Field(description="Empty unless it was renamed")
    depth: str
    status: Status
    starred: bool
    latest_revision: int | None
    report_revision: int | None
    created: datetime
    updated: datetime


class RunState(RunSummary):
    error: str | None
    ending: str | None = Field(description="Why it stopped asking questions")
    usage: Usage


def state(query_id: UUID, user: User) -> Any:
    return summary(query_id, user) | Frame(Query.objects.get(pk=query_id), None).run


def whole(query_id: UUID, reader: User) -> dict[str, Any]:
    return run_as_json(Query.objects.get(pk=query_id), reader=reader)


def summaries(queries: QuerySet[Query], user: User) -> QuerySet[Query, Any]:
    return queries.annotate(
        starred=Exists(Star.objects.filter(query=OuterRef("pk"), user=user)),
        latest_revision=F("latest__number"),
        report_revision=F("report__number"),
    ).values(*RunSummary.model_fields)


def summary(query_id: UUID, user: User) -> Any:
    return summaries(Query.objects.filter(pk=query_id), user).get()
