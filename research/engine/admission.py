"""Sets a pass going, within the limits on its payer and their teams."""

from django.utils import timezone

from research.engine import limits
from research.engine.advancing import advance
from research.engine.broker import nudge
from research.engine.status import locked, set_notice, set_status
from research.method.state import CONVERSATION
from research.models import Job, Pass, Status, Team, User
from research.reports.keeping import take_up_again
from research.text.messages import Message

PAYER_DISABLED = Message("payer_disabled", "Paused, as the account that started it was disabled. It loses nothing.")


def admit(research_pass: Pass) -> None:
    """Sets a pass running, unless a limit holds it back. The caller holds the query's lock."""
    if not research_pass.payer_id and research_pass.query.owner_id:  # its payer's account was deleted
        research_pass.payer_id = research_pass.query.owner_id
        research_pass.save(update_fields=["payer"])
    payer = User.objects.select_for_update(no_key=True).filter(pk=research_pass.payer_id or 0).first()
    teams = Team.objects.select_for_update(no_key=True, of=["self"]).filter(memberships__user=research_pass.payer_id)
    held_to = limits.allowances([payer], list(teams.order_by("pk"))) if payer else []
    if payer and not payer.is_active:
        set_status(research_pass, Status.PAUSED, PAYER_DISABLED)
    elif reason := limits.why_barred(held_to):
        set_status(research_pass, Status.PAUSED, reason, limits.next_month())
    elif reason := limits.why_queued(held_to):
        set_status(research_pass, Status.QUEUED)
        set_notice(research_pass, reason)
    else:
        set_status(research_pass, Status.RUNNING)
        advance(research_pass)


def admit_queued() -> None:
    crowded: set[User | None] = set()
    for queued in (
        Pass.objects.filter(status=Status.QUEUED).select_related("payer").only("query", "payer").order_by("pk")
    ):
        if queued.payer in crowded or any(one.is_crowded for one in limits.allowances_of(queued.payer)):
            crowded.add(queued.payer)
            continue
        with locked(queued.query_id) as query:
            if query.current_pass.status == Status.QUEUED:
                admit(query.current_pass)


def go_on(research_pass: Pass) -> None:
    """Sets a stopped pass going, with fresh tries for its unfinished jobs. The caller holds the query's lock."""
    fresh = {"state": Job.State.READY, "faults": 0, "outages": 0, "lapses": 0, "run_after": timezone.now()}
    waiting = research_pass.jobs.filter(state=Job.State.READY).update(**fresh)
    if research_pass.status in (Status.FAILED, Status.NO_EVIDENCE):
        flows = ["plan", CONVERSATION, *(inquiry.key for inquiry in research_pass.progress.inquiries)]
        waiting += research_pass.jobs.filter(state=Job.State.FAILED, flow__in=flows).update(**fresh, finished=None)
        research_pass.wishes.create(kind="retry")
        take_up_again(research_pass.query)
    admit(research_pass)
    nudge(waiting)
