"""Pause, resume, finish early and cancel."""

from uuid import UUID

from django.utils.translation import gettext as _

from research.engine.admission import go_on
from research.engine.advancing import advance
from research.engine.status import locked, save_progress, set_status
from research.models import Job, Pass, Status
from research.models.queries import UNDER_WAY
from research.refusal import Refused

RESUMABLE = (Status.PAUSED, Status.FAILED)


def pause(query_id: UUID) -> None:
    with locked(query_id) as query:
        _expect(query.current_pass, (Status.QUEUED, Status.RUNNING, Status.PAUSED), _("Only a running run can pause."))
        set_status(query.current_pass, Status.PAUSED)


def resume(query_id: UUID) -> None:
    with locked(query_id) as query:
        if query.current_pass.status not in (Status.QUEUED, Status.RUNNING):
            _expect(query.current_pass, RESUMABLE, _("Only a paused or failed run can resume."))
            go_on(query.current_pass)


def finish(query_id: UUID) -> None:
    """Asks no more questions, and writes the report from the answers that are in."""
    with locked(query_id) as query:
        research_pass = query.current_pass
        _expect(research_pass, (*UNDER_WAY, Status.FAILED), _("This run has ended already."))
        progress = research_pass.progress
        progress.ending = progress.ending or "asked"
        if query.qa_pairs.exclude(facts=[]).exists():  # otherwise the questions in flight are its only hope
            _withdraw(research_pass, [step.key for step in progress.steps])
            progress.steps = []
        progress.awaiting_review = False
        save_progress(research_pass)
        if research_pass.status == Status.RUNNING:
            advance(research_pass)
        else:
            go_on(research_pass)


def cancel(query_id: UUID) -> None:
    with locked(query_id) as query:
        _expect(query.current_pass, (*UNDER_WAY, Status.FAILED, Status.CANCELLED), _("This run has ended already."))
        _withdraw(query.current_pass, None)
        set_status(query.current_pass, Status.CANCELLED)


def _withdraw(research_pass: Pass, flows: list[str] | None) -> None:
    ready = research_pass.jobs.filter(state=Job.State.READY)
    (ready if flows is None else ready.filter(flow__in=flows)).delete()


def _expect(research_pass: Pass, statuses: tuple[str, ...], otherwise: str) -> None:
    if research_pass.status not in statuses:
        raise Refused(otherwise)
