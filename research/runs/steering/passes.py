"""Gives more work to the pass under way, or begins another. The caller holds the query's lock."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from research.access import closed_to
from research.drafts.draft import State
from research.engine.advancing import advance
from research.engine.endpoints import tariffs
from research.engine.status import set_status
from research.method.state import Progress
from research.method.steps.restate import reasoning_in
from research.models import Job, Pass, Query, Status, User, Watch
from research.models.queries import FINISHED, UNDER_WAY
from research.refusal import Refused
from research.runs.starting import Caps, begin_pass


def open_pass(query: Query) -> Pass | None:
    """The pass that is under way, or a failed first one, which can still be resumed."""
    current = query.current_pass
    is_open = current.status in UNDER_WAY or (current.status == Status.FAILED and not query.report_id)
    return current if is_open else None


def researching_pass(query: Query) -> Pass | None:
    """A pass that only checks sentences again does not count: it makes way for any other."""
    current = open_pass(query)
    return current if current and current.kind != Pass.Kind.CHECK else None


def expect_finished(query: Query) -> None:
    if researching_pass(query):
        raise Refused(_("Research on this report is under way. Wait for it to end, or stop it."))


def begin_later_pass(
    query: Query,
    kind: str,
    progress: Progress,
    director: User | None = None,
    watch: Watch | None = None,
    **changes: Any,
) -> Pass:
    """With the first pass's options, but for `changes`, and with caps as high as that had, or the watch's.

    It reads nothing that its `director` may not see.
    """
    if checking := open_pass(query):
        progress.rechecks += checking.rechecks
        query.report = query.latest
        close(checking)
    # A person's sentence may still wait for a check that failed or was cancelled.
    claims = query.latest.draft.claims if query.latest else []
    waiting = [claim.id for claim in claims if claim.author and claim.state == State.UNCHECKED]
    progress.rechecks = list(dict.fromkeys([*progress.rechecks, *waiting]))
    if progress.minimal:  # it fills no gaps, so a report that stopped at its cap stays partial
        earlier = query.passes.filter(status__in=FINISHED).latest("pk").progress
        progress.was_capped = earlier.was_capped or earlier.ending == "budget"
        progress.unresearched, progress.lost_documents = earlier.unresearched, earlier.lost_documents
    first = query.passes.earliest("pk")
    max_cost = first.max_cost if tariffs().main.is_known else None
    language = query.latest.draft.language if query.latest else ""  # a translation's
    usual = {"whole_draft": False, "review_plan": False, "language": language or first.options.language}
    options = first.options.model_copy(update=usual | changes)
    if first.options.short and query.latest and (progress.minimal or not options.short):  # or it answers afresh
        progress.answer, progress.reasoning = query.answer, reasoning_in(query.latest.draft) if query.answer else ""
    spending = (watch.max_tokens, watch.max_cost) if watch else (first.max_tokens, max_cost)
    limits = Caps(*spending, first.max_seconds)
    return begin_pass(query, kind, options, progress, limits, closed_to(director, query), watch)


def close(research_pass: Pass) -> None:
    research_pass.jobs.filter(state=Job.State.READY).delete()
    set_status(research_pass, Status.CANCELLED)


def check_sentences(query: Query, sentence_ids: list[str]) -> None:
    if current := open_pass(query):
        wish(current, "edit", sentence_ids)
        return
    begin_later_pass(query, Pass.Kind.CHECK, Progress(focus=[], minimal=True, rechecks=sentence_ids))


def wish(research_pass: Pass, kind: str, ids: Sequence[str] = ()) -> None:
    research_pass.wishes.create(kind=kind, ids=list(ids))
    advance(research_pass)
