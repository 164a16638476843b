"""Reviewing the plan before research starts, and keeping it in step with the draft afterwards."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _

from research.documents.rights import expect_may_direct
from research.drafts.draft import Draft
from research.engine.admission import go_on
from research.engine.status import allow_questions, locked
from research.method.state import MOST_SECTIONS, PlanItem
from research.models import Query, Status, User
from research.refusal import Refused, expect_line
from research.runs.steering.passes import researching_pass

LONGEST_TITLE = 120
LONGEST_NOTE = 2000


class Reviewed(NamedTuple):
    id: str  # empty for a section that the person added
    title: str
    goal: str = ""


def start_with_plan(query_id: UUID, sections: Sequence[Reviewed], answers: Sequence[str], author: User | None) -> None:
    """`answers` go with the clarifying questions in order; an empty one skips its question."""
    with locked(query_id) as query:
        research_pass = query.current_pass
        if research_pass.status != Status.WAITING:
            raise Refused(_("This run is no longer waiting for its plan. Steer it with an instruction."))
        expect_may_direct(author, research_pass)
        items = _reviewed_items(query, sections)
        if len(items) > len(query.current_plan):
            allow_questions(research_pass, max(research_pass.options.questions, len(items)))
        save_plan(query, items, author)
        for question, answer in zip(research_pass.progress.clarify, answers, strict=False):
            if line := expect_line(answer, LONGEST_NOTE):
                query.instructions.create(text=f"{question} {line}", author=author)
        research_pass.wishes.create(kind="approve")
        go_on(research_pass)


def save_plan(query: Query, items: list[PlanItem], author: User | None) -> None:
    if items != query.current_plan:
        query.plans.create(sections=[item.model_dump() for item in items], author=author)


def unused_ids(query: Query) -> Iterator[str]:
    """A removed section's id is never used again, as old questions and revisions still bear it."""
    used = _ever_planned(query)
    return (section_id for number in count(1) if (section_id := f"part{number}") not in used)


def fit_plan(query: Query, draft: Draft, author: User | None) -> None:
    """Otherwise the next pass would draft a removed section anew, or pass over a restored one."""
    planned = _ever_planned(query)
    present = [planned[s.id].model_copy(update={"title": s.title}) for s in draft.sections if s.id in planned]
    undrafted = [item for item in in_research(query) if not draft.section(item.id)]
    save_plan(query, [*present, *undrafted], author)


def in_research(query: Query) -> list[PlanItem]:
    current = researching_pass(query)
    focus = current.progress.focus if current else []
    return [item for item in query.current_plan if focus is None or item.id in focus]


def _ever_planned(query: Query) -> dict[str, PlanItem]:
    return {item.id: item for plan in query.plans.order_by("pk") for item in plan.items}


def _reviewed_items(query: Query, sections: Sequence[Reviewed]) -> list[PlanItem]:
    rows = [
        Reviewed(row.id, expect_line(row.title, LONGEST_TITLE), expect_line(row.goal, LONGEST_NOTE)) for row in sections
    ]
    rows = [row for row in rows if row.title or row.goal]
    if not 1 <= len(rows) <= MOST_SECTIONS:
        raise Refused(_("A plan needs from 1 to %(most)d sections. Add or remove some.") % {"most": MOST_SECTIONS})
    if not all(row.title for row in rows):
        raise Refused(_("A section has no title. Give it one, or remove the section."))
    proposed = query.current_plan
    known, fresh = {item.id: item for item in proposed}, unused_ids(query)
    length = sum(item.words for item in proposed)
    items = []
    for row in rows:
        item = known.pop(row.id, None) or PlanItem(id=next(fresh), title="", goal="", words=length // len(proposed))
        items.append(item.model_copy(update={"title": row.title, "goal": row.goal or row.title}))
    wanted = sum(item.words for item in items)
    return [item.model_copy(update={"words": item.words * length // wanted}) for item in items]
