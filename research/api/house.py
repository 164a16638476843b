"""A team's outlines and its Word template."""

from typing import Any

from django.shortcuts import get_object_or_404
from ninja import File, Router, Schema, Status, UploadedFile
from ninja.errors import HttpError
from pydantic import Field

from research.api.errors import answers
from research.api.fields import Given, Number, Text, Words
from research.api.guards import EDITOR, Call
from research.exports.formats import LARGEST_TEMPLATE
from research.method.house import Heading
from research.method.state import MOST_SECTIONS
from research.models import Outline, WordTemplate
from research.refusal import Refused
from research.teams.house import save_outline, save_template

router = Router(tags=["House style"])


class OutlineSection(Given):
    title: Words
    goal: Text = Field("", description="What it should hold")


class NewOutline(Given):
    name: Words
    sections: list[OutlineSection] = Field([], max_length=MOST_SECTIONS)
    instructions: Text = ""


class SavedOutline(Schema):
    id: int
    name: str
    sections: list[Heading]
    instructions: str


class SavedTemplate(Schema):
    name: str


@router.get("/teams/{team_id}/outlines", response=answers(list[SavedOutline]))
def list_outlines(request: Call, team_id: Number) -> Any:
    return list(request.team.outlines.all())


@router.post("/teams/{team_id}/outlines", response=answers(SavedOutline, 201), auth=EDITOR)
def add_outline(request: Call, team_id: Number, given: NewOutline) -> Any:
    """Give its id as `outline` when you start a run."""
    return Status(201, _saved(Outline(team=request.team), given))


@router.put("/teams/{team_id}/outlines/{outline_id}", response=answers(SavedOutline), auth=EDITOR)
def replace_outline(request: Call, team_id: Number, outline_id: Number, given: NewOutline) -> Any:
    return _saved(get_object_or_404(request.team.outlines, pk=outline_id), given)


@router.delete("/teams/{team_id}/outlines/{outline_id}", response=answers(None, 204), auth=EDITOR)
def delete_outline(request: Call, team_id: Number, outline_id: Number) -> Any:
    get_object_or_404(request.team.outlines, pk=outline_id).delete()
    return Status(204, None)


@router.get("/teams/{team_id}/template", response=answers(SavedTemplate))
def word_template(request: Call, team_id: Number) -> Any:
    return get_object_or_404(WordTemplate.objects.only("name"), team=request.team)


@router.post("/teams/{team_id}/template", response=answers(SavedTemplate, 201), auth=EDITOR)
def set_word_template(request: Call, team_id: Number, file: File[UploadedFile]) -> Any:
    """A .docx or .dotx, which replaces any earlier one. Give the team's id as `template` to `/export`."""
    try:
        return Status(201, save_template(request.team, file.name or "", file.read(LARGEST_TEMPLATE + 1)))
    except Refused as refusal:
        raise HttpError(422, str(refusal)) from refusal


@router.delete("/teams/{team_id}/template", response=answers(None, 204), auth=EDITOR)
def delete_word_template(request: Call, team_id: Number) -> Any:
    WordTemplate.objects.filter(team=request.team).delete()
    return Status(204, None)


def _saved(outline: Outline, given: NewOutline) -> Outline:
    headings = (Heading(**section.model_dump()) for section in given.sections)
    try:
        return save_outline(outline, given.name, headings, given.instructions)
    except Refused as refusal:
        raise HttpError(422, str(refusal)) from refusal
