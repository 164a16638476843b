"""Takes up what people have asked of a pass since it last advanced."""

from functools import partial

from research.drafts.draft import SUMMARY_ID
from research.method.state import Inquiry, Run, Wish
from research.method.turns import is_overtaken, withdraw
from research.text.messages import Message

DOCUMENTS_DELETED = Message(
    "documents_deleted",
    "A collection was deleted or emptied during the research, so its documents were not searched to the end. "
    "Add them again, and ask again.",
)


def heed(run: Run) -> None:
    for wish in run.wishes:
        _WAYS[wish.kind](run, wish)


def _approve(run: Run, wish: Wish) -> None:
    run.progress.awaiting_review = False


def _finish(run: Run, wish: Wish) -> None:
    progress = run.progress
    progress.ending, progress.awaiting_review = progress.ending or "asked", False
    if run.facts:  # otherwise the questions in flight are its only hope
        run.abandoned += [inquiry.key for inquiry in progress.inquiries]
        progress.inquiries = []


def _cap(run: Run, wish: Wish) -> None:
    run.progress.ending = "budget"


def _bereave(run: Run, wish: Wish) -> None:
    """Once the questions are answered, the report needs only the quotes, which it keeps."""
    progress = run.progress
    if progress.inquiries or not progress.ending:
        progress.lost_documents = True
        progress.note_troubles([DOCUMENTS_DELETED])


def _retry(run: Run, wish: Wish) -> None:
    """Questions that only met the fault don't count against the run."""
    progress = run.progress
    if not run.facts:
        progress.extra_questions += progress.barren
        progress.barren, progress.unresearched, progress.troubles, progress.dead_end = 0, 0, [], ""
        progress.ending = "" if progress.ending in ("cap", "nothing_new") else progress.ending


def _instruct(run: Run, wish: Wish) -> None:
    """Every later prompt carries it, but during the report stage that would be too late."""
    run.progress.covered = []
    if run.progress.ending not in ("", "budget"):
        _report_afresh(run)


def _edit(run: Run, wish: Wish) -> None:
    """The summary is written again, as it comes from the text before the change."""
    progress = run.progress
    progress.rechecks = list(dict.fromkeys([*progress.rechecks, *wish.ids]))
    withdraw(run, lambda turn: is_overtaken(run, turn) or turn.base[0].id == SUMMARY_ID)
    progress.done = {step: [each for each in done if each != SUMMARY_ID] for step, done in progress.done.items()}


def _mend(run: Run, wish: Wish) -> None:
    progress = run.progress
    if progress.focus is not None:
        progress.focus = list(dict.fromkeys([*progress.focus, *wish.ids]))
    if not progress.is_stopped:
        allowed = progress.asked if progress.ending else run.questions
        progress.extra_questions = allowed + len(wish.ids) - run.options.questions
        progress.agenda += [Inquiry(section_id=section_id) for section_id in wish.ids]
        progress.ending, progress.barren, progress.covered = "", 0, []
    withdraw(run, partial(is_overtaken, run))
    _report_afresh(run)


def _report_afresh(run: Run) -> None:
    progress = run.progress
    withdraw(run, lambda turn: not turn.is_of_research)
    run.abandoned.append(f"whole{progress.attempt}")
    progress.attempt += 1
    progress.done, progress.orders = {}, {}


_WAYS = {
    "approve": _approve,
    "finish": _finish,
    "cap": _cap,
    "bereft": _bereave,
    "retry": _retry,
    "instruct": _instruct,
    "edit": _edit,
    "mend": _mend,
}
