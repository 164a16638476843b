"""Sets a pass going, or queues it behind its owner's others."""

from django.utils import timezone

from research.engine.advancing import advance
from research.engine.broker import nudge
from research.engine.status import locked, set_notice, set_status
from research.method.state import CONVERSATION
from research.models import Installation, Job, Pass, Status, User
from research.reports.keeping import take_up_again
from research.text.messages import Message


def admit(research_pass: Pass) -> None:
    """Sets a pass running, or queues it behind its owner's others. The caller holds the query's lock."""
    most = Installation.current().max_runs_per_person
    owner = research_pass.query.owner_id
    if most and owner:
        User.objects.select_for_update().get(pk=owner)
        if Pass.objects.filter(query__owner=owner, status=Status.RUNNING).count() >= most:
            set_status(research_pass, Status.QUEUED)
            notice = Message("queued", "Waiting for your other runs: the limit is %(most)s at once.", most=most)
            set_notice(research_pass, notice)
            return
    set_status(research_pass, Status.RUNNING)
    advance(research_pass)


def admit_queued() -> None:
    most = Installation.current().max_runs_per_person
    running = Pass.objects.filter(status=Status.RUNNING)
    for query_id, owner in (
        Pass.objects.filter(status=Status.QUEUED).order_by("pk").values_list("query", "query__owner")
    ):
        if not most or running.filter(query__owner=owner).count() < most:
            with locked(query_id) as query:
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
