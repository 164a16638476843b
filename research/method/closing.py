"""The report stage: polish each section, write the summary, and take what is still unverified out of the body."""

from dataclasses import replace

from research.drafts.draft import SUMMARY_ID, Block, Draft, Section, State
from research.drafts.losses import Loss
from research.method import turns
from research.method.refresh import is_outdated
from research.method.state import Revision, Run
from research.method.writing import Written
from research.text.languages import labels_for

_MOST_OPEN_QUESTIONS = 8


def open_report(run: Run) -> None:
    """Opens the next turns of the report stage, or ends the run if there is nothing for them to do."""
    options, progress = run.options, run.progress
    _open_polishing(run)
    if progress.rewrites:
        return
    summary = run.draft.section(SUMMARY_ID) or Section(SUMMARY_ID, labels_for(options.language).summary)
    body = [section for section in run.draft.sections if section.id != SUMMARY_ID]
    if options.questions and not run.facts:
        run.outcome = "no_evidence"
    elif progress.minimal and not any(map(is_outdated, summary.claims)):
        finish(run, run.draft, [], Written([]))
    elif options.whole_draft and not (options.short or progress.minimal):
        turns.open_turn(run, "polish", [summary, *body])
    else:
        turns.open_turn(run, "summary", [summary])


def _open_polishing(run: Run) -> None:
    """A section's turn comes once every answer is in and its own last revision is done."""
    progress = run.progress
    if run.options.short or run.options.whole_draft or progress.minimal:
        return
    researched = {finding.section_id for finding in run.findings if run.usable(finding)}
    taken = {SUMMARY_ID, *progress.polished, *(section.id for turn in progress.rewrites for section in turn.base)}
    rough = {item.id for item in run.in_focus} & researched - taken
    for section in run.draft.sections:
        if section.id in rough:
            turns.open_turn(run, "polish", [section])


def finish(run: Run, draft: Draft, losses: list[Loss], written: Written) -> None:
    if run.options.enforce:
        draft = replace(draft, sections=tuple(map(_without_unverified, draft.sections)))
    if not run.progress.minimal:
        draft = replace(draft, open_questions=_open_questions(run, draft, written))
    lacks_answer = run.options.short and not run.progress.minimal and written.answer is None
    if lacks_answer or (run.options.enforce and not any(claim.cites for claim in draft.claims)):
        run.outcome = "no_evidence"
        return
    run.answer = written.answer
    is_capped = run.progress.ending == "budget" or run.progress.was_capped
    cut_short = is_capped or any(claim.state == State.UNCHECKED for claim in draft.claims)
    run.outcome = "partial" if cut_short else "complete"
    if draft != run.draft or not run.progress.minimal:
        run.commit(Revision(kind="report", draft=draft, losses=losses))


def _without_unverified(section: Section) -> Section:
    def sift(block: Block) -> Block:
        if block.locked:
            return block
        return block.map_claims(lambda claim: claim if claim.author or claim.state != State.UNVERIFIED else None)

    blocks = [block for block in map(sift, section.blocks) if not block.is_empty]
    followers = [*blocks[1:], None]
    kept = (
        block
        for block, follower in zip(blocks, followers, strict=False)
        if block.kind != "heading" or block.locked or (follower and follower.kind != "heading")
    )
    return replace(section, blocks=tuple(kept))


def _open_questions(run: Run, draft: Draft, written: Written) -> tuple[str, ...]:
    empty = [item for item in run.plan if not ((section := draft.section(item.id)) and section.claims)]
    empty_ids = {item.id for item in empty}
    unanswered = [f.question for f in run.findings if not run.usable(f) and f.section_id not in empty_ids]
    questions = [*(item.goal or item.title for item in empty), *written.open_questions, *unanswered]
    return tuple(dict.fromkeys(questions))[:_MOST_OPEN_QUESTIONS]
