"""Test-time diffusion: Algorithm 1 of arXiv 2507.16075, with several questions in flight at once.

A call whose job has not ended leaves with `Waiting`, and the same lines run again when it has; see `jobs.py`.
"""

from contextlib import suppress
from functools import partial

from research.drafts.align import new_id
from research.method import exit_rule, inquiries, reading, turns, wishes
from research.method.jobs import Jobs, Waiting
from research.method.state import Inquiry, Run
from research.method.steps import restate
from research.method.writers import Writer, writer_for


def advance(run: Run, jobs: Jobs) -> None:
    """Folds finished jobs into `run`, and leaves the jobs that became ready in `jobs.ready`."""
    wishes.heed(run)
    writer = writer_for(run)
    with suppress(Waiting):
        if not run.plan:
            writer.plan(run, jobs)
        if not run.progress.awaiting_review:
            _draft(run, jobs, writer)
            while not run.outcome and _denoise(run, jobs, writer):
                pass


def _draft(run: Run, jobs: Jobs, writer: Writer) -> None:
    try:
        writer.draft(run, jobs)
    except Waiting:
        if writer.asks_while_drafting and not run.draft.sections:
            inquiries.begin_from_the_plan(run)
            for inquiry in list(run.progress.inquiries):
                jobs.finishes(inquiry.key, partial(_inquire, run, jobs, writer, inquiry))
        raise


def _denoise(run: Run, jobs: Jobs, writer: Writer) -> bool:
    """Starts what can start and finishes what can finish. Says whether that lets more start."""
    progress = run.progress
    while not (ending := exit_rule.ending(run)) and inquiries.has_room(run):
        inquiries.begin(run)
    progress.ending = ending
    turns.revise_what_is_due(run, writer.revised_with)
    if ending and not progress.inquiries:
        with suppress(Waiting):
            writer.report(run, jobs)

    flows = [(inquiry.key, partial(_inquire, run, jobs, writer, inquiry)) for inquiry in progress.inquiries]
    flows += [(turn.key, partial(turns.take, run, jobs, turn, writer.write)) for turn in progress.turns_open]
    if ending and not (flows or run.outcome) and restate.is_due(run):
        key = new_id(restate.STEP.name, restate.reasoning_in(run.draft))
        flows.append((key, partial(restate.restate, run, jobs, key)))
    finished = [key for key, replay in flows if jobs.finishes(key, replay)]
    return bool(finished) or (not ending and inquiries.has_room(run))


def _inquire(run: Run, jobs: Jobs, writer: Writer, inquiry: Inquiry) -> None:
    with inquiries.surviving_failure(run, inquiry):
        if not inquiry.question and not writer.question(run, jobs, inquiry):
            return inquiries.note_covered(run, inquiry)
        found = reading.search(run, jobs, inquiry)
        answer = writer.answer(run, jobs, inquiry, found)
        return inquiries.record(run, inquiry, answer)  # which makes its sections due for revision
