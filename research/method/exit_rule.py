"""When to stop asking. The paper leaves the rule open."""

from research.method import budget
from research.method.state import Ending, Run

BARREN_LIMIT = 3


def ending(run: Run) -> Ending:
    progress = run.progress
    if progress.ending:
        return progress.ending
    is_used_up = progress.asked >= run.questions or (progress.minimal and not progress.agenda)
    if is_used_up or not run.researched:
        return "cap"
    if progress.inquiries:
        return ""
    if not progress.agenda and not run.uncovered:
        return "covered"
    if is_barren(run):
        return "nothing_new"
    return "budget" if progress.asked and not progress.unrevised and not budget.affords(run, 1) else ""


def is_barren(run: Run) -> bool:
    """Every section has had a question, and the last few brought nothing new."""
    progress = run.progress
    return progress.barren >= BARREN_LIMIT and progress.asked >= len(run.researched) and not progress.agenda
