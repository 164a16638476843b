"""Ends a run: what the judge would not pass leaves the report, and the last revision is made."""

from dataclasses import replace
from typing import Literal

from research.drafts.draft import SUMMARY_ID, Block, Draft, Section, State
from research.method.jobs import Waiting
from research.method.state import Revision, Run
from research.method.steps import restate
from research.text.languages import labels_for

_MOST_OPEN_QUESTIONS = 8


def wait_for(*conditions: object) -> None:
    if not all(conditions):
        raise Waiting


def expect_evidence(run: Run) -> None:
    """The first draft is never offered as the report."""
    if run.options.questions and not run.facts:
        run.outcome = "no_evidence"
        raise Waiting


def summary_of(run: Run) -> Section:
    named = run.options.house.summary
    title = named.title if named else labels_for(run.options.language).summary
    return run.draft.section(SUMMARY_ID) or Section(SUMMARY_ID, title)


def body_of(run: Run) -> list[Section]:
    return [section for section in run.draft.sections if section.id != SUMMARY_ID]


def finish(run: Run) -> None:
    progress, draft = run.progress, run.draft
    wait_for(not progress.turns_open, not restate.is_due(run))
    if run.options.enforce:
        draft = replace(draft, sections=tuple(sifted(run, section) for section in draft.sections))
        run.title = "" if run.title in progress.objections else run.title
        if not progress.minimal and not any(claim.cites for claim in draft.claims):
            run.outcome = "no_evidence"
            return
    if not progress.minimal:
        draft = replace(draft, open_questions=_open_questions(run, draft.sections))
    run.outcome = outcome_of(run, draft)
    if draft != run.draft or not progress.minimal:
        run.commit(Revision(kind="report", draft=draft))


def outcome_of(run: Run, draft: Draft) -> Literal["complete", "partial"]:
    progress = run.progress
    is_cut_short = (
        progress.ending == "budget" or progress.was_capped or progress.unresearched or progress.lost_documents
    )
    return "partial" if is_cut_short or any(c.state == State.UNCHECKED for c in draft.claims) else "complete"


def sifted(run: Run, section: Section) -> Section:
    objections, unwanted = run.progress.objections, _unverified(section)

    def sift(block: Block) -> Block:
        return block if block.locked else block.map_claims(lambda claim: None if claim.id in unwanted else claim)

    def stays(block: Block, follower: Block | None) -> bool:
        if block.kind != "heading" or block.locked:
            return True
        return follower is not None and follower.kind != "heading" and block.sentences[0].text not in objections

    blocks = [block for block in map(sift, section.blocks) if not block.is_empty]
    if section.claims and not any(block.claims or block.locked for block in blocks):
        blocks = []  # code that only guesses stood round is a guess too
    kept = (block for block, follower in zip(blocks, [*blocks[1:], None], strict=False) if stays(block, follower))
    title = labels_for(run.options.language).evidence if section.title in objections else section.title
    return replace(section, title=title, blocks=tuple(kept))


def _unverified(section: Section) -> set[str]:
    """The model's unverified sentences, but for one that the next leans on. That stays, marked."""
    unwanted, is_leant_on = set(), False
    for claim in reversed(section.claims):
        if claim.state == State.UNVERIFIED and not claim.author and not is_leant_on:
            unwanted.add(claim.id)
        is_leant_on = claim.leans and claim.id not in unwanted
    return unwanted


def _open_questions(run: Run, sections: tuple[Section, ...]) -> tuple[str, ...]:
    written = {section.id for section in sections if section.claims}
    # A goal that is no question may say what its section was to conclude.
    empty = [i.goal if i.goal.endswith(("?", "？")) else i.title for i in run.plan if i.id not in written]
    asked = [question for question in run.progress.open_questions if question not in run.progress.objections]
    return tuple(dict.fromkeys([*empty, *asked]))[:_MOST_OPEN_QUESTIONS]
