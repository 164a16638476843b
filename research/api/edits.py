"""Changing the text by hand, and doubting its evidence."""

from typing import Any
from uuid import UUID

from ninja import Router
from pydantic import Field

from research.api.errors import answers
from research.api.fields import Given, Number, Text
from research.api.guards import EDITOR, Call
from research.api.results import revision_of
from research.api.runs import RunSummary, summary
from research.runs.steering import doubts, edits

router = Router(tags=["Editing"], auth=EDITOR)


class Edit(Given):
    revision: Number = Field(description="The one that you read; changes made since are merged with yours")
    text: Text = Field(max_length=edits.LONGEST_PARAGRAPH, description="Empty to delete the block")


class Edited(RunSummary):
    merged: bool = Field(description="Whether someone else had changed the block meanwhile")


class Change(Given):
    old: Number
    new: Number
    change: Number = Field(description="As /diff numbers it for these two revisions")


@router.put("/queries/{query_id}/blocks/{block_id}", response=answers(Edited))
def edit_block(request: Call, query_id: UUID, block_id: str, edit: Edit) -> Any:
    merged = edits.edit_paragraph(query_id, edit.revision, block_id, edit.text, request.auth)
    return summary(query_id, request.auth) | {"merged": merged}


@router.put("/queries/{query_id}/blocks/{block_id}/lock", response=answers(RunSummary))
def lock_block(request: Call, query_id: UUID, block_id: str) -> Any:
    """The model leaves a locked block as it is."""
    edits.lock_paragraph(query_id, block_id, request.auth)
    return summary(query_id, request.auth)


@router.delete("/queries/{query_id}/blocks/{block_id}/lock", response=answers(RunSummary))
def unlock_block(request: Call, query_id: UUID, block_id: str) -> Any:
    edits.lock_paragraph(query_id, block_id, request.auth, lock=False)
    return summary(query_id, request.auth)


@router.post("/queries/{query_id}/undo", response=answers(RunSummary))
def undo_change(request: Call, query_id: UUID, named: Change) -> Any:
    edits.undo_change(query_id, named.old, named.new, named.change, request.auth)
    return summary(query_id, request.auth)


@router.post("/queries/{query_id}/revisions/{number}/restore", response=answers(RunSummary))
def restore_revision(request: Call, query_id: UUID, number: int) -> Any:
    """Adds a revision with that one's text."""
    edits.restore_revision(query_id, revision_of(request, number).number, request.auth)
    return summary(query_id, request.auth)


@router.post("/queries/{query_id}/sentences/{sentence_id}/check", response=answers(RunSummary))
def check_again(request: Call, query_id: UUID, sentence_id: str) -> Any:
    doubts.check_again(query_id, sentence_id, request.auth)
    return summary(query_id, request.auth)


@router.post("/queries/{query_id}/sources/{source_id}/exclude", response=answers(RunSummary))
def exclude_source(request: Call, query_id: UUID, source_id: int) -> Any:
    """The sentences that rested on it lose that evidence. Their sections get new questions, where allowed."""
    doubts.exclude_source(query_id, source_id, request.auth)
    return summary(query_id, request.auth)


@router.post("/queries/{query_id}/sources/{source_id}/include", response=answers(RunSummary))
def include_source(request: Call, query_id: UUID, source_id: int) -> Any:
    """Later research may use an excluded source again."""
    doubts.include_source(query_id, source_id)
    return summary(query_id, request.auth)
