"""The writers, and the one place where a run's is chosen."""

from dataclasses import replace

from research.method.state import Run
from research.method.steps import short
from research.method.writers import refresh
from research.method.writers.conversation import conversing
from research.method.writers.extractive import EXTRACTIVE
from research.method.writers.paper import PAPER
from research.method.writers.port import Writer
from research.method.writers.sections import SECTIONS

__all__ = ["Writer", "writer_for"]


def writer_for(run: Run) -> Writer:
    options = run.options
    writer = PAPER if options.whole_draft else SECTIONS
    if options.close_wording:
        writer = replace(PAPER, answer=EXTRACTIVE.answer) if options.whole_draft else EXTRACTIVE
    if run.order:
        return conversing(writer, run.order)
    if options.short:
        writer = replace(writer, report=short.conclude)
    return refresh.minimal(writer) if run.progress.minimal else writer
