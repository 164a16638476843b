"""The writer for a capable model: each section is researched and written from its own evidence."""

from research.drafts.draft import Draft, Section
from research.evidence.lookups import Ground
from research.method import budget, closing, turns
from research.method.citing import Ledger
from research.method.jobs import JobFailed, Jobs, Waiting
from research.method.state import Run
from research.method.steps import answer, draft, editor, outline, plan, question, repair, report, revise, short
from research.method.steps.summary import summarise
from research.method.steps.tighten import tighten
from research.method.writers.port import Writer, by_kind


def _plan(run: Run, jobs: Jobs) -> None:
    plan.plan(run, jobs, plan.survey(jobs) if budget.has_plenty(run) else Ground())


def _report(run: Run, jobs: Jobs) -> None:
    progress = run.progress
    closing.expect_evidence(run)
    is_edited = _is_edited(run)
    if is_edited and "report" not in progress.done and all(turn.kind != "report" for turn in progress.turns_open):
        outline.settle(run, jobs, lambda turn: turn.kind == "revise" and not _revised_with(run, turn.base[0]))
    is_written = all(turns.give(run, "report", _unwritten(run, concludes=concludes)) for concludes in (False, True))
    if is_edited and len(run.plan) > 1:
        editor.review(run, jobs, lambda: _as_written(run, jobs))
    closing.wait_for(is_written)
    closing.wait_for(turns.give(run, "tighten", (s for s in closing.body_of(run) if s.id in progress.orders)))
    closing.wait_for(not any(turn.is_of_research for turn in progress.turns_open))

    written = (section for section in closing.body_of(run) if section.id in progress.done.get("report", ()))
    is_repaired = turns.give(run, "repair", (section for section in written if repair.is_needed(run, section)))
    closing.wait_for(turns.give(run, "summary", [closing.summary_of(run)]), is_repaired)
    summary = closing.summary_of(run)
    closing.wait_for(turns.give(run, "repair", [summary] if repair.is_needed(run, summary) else []))
    closing.finish(run)


def _is_edited(run: Run) -> bool:
    """A later pass leaves the other sections alone, and a tight cap pays for the text first."""
    return run.progress.focus is None and budget.has_plenty(run)


def _revised_with(run: Run, section: Section) -> list[Section]:
    """With no question left to steer, the last answers go straight into the final text, which is written from all the
    facts. A section that cites nothing yet is still revised, to have something to fall back on."""
    progress = run.progress
    is_researched = progress.ending and not progress.inquiries and not (run.options.short or progress.minimal)
    is_unwritten = section.id not in progress.done.get("report", ()) and any(claim.cites for claim in section.claims)
    return [] if is_researched and is_unwritten and _is_edited(run) and report.has_material(run, section) else [section]


def _as_written(run: Run, jobs: Jobs) -> Draft:
    """With every section's final text, also where that is still being checked: the editor sees no verdicts."""
    writing = {turn.base[0].id: turn for turn in run.progress.turns_open if turn.kind == "report"}
    closing.wait_for(*(s.id in writing for concludes in (False, True) for s in _unwritten(run, concludes=concludes)))
    text = run.draft
    for turn in writing.values():
        try:
            (section,) = report.write(run, jobs, turn).sections
        except JobFailed:
            raise Waiting from None  # for its own turn to end
        text = text.with_section(turns.attributed(run, turn, Ledger(run, turn.known), turn.base[0], section))
    return text


def _unwritten(run: Run, *, concludes: bool) -> list[Section]:
    due = (item for item in run.in_focus if item.id not in run.progress.done.get("report", ()))
    sections = (run.draft.section(item.id) for item in due if item.concludes == concludes)
    return [section for section in sections if section and report.has_material(run, section)]


SECTIONS = Writer(
    plan=_plan,
    draft=draft.by_section,
    question=question.ask,
    answer=answer.answer,
    report=_report,
    write=by_kind(
        {
            "revise": revise.revise,
            "report": report.write,
            "tighten": tighten,
            "summary": summarise,
            "short": short.write,
            "repair": repair.repair,
        }
    ),
    revised_with=_revised_with,
    asks_while_drafting=True,
)
