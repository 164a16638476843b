"""Finding, naming and deleting runs."""

from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from ninja import Query
from ninja import Status as Reply
from pydantic import BaseModel, Field

from research.api import asking
from research.api.errors import answers
from research.api.fields import Given, Text, refuse_other_parameters
from research.api.guards import ANY_ACCOUNT, EDITOR, OWNER, Call
from research.api.runs import Run, RunSummary, summaries, summary, whole
from research.library import deleting, labelling, shelves
from research.models import Status

router = asking.router  # the methods of one path, here /queries, must share a router


class Wanted(Given):
    search: Text = Field("", description="Words of the question or the report")
    status: Status | None = None
    starred: bool = False
    limit: int = Field(50, ge=1, le=200)
    offset: int = Field(0, ge=0, le=10**9)


class RunList(BaseModel):
    count: int = Field(description="On all pages together")
    items: list[RunSummary]


class NewTitle(Given):
    title: Text = Field(max_length=labelling.LONGEST_TITLE)


@router.get("/queries", response=answers(RunList))
def list_runs(request: Call, wanted: Query[Wanted]) -> Any:
    """Yours and those shared with you, the last changed first."""
    refuse_other_parameters(request, wanted)
    queries = shelves.matching(request.auth, wanted.search)
    if wanted.status:
        queries = queries.filter(status=wanted.status)
    if wanted.starred:
        queries = queries.filter(shelves.shelves(request.auth)["starred"])
    page = summaries(queries, request.auth)[wanted.offset : wanted.offset + wanted.limit]
    return {"count": queries.count(), "items": list(page)}


@router.get("/queries/{query_id}", response=answers(Run))
def get_run(request: Call, query_id: UUID) -> Any:
    """With the text of every revision, so it can be large."""
    return whole(query_id, request.auth)


@router.get("/queries/{query_id}/status", response=answers(RunSummary))
def get_status(request: Call, query_id: UUID) -> Any:
    """Cheap enough to poll."""
    return summary(query_id, request.auth)


@router.patch("/queries/{query_id}", response=answers(RunSummary), auth=EDITOR)
def rename(request: Call, query_id: UUID, name: NewTitle) -> Any:
    """An empty title brings the question back as the name."""
    labelling.rename(query_id, name.title)
    return summary(query_id, request.auth)


@router.put("/queries/{query_id}/star", response=answers(RunSummary))
def star(request: Call, query_id: UUID) -> Any:
    labelling.set_star(query_id, request.auth, True)
    return summary(query_id, request.auth)


@router.delete("/queries/{query_id}/star", response=answers(RunSummary))
def unstar(request: Call, query_id: UUID) -> Any:
    labelling.set_star(query_id, request.auth, False)
    return summary(query_id, request.auth)


@router.delete("/queries/{query_id}", response=answers(None, 204), auth=OWNER)
def delete(request: Call, query_id: UUID) -> Any:
    """Pauses and hides the run. It can be brought back for a week."""
    deleting.delete(query_id)
    return Reply(204, None)


@router.post("/queries/{query_id}/undelete", response=answers(RunSummary), auth=ANY_ACCOUNT)
def undelete(request: Call, query_id: UUID) -> Any:
    deleting.restore(get_object_or_404(deleting.restorable(request.auth), pk=query_id).pk)
    return summary(query_id, request.auth)


@router.post("/queries/{query_id}/erase", response=answers(None, 204), auth=ANY_ACCOUNT)
def erase(request: Call, query_id: UUID) -> Any:
    """Removes a deleted run for good, without waiting the week."""
    deleting.erase(get_object_or_404(deleting.restorable(request.auth), pk=query_id).pk)
    return Reply(204, None)
