"""Carries out an instruction as one revision, which says what it left out and what it could not do."""

import re
from dataclasses import replace

from research.drafts.align import new_id
from research.drafts.draft import SUMMARY_ID, Draft, Section
from research.drafts.selection import Selection
from research.method.citing import Ledger
from research.method.jobs import Jobs
from research.method.state import CONVERSATION, Order, PlanItem, Response, Revision, Run
from research.method.steps import restate
from research.method.steps.editor import words_in
from research.method.steps.instruction import Intent, intent_of
from research.method.steps.omissions import omissions
from research.method.writers.conversation.rewriting import length_of, parts_of, rewritten
from research.method.writers.conversation.translating import translated
from research.text.messages import Message

_GONE = Message("selection_gone", "The selected passage is no longer in the report. Select it again.")
_UNCHANGED = Message("revision_empty", "The report is unchanged. Say more exactly what should change.")
_PEOPLES_WORK = Message(
    "peoples_work_stays", "Locked paragraphs, and sentences that a person wrote, stay as they were."
)
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z]{2,8})?")


def respond(run: Run, jobs: Jobs, order: Order) -> Response:
    """Its jobs are named after the draft, so it starts again on the new text if a person changes that meanwhile."""
    before = run.draft
    key = f"{CONVERSATION}/{new_id('', before, run.progress.attempt)}"
    if not (parts := parts_of(before, order)):
        return Response(notes=[_GONE])
    if order.material and run.options.close_wording:
        return _commit(run, Revision(kind="rewrite", draft=before.with_section(order.material), note=order.text), [])
    intent = Intent(rewrites=True) if order.material else _intent(run, jobs, key, order, parts)
    if intent.cannot.strip():
        return Response(notes=[" ".join(intent.cannot.split())])

    draft, notes, losses = before, list[str](), []
    selection = Selection.of(before, order.selected) if order.selected else None
    if intent.rewrites or not intent.language:
        draft, notes = rewritten(run, jobs, key, order, intent)
        losses = omissions(jobs, key, before, draft)
    if intent.language:
        draft = translated(replace(run, draft=draft), jobs, f"{key}/translate", order.text, intent, selection)
    if any(block.locked or any(c.author for c in block.claims) for part in parts for block in part.blocks):
        notes.append(_PEOPLES_WORK)
    old = set(before.claims)
    if failed := sum(claim.is_noise and claim not in old for claim in draft.claims):
        notes.append(
            Message("revision_doubtful", "Sentences that failed the check, and are marked: %(count)s.", count=failed)
        )
    if restate.is_due(revised := replace(run, draft=draft)):
        restate.restate(revised, jobs, f"{key}/restate")
    return _commit(run, Revision(kind="rewrite", draft=draft, losses=losses, note=order.text), notes)


def _intent(run: Run, jobs: Jobs, key: str, order: Order, parts: list[Section]) -> Intent:
    shown = [Ledger(run).marked(part) for part in parts]
    intent = intent_of(jobs, key, order.text, shown, length_of(run, run.draft, order), is_part=bool(order.selected))
    code = intent.language.strip().lower().replace("_", "-")
    return intent.model_copy(update={"language": code if _LANGUAGE.fullmatch(code) else ""})


def _commit(run: Run, revision: Revision, notes: list[str]) -> Response:
    if revision.draft == run.draft:
        return Response(notes=[_UNCHANGED, *notes])
    run.plan = _plan_of(run, revision.draft)
    run.commit(revision)
    return Response(notes=notes)


def _plan_of(run: Run, draft: Draft) -> list[PlanItem]:
    """So that later research finds the sections as they now are."""

    def item(section: Section) -> PlanItem:
        if known := run.item(section.id):
            return known.model_copy(update={"title": section.title})
        facts = {"facts": Ledger(run).cited_in([section]), "outlined": len(run.all_facts)}
        return PlanItem.model_validate(
            {"id": section.id, "title": section.title, "goal": section.title, "words": words_in(section)} | facts
        )

    return [item(section) for section in draft.sections if section.id != SUMMARY_ID]
