"""Comments and approval."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet
from django.shortcuts import get_object_or_404
from ninja import Router, Status
from pydantic import BaseModel, Field

from research.api.errors import answers
from research.api.fields import Given, Number, Text, Words
from research.api.guards import EDITOR, Call
from research.api.results import revision_of
from research.models import Comment
from research.models.comments import LONGEST_COMMENT
from research.runs.steering.instructions import instruct
from research.teams import approval, comments

router = Router(tags=["Review"])


class PostedComment(BaseModel):
    id: int
    parent_id: int | None = Field(description="For a reply, the comment that began the thread")
    sentence_id: str
    revision_number: int
    author_email: str | None
    text: str
    created: datetime
    resolved: datetime | None
    sent: datetime | None = Field(description="When it was sent as an instruction")


class NewReply(Given):
    text: Words = Field(max_length=LONGEST_COMMENT)


class NewComment(NewReply):
    revision: Number
    sentence_id: Text


@router.get("/queries/{query_id}/comments", response=answers(list[PostedComment]))
def list_comments(request: Call, query_id: UUID) -> Any:
    return list(_posted(request))


@router.post("/queries/{query_id}/comments", response=answers(PostedComment, 201))
def add_comment(request: Call, query_id: UUID, said: NewComment) -> Any:
    comment = comments.add_comment(revision_of(request, said.revision), said.sentence_id, request.auth, said.text)
    return Status(201, _posted(request).get(pk=comment.pk))


@router.post("/queries/{query_id}/comments/{comment_id}/replies", response=answers(PostedComment, 201))
def reply(request: Call, query_id: UUID, comment_id: int, said: NewReply) -> Any:
    comment = comments.reply(_comment(request, comment_id), request.auth, said.text)
    return Status(201, _posted(request).get(pk=comment.pk))


@router.post("/queries/{query_id}/comments/{comment_id}/resolve", response=answers(None, 204), auth=EDITOR)
def resolve_thread(request: Call, query_id: UUID, comment_id: int) -> Any:
    comments.resolve(_comment(request, comment_id), request.auth)
    return Status(204, None)


@router.post("/queries/{query_id}/comments/{comment_id}/reopen", response=answers(None, 204), auth=EDITOR)
def reopen_thread(request: Call, query_id: UUID, comment_id: int) -> Any:
    comments.reopen(_comment(request, comment_id))
    return Status(204, None)


@router.post("/queries/{query_id}/comments/{comment_id}/send", response=answers(None, 204), auth=EDITOR)
def send_as_instruction(request: Call, query_id: UUID, comment_id: int) -> Any:
    with transaction.atomic():
        instruct(query_id, comments.mark_as_sent(_comment(request, comment_id)), request.auth)
    return Status(204, None)


@router.put("/queries/{query_id}/revisions/{number}/approval", response=answers(None, 204), auth=EDITOR)
def approve(request: Call, query_id: UUID, number: int) -> Any:
    approval.approve(revision_of(request, number), request.auth)
    return Status(204, None)


@router.delete("/queries/{query_id}/revisions/{number}/approval", response=answers(None, 204), auth=EDITOR)
def withdraw_approval(request: Call, query_id: UUID, number: int) -> Any:
    approval.withdraw_approval(revision_of(request, number), request.auth)
    return Status(204, None)


def _comment(request: Call, comment_id: int) -> Comment:
    return get_object_or_404(request.query.comments, pk=comment_id)


def _posted(request: Call) -> QuerySet[Comment, Any]:
    return request.query.comments.annotate(author_email=F("author__email")).values(*PostedComment.model_fields)
