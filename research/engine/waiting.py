"""Tells a run that has work ready, and none being done, what it is waiting for."""

from datetime import timedelta

from django.db.models import Sum
from django.utils import timezone

from research.engine import leases
from research.engine.endpoints import configured_endpoints
from research.engine.health import broker_answers
from research.engine.status import set_notice
from research.models import Heartbeat, Installation, Job, Pass
from research.space import has_room
from research.text.messages import Message, code_of

_WORTH_SAYING = timedelta(seconds=1)


def explain_waits() -> None:
    """The next job that a worker takes up clears the notice."""
    busy = Job.objects.filter(state=Job.State.RUNNING, lease_until__gt=timezone.now())
    overdue = leases.claimable().filter(run_after__lt=timezone.now() - _WORTH_SAYING)
    stalled = Pass.objects.filter(pk__in=overdue.values("research_pass")).exclude(pk__in=busy.values("research_pass"))
    passes = list(stalled.only("notice", "query", "status"))
    if passes and (reason := _reason(busy.exclude(role=Job.Role.TOOL).count())):
        for research_pass in passes:
            set_notice(research_pass, Message("waiting", "Waiting its turn: %(why)s", why=reason))


def end_wait(research_pass: Pass) -> None:
    if code_of(research_pass.notice) == "waiting":
        set_notice(research_pass, "")


def _reason(calls_in_flight: int) -> str:
    workers = Heartbeat.alive().aggregate(threads=Sum("threads", default=0), busy=Sum("busy", default=0))
    if not (workers["threads"] or leases.holdings.only_pass):
        return Message(
            "no_worker", "no worker is running. The run goes on once an admin starts one with `redraft worker`."
        )
    if not has_room():
        return Message("disk_full", "the server's disk is full. The run goes on once an admin frees some space.")
    if not broker_answers():
        return Message("broker_down", "Redis does not answer. The run goes on when it is back.")
    installation = Installation.current()
    if calls_in_flight >= (slots := leases.model_slots(installation)):
        if configured_endpoints(installation) is None:
            return Message("builtin_busy", "the built-in model serves one call at a time.")
        return Message(
            "slots_taken", "the limit on model calls is %(most)s at once, and other runs are using them.", most=slots
        )
    return (
        Message("workers_busy", "every worker is busy with other runs.")
        if workers["busy"] >= workers["threads"] > 0
        else ""
    )
