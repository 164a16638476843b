"""Records that this worker lives, and stops the clocks of runs for the time when none did."""

import os
import socket
from contextlib import suppress

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from research.engine import leases
from research.engine.status import locked
from research.models import Heartbeat, Pass, Query, Status
from research.models.workers import SILENCE


def beat() -> None:
    now = timezone.now()
    if not Heartbeat.alive().exists():
        discount_downtime(Pass.objects.exclude(held_until__gt=now))
    signs = {"seen": now, "threads": settings.REDRAFT_THREADS, "busy": len(leases.holdings.jobs)}
    if not Heartbeat.objects.filter(name=_name()).update(**signs):
        Heartbeat.objects.filter(seen__lt=now - SILENCE).delete()
        Heartbeat.objects.create(name=_name(), **signs)


def sign_off() -> None:
    Heartbeat.objects.filter(name=_name()).delete()


def beats_on_this_host() -> bool:
    return Heartbeat.alive().filter(name__startswith=f"{socket.gethostname()}:").exists()


def discount_downtime(passes: QuerySet[Pass]) -> None:
    """A night with the server off must not use up a run's cap on time."""
    idle = passes.filter(status=Status.RUNNING, query__updated__lt=timezone.now() - SILENCE)
    for query_id in idle.values_list("query", flat=True):
        with suppress(Query.DoesNotExist), locked(query_id) as query:
            research_pass = query.current_pass
            if research_pass.running_since:
                research_pass.seconds += max(0, (query.updated - research_pass.running_since).total_seconds())
                research_pass.running_since = timezone.now()
                research_pass.save(update_fields=["seconds", "running_since"])


def _name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"
