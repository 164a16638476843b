"""A pass that answers a question about the finished report, or revises it to order.

Both take the report stage's place in a minimal pass, so a person's edits are checked meanwhile as in any other.
"""

from dataclasses import replace

from research.evidence.facts import Answer
from research.method import closing
from research.method.jobs import JobFailed, Jobs
from research.method.reading import Found
from research.method.state import Inquiry, Order, Run, RunFailed
from research.method.steps import restate
from research.method.writers.conversation import asking, revising
from research.method.writers.port import Writer


def conversing(writer: Writer, order: Order) -> Writer:
    def answer(run: Run, jobs: Jobs, inquiry: Inquiry, found: Found) -> Answer:
        is_picking = inquiry.section_id == order.id and run.options.close_wording
        return (asking.pick if is_picking else writer.answer)(run, jobs, inquiry, found)

    def report(run: Run, jobs: Jobs) -> None:
        closing.wait_for(not run.progress.turns_open, not restate.is_due(run))
        try:
            run.response = (asking.respond if order.is_question else revising.respond)(run, jobs, order)
        except JobFailed as error:
            raise RunFailed(str(error)) from error
        if run.progress.focus:  # a source was excluded meanwhile, and what rested on it has been researched again
            closing.finish(run)
        else:
            run.outcome = closing.outcome_of(run, run.draft)

    return replace(writer, answer=answer, report=report)
