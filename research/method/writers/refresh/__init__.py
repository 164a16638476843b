"""A minimal pass: read a finished report's sources again, and revise only what the evidence changed."""

from dataclasses import replace
from functools import partial

from research.evidence.facts import Answer
from research.method import closing, turns
from research.method.jobs import Jobs
from research.method.reading import Found
from research.method.state import Inquiry, Run, Turn
from research.method.turns import Written
from research.method.writers.port import Writer
from research.method.writers.refresh.news import weigh
from research.method.writers.refresh.sources import reread_sources
from research.method.writers.refresh.wording import is_outdated, only_what_changed


def minimal(writer: Writer) -> Writer:
    """The same writer, held to what changed."""

    def answer(run: Run, jobs: Jobs, inquiry: Inquiry, found: Found) -> Answer:
        if not found.passages:  # nothing is new, which is no reason to look further
            return Answer()
        return weigh(run, jobs, inquiry, found, writer.answer(run, jobs, inquiry, found).facts)

    def write(run: Run, jobs: Jobs, turn: Turn) -> Written:
        facts = (fact for number in turn.findings for fact in run.findings[number - 1].facts)
        news = {quote for fact in facts for quote in fact.cites}
        return replace(writer.write(run, jobs, turn), keep=partial(only_what_changed, turn.key, news))

    def report(run: Run, jobs: Jobs) -> None:
        closing.wait_for(not run.progress.turns_open)
        summary = closing.summary_of(run)
        if any(map(is_outdated, summary.claims)):
            closing.wait_for(turns.give(run, "short" if run.options.short else "summary", [summary]))
        closing.finish(run)

    return replace(writer, draft=reread_sources, answer=answer, write=write, report=report)
