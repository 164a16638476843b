"""Reading a run's history: one revision, a comparison, an export."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from ninja import Query, Router
from ninja.errors import HttpError
from pydantic import BaseModel, Field

from research.api.errors import answers
from research.api.fields import Given, Number, refuse_other_parameters
from research.api.guards import Call
from research.diff import compare_drafts
from research.diff.comparison import RowKind
from research.drafts.draft import BlockKind
from research.drafts.edit import editable_text
from research.exports.formats import ALL_FORMATS
from research.models import DraftRevision
from research.reports import exporting
from research.reports.citations import Citations
from research.runs.steering.edits import numbers_in

router = Router(tags=["History"])
_FILE_TYPES = [*(form.content_type.partition(";")[0] for form in ALL_FORMATS.values()), "application/json"]
_A_FILE = {"responses": {200: {"description": "The file", "content": {name: {} for name in _FILE_TYPES}}}}


class Block(BaseModel):
    id: str
    kind: BlockKind
    locked: bool
    text: str = Field(description="Markdown with [n] citations, as an edit takes it")
    sentence_ids: list[str]


class Section(BaseModel):
    id: str
    title: str
    blocks: list[Block]


class Withdrawal(BaseModel):
    approver: str
    approved: datetime
    withdrawer: str
    withdrawn: datetime


class Revision(BaseModel):
    number: int
    kind: DraftRevision.Kind
    author: str | None = Field(description="Null for the model")
    created: datetime
    approved: bool
    withdrawals: list[Withdrawal] = Field(description="Its earlier approvals")
    sections: list[Section]


class Pair(Given):
    old: Number
    new: Number


class DiffRow(BaseModel):
    kind: RowKind
    old: str | None
    new: str | None
    change: int | None = Field(description="The number that /undo takes")


class Diff(BaseModel):
    rows: list[DiffRow]


class Download(Given):
    format: Literal[*exporting.EXPORT_FORMATS] = "md"  # type: ignore[valid-type]
    revision: Number | None = Field(None, description="By default the report")
    evidence: bool = Field(False, description="Add an appendix of quotes")
    template: Number | None = Field(None, description="For docx: the id of the team whose Word template to use")


def revision_of(request: Call, number: int) -> DraftRevision:
    if revision := request.query.revisions.filter(number=number).first():
        return revision
    count = request.query.revisions.count()
    raise HttpError(404, f"There is no revision {number}. This run has {count}, numbered from 1.")


@router.get("/queries/{query_id}/revisions/{number}", response=answers(Revision))
def get_revision(request: Call, query_id: UUID, number: int) -> Revision:
    """Its sections and blocks, with the ids that edits, locks and comments take."""
    revision = revision_of(request, number)
    numbers = numbers_in(request.query, revision.draft)
    sections = []
    for section in revision.draft.sections:
        blocks = [
            Block(
                id=block.id,
                kind=block.kind,
                locked=block.locked,
                text=editable_text(block, numbers),
                sentence_ids=[claim.id for claim in block.claims],
            )
            for block in section.blocks
        ]
        sections.append(Section(id=section.id, title=section.title, blocks=blocks))
    return Revision(
        number=number,
        kind=DraftRevision.Kind(revision.kind),
        author=revision.author.email if revision.author else None,
        created=revision.created,
        approved=request.query.approvals.filter(revision=revision).exists(),
        withdrawals=[Withdrawal.model_validate(row, from_attributes=True) for row in revision.withdrawals.all()],
        sections=sections,
    )


@router.get("/queries/{query_id}/diff", response=answers(Diff))
def diff(request: Call, query_id: UUID, pair: Query[Pair]) -> Any:
    """A row for each block. A move has a row at each end."""
    refuse_other_parameters(request, pair)
    old, new = revision_of(request, pair.old).draft, revision_of(request, pair.new).draft
    rows = compare_drafts(old, new, Citations(request.query, old, new).source_key).rows
    return {"rows": [block | {"change": row.number or None} for row in rows for block in row.as_json()]}


@router.get("/queries/{query_id}/export", response=answers(None), openapi_extra=_A_FILE)
def export(request: Call, query_id: UUID, wanted: Query[Download]) -> HttpResponse:
    refuse_other_parameters(request, wanted)
    revision = revision_of(request, wanted.revision) if wanted.revision else None
    content, content_type, name = exporting.export(
        request.query,
        revision,
        wanted.format,
        wanted.evidence,
        request.auth,
        exporting.template_of(request.auth, wanted.template),
    )
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})
