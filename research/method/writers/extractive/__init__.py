"""The writer for a small model, which turns "should be" into "is" as it rewords, and then passes its own sentence.

So the model picks and concludes, and the sources do the stating. Its prompts are short, since a CPU reads slowly, and
hold no example that would do harm if copied. The word lists are English.
"""

from research.method import closing, turns
from research.method.jobs import Jobs
from research.method.state import Inquiry, Run
from research.method.steps import draft
from research.method.writers.extractive import answer, leads, plan, question, revise, summary
from research.method.writers.port import Writer, by_kind

_GUESS_WORDS = 20  # of a section: enough to say what to look for


def _draft(run: Run, jobs: Jobs) -> None:
    plan.find_sources_for_later_pass(run, jobs)
    draft.by_section(run, jobs, _GUESS_WORDS)


def _question(run: Run, jobs: Jobs, inquiry: Inquiry) -> bool:
    return (leads.follow if run.options.short else question.ask)(run, jobs, inquiry)


def _report(run: Run, jobs: Jobs) -> None:
    """The sections stand as their last revision left them."""
    closing.expect_evidence(run)
    closing.wait_for(not run.progress.unrevised, not run.progress.turns_open)
    closing.wait_for(turns.give(run, "summary", [closing.summary_of(run)]))
    closing.finish(run)


EXTRACTIVE = Writer(
    plan=plan.plan,
    draft=_draft,
    question=_question,
    answer=answer.answer,
    report=_report,
    write=by_kind({"revise": revise.revise, "summary": summary.summarise, "short": summary.answer_shortly}),
)
