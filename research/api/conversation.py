"""Asking about a finished report, and having it revised."""

import time
from typing import Any, Literal
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404
from ninja import Router
from pydantic import BaseModel, Field

from research.access import closed_to
from research.api.errors import answers
from research.api.fields import Given, Text, Words
from research.api.guards import EDITOR, VIEWER, Call
from research.api.runs import Claim
from research.connections import release_connection
from research.models import Pass, Query, Status
from research.reports.conversation import Conversation
from research.runs.steering import conversation, plans

router = Router(tags=["Conversation"], auth=EDITOR)
LONGEST_WAIT = 50  # seconds; proxies commonly give up after 60
_POLL_SECONDS = 0.25


class Waited(Given):
    wait: bool = Field(default=True, description="Whether to wait for the result, for up to 50 seconds")


class Question(Waited):
    question: Words = Field(max_length=plans.LONGEST_NOTE)


class Order(Waited):
    instruction: Words = Field(max_length=plans.LONGEST_NOTE)
    selection: list[Text] = Field(default=[], max_length=500, description="Ids of blocks or sections; by default all")


class Reference(BaseModel):
    number: int
    source_id: int
    title: str
    url: str


class Exchange(BaseModel):
    number: int
    kind: Literal["ask", "revise"]
    text: str
    status: Status = Field(description="While it is `queued` or `running`, get it again")
    error: str | None
    notes: list[str] = Field(description="What could not be done as it was asked")
    answer: str | None = Field(description="Markdown with [n] citations")
    sentences: list[Claim] = Field(description="Of the answer")
    references: list[Reference]
    revision: int | None = Field(description="The one that an instruction made")
    left_out: list[str] = Field(description="What the report said before that revision, and no longer says in full")
    decision: Literal["kept", "undone"] | None


@router.post("/queries/{query_id}/ask", response=answers(Exchange))
def ask_about(request: Call, query_id: UUID, asked: Question) -> Any:
    """A cited and checked answer, which leaves the report as it is."""
    return _result(query_id, conversation.ask(query_id, asked.question, request.auth).number, wait=asked.wait)


@router.post("/queries/{query_id}/revise", response=answers(Exchange))
def revise(request: Call, query_id: UUID, order: Order) -> Any:
    """Edits the report as the instruction says, in one new revision."""
    exchange = conversation.revise(query_id, order.instruction, request.auth, order.selection)
    return _result(query_id, exchange.number, wait=order.wait)


@router.get("/queries/{query_id}/conversation", response=answers(list[Exchange]), auth=VIEWER)
def get_conversation(request: Call, query_id: UUID) -> Any:
    """Without the entries that could draw on files that have not been shared with you."""
    said = Conversation(request.query, closed_to(request.auth, request.query))
    return [said.as_json(each) for each in said.exchanges]


@router.get("/queries/{query_id}/conversation/{entry}", response=answers(Exchange), auth=VIEWER)
def get_exchange(request: Call, query_id: UUID, entry: int) -> Any:
    _expect_readable(request, entry)
    return _result(query_id, entry)


@router.post("/queries/{query_id}/conversation/{entry}/work-in", response=answers(Exchange))
def work_in(request: Call, query_id: UUID, entry: int, how: Waited = Waited()) -> Any:  # noqa: B008
    """Takes that answer into the report, in one new revision."""
    _expect_readable(request, entry)
    return _result(query_id, conversation.work_in(query_id, entry, request.auth).number, wait=how.wait)


@router.post("/queries/{query_id}/conversation/{entry}/keep", response=answers(Exchange))
def keep_revision(request: Call, query_id: UUID, entry: int) -> Any:
    _expect_readable(request, entry)
    conversation.keep(query_id, entry)
    return _result(query_id, entry)


@router.post("/queries/{query_id}/conversation/{entry}/undo", response=answers(Exchange))
def undo_revision(request: Call, query_id: UUID, entry: int) -> Any:
    _expect_readable(request, entry)
    conversation.undo(query_id, entry, request.auth)
    return _result(query_id, entry)


def _expect_readable(request: Call, entry: int) -> None:
    exchange = get_object_or_404(request.query.exchanges, number=entry)
    if not exchange.research_pass.keeps_from(closed_to(request.auth, request.query)):
        raise PermissionDenied


def wait_while_busy(**which_passes: object) -> None:
    deadline = time.monotonic() + LONGEST_WAIT
    busy = Pass.objects.filter(**which_passes, status__in=(Status.QUEUED, Status.RUNNING))
    while time.monotonic() < deadline and busy.exists():
        release_connection()
        time.sleep(_POLL_SECONDS)


def _result(query_id: UUID, entry: int, *, wait: bool = False) -> dict[str, Any]:
    if wait:
        wait_while_busy(query=query_id, exchange__number=entry)
    said = Conversation(Query.objects.get(pk=query_id))
    return said.as_json(said.exchanges[entry - 1])
