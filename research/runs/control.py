"""Pause, resume, finish early and cancel."""

from uuid import UUID

from django.utils.translation import gettext as _

from research.audit import actor
from research.engine.admission import go_on
from research.engine.advancing import advance
from research.engine.limits import expect_may_spend
from research.engine.status import locked, set_status
from research.models import Job, Pass, Status
from research.models.queries import UNDER_WAY
from research.refusal import Refused
from research.tools.rests import note_mended


def pause(query_id: UUID) -> None:
    with locked(query_id) as query:
        _expect(query.current_pass, (Status.QUEUED, Status.RUNNING, Status.PAUSED), _("Only a running run can pause."))
        set_status(query.current_pass, Status.PAUSED)


def resume(query_id: UUID) -> None:
    with locked(query_id) as query:
        if query.current_pass.status not in (Status.QUEUED, Status.RUNNING):
            if not query.current_pass.can_resume:
                raise Refused(_("Only a paused or failed run can resume."))
            if query.current_pass.status != Status.PAUSED:
                note_mended()
            _take_on(query.current_pass)


def finish(query_id: UUID) -> None:
    """Asks no more questions, and writes the report from the answers that are in."""
    with locked(query_id) as query:
        research_pass = query.current_pass
        _expect(research_pass, (*UNDER_WAY, Status.FAILED), _("This run has ended already."))
        research_pass.wishes.create(kind="finish")
        if research_pass.status == Status.RUNNING:
            advance(research_pass)
        else:
            _take_on(research_pass)


def cancel(query_id: UUID, reason: str = "") -> None:
    with locked(query_id) as query:
        _expect(query.current_pass, (*UNDER_WAY, Status.FAILED, Status.CANCELLED), _("This run has ended already."))
        query.current_pass.jobs.filter(state=Job.State.READY).delete()
        set_status(query.current_pass, Status.CANCELLED, reason)


def _take_on(research_pass: Pass) -> None:
    """Whoever sets a run going again pays for the rest of it."""
    research_pass.payer = actor() or research_pass.payer or research_pass.query.owner
    expect_may_spend(research_pass.payer)
    research_pass.save(update_fields=["payer"])
    go_on(research_pass)


def _expect(research_pass: Pass, statuses: tuple[str, ...], otherwise: str) -> None:
    if research_pass.status not in statuses:
        raise Refused(otherwise)
