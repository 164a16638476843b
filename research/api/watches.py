"""A report's weekly or monthly refresh."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from django.http import Http404
from ninja import Router, Schema, Status
from pydantic import Field

from research.api.errors import answers
from research.api.fields import Given
from research.api.guards import OWNER, Call
from research.automation import watches
from research.runs.starting import FEWEST_TOKENS, LEAST_COST, MOST_COST, MOST_TOKENS

router = Router(tags=["Watching"])


class NewWatch(Given):
    every: Literal["week", "month"]
    max_tokens: int = Field(default=watches.USUAL_TOKENS, ge=FEWEST_TOKENS, le=MOST_TOKENS)
    max_cost: float | None = Field(default=None, ge=LEAST_COST, le=MOST_COST)


class Watch(Schema):
    every: Literal["week", "month"]
    max_tokens: int
    max_cost: float | None
    due: datetime
    last_run: datetime | None
    outcome: str


@router.get("/queries/{query_id}/watch", response=answers(Watch))
def get_watch(request: Call, query_id: UUID) -> Any:
    """404 if the report is not watched."""
    if watch := watches.watch_on(request.query):
        return watch
    raise Http404


@router.put("/queries/{query_id}/watch", response=answers(Watch), auth=OWNER)
def set_watch(request: Call, query_id: UUID, wanted: NewWatch) -> Any:
    return watches.set_watch(query_id, request.auth, **wanted.model_dump())


@router.delete("/queries/{query_id}/watch", response=answers(None, 204), auth=OWNER)
def end_watch(request: Call, query_id: UUID) -> Any:
    watches.end_watch(query_id)
    return Status(204, None)
