"""Counts the time that runs are worked on, and mends stored times when the machine's clock was set back."""

import logging
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from research.engine import leases
from research.models import Heartbeat, Job, Pass, Query, Status, Upload
from research.models.queries import UNDER_WAY

log = logging.getLogger(__name__)
_TICK = timedelta(seconds=4)
_SKEW = timedelta(seconds=5)  # that the clocks of two machines may differ by


def keep_time() -> None:
    """A run's time is added up in short steps, so a suspend, a night with the server off or a jump counts as none."""
    running = list(Pass.objects.filter(status=Status.RUNNING).only("seconds", "running_since").order_by("pk"))
    now = timezone.now()
    if _was_set_back(running, now + _SKEW):
        _bring_back(now)
    for research_pass in running:
        since = research_pass.running_since
        if since and not -_SKEW <= now - since < _TICK:
            research_pass.seconds, research_pass.running_since = research_pass.elapsed, now
            unchanged = Pass.objects.filter(pk=research_pass.pk, running_since=since)
            unchanged.update(seconds=research_pass.seconds, running_since=now)
    by_id = {research_pass.pk: research_pass for research_pass in running}
    for job in list(leases.holdings.jobs.values()):  # a long call looks at its own copy
        if fresh := by_id.get(job.research_pass_id):
            job.research_pass.running_since, job.research_pass.seconds = fresh.running_since, fresh.seconds


def _was_set_back(running: list[Pass], future: datetime) -> bool:
    if any(each.running_since and each.running_since > future for each in running):
        return True
    changed = Query.objects.filter(updated__gt=future, status__in=UNDER_WAY).values("status")
    return changed.union(Heartbeat.objects.filter(seen__gt=future).values("name")).exists()


def _bring_back(now: datetime) -> None:
    """What waits is tried at once, and waits anew if it must. Safe for several workers to do."""
    log.warning("The clock was set back. Work that was waiting for a later time goes on now.")
    until = now + leases.LEASE
    Job.objects.filter(state=Job.State.READY, run_after__gt=now).update(run_after=now)
    held = Job.objects.filter(Q(lease_until__gt=until) | Q(run_after__gt=now), state=Job.State.RUNNING)
    held.update(lease_until=until, run_after=now)
    Upload.objects.filter(state=Upload.State.READING, lease_until__gt=until).update(lease_until=until)
    Pass.objects.filter(held_until__gt=until).update(held_until=until)
    Pass.objects.filter(status=Status.PAUSED, resume_at__gt=now).update(resume_at=now)
    Query.objects.filter(status__in=UNDER_WAY, updated__gt=now).update(updated=now)
    Heartbeat.objects.filter(seen__gt=now).update(seen=now)
