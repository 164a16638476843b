"""Directing the research."""

from typing import Any
from uuid import UUID

from ninja import Router
from pydantic import BaseModel, Field

from research.api.errors import answers
from research.api.fields import Given, Text, Words
from research.api.guards import EDITOR, VIEWER, Call
from research.api.runs import RunState, RunSummary, state, summary
from research.runs import control
from research.runs.steering import follow_ups, instructions, plans

router = Router(tags=["Steering"], auth=EDITOR)


class Instruction(Given):
    instruction: Words = Field(max_length=plans.LONGEST_NOTE)
    only_steer: bool = Field(False, description="Refuse it if the run has ended, and begin no follow-up")


class PlanSection(Given):
    id: Text = Field("", description="Left out for a new section")
    title: Words
    goal: Text = ""


class Plan(BaseModel):
    sections: list[PlanSection]
    questions: list[str] = Field(description="What the model would like cleared up")


class ReviewedPlan(Given):
    sections: list[PlanSection] | None = Field(default=None, description="By default as proposed")
    answers: list[Text] = Field(
        default=[], max_length=3, description="In the order of the questions; an empty one skips"
    )


@router.post("/queries/{query_id}/pause", response=answers(RunState))
def pause(request: Call, query_id: UUID) -> Any:
    control.pause(query_id)
    return state(query_id, request.auth)


@router.post("/queries/{query_id}/resume", response=answers(RunState))
def resume(request: Call, query_id: UUID) -> Any:
    """Goes on with a paused or failed run."""
    control.resume(query_id)
    return state(query_id, request.auth)


@router.post("/queries/{query_id}/finish", response=answers(RunState))
def finish(request: Call, query_id: UUID) -> Any:
    """Asks no more questions, and writes the report from what is known."""
    control.finish(query_id)
    return state(query_id, request.auth)


@router.post("/queries/{query_id}/cancel", response=answers(RunState))
def cancel(request: Call, query_id: UUID) -> Any:
    control.cancel(query_id)
    return state(query_id, request.auth)


@router.post("/queries/{query_id}/steer", response=answers(RunState))
def steer(request: Call, query_id: UUID, said: Instruction) -> Any:
    """A run under way follows the instruction from now on. To a finished report it is a follow-up question."""
    instructions.instruct(query_id, said.instruction, request.auth, only_steer=said.only_steer)
    return state(query_id, request.auth)


@router.get("/queries/{query_id}/plan", response=answers(Plan), auth=VIEWER)
def get_plan(request: Call, query_id: UUID) -> Any:
    sections = [item.model_dump(include=set(PlanSection.model_fields)) for item in request.query.current_plan]
    return {"sections": sections, "questions": request.query.current_pass.progress.clarify}


@router.post("/queries/{query_id}/plan", response=answers(RunSummary))
def start_with_plan(request: Call, query_id: UUID, plan: ReviewedPlan = ReviewedPlan()) -> Any:  # noqa: B008
    """Starts a run that is `waiting`."""
    chosen = request.query.current_plan if plan.sections is None else plan.sections
    sections = [plans.Reviewed(section.id, section.title, section.goal) for section in chosen]
    plans.start_with_plan(query_id, sections, plan.answers, request.auth)
    return summary(query_id, request.auth)


@router.post("/queries/{query_id}/sections/{section_id}/deepen", response=answers(RunSummary))
def go_deeper(request: Call, query_id: UUID, section_id: str) -> Any:
    follow_ups.go_deeper(query_id, section_id, request.auth)
    return summary(query_id, request.auth)


@router.post("/queries/{query_id}/refresh", response=answers(RunSummary))
def refresh(request: Call, query_id: UUID) -> Any:
    """Reads the sources again, and revises only what the evidence changed."""
    follow_ups.refresh(query_id, request.auth)
    return summary(query_id, request.auth)
