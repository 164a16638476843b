"""Records that this worker lives."""

import os
import socket

from django.conf import settings
from django.utils import timezone

from research.engine import leases
from research.models import Heartbeat
from research.models.workers import SILENCE


def beat() -> None:
    now = timezone.now()
    signs = {"seen": now, "threads": settings.REDRAFT_THREADS, "busy": len(leases.holdings.jobs)}
    if not Heartbeat.objects.filter(name=_name()).update(**signs):
        Heartbeat.objects.filter(seen__lt=now - SILENCE).delete()
        Heartbeat.objects.create(name=_name(), **signs)


def sign_off() -> None:
    Heartbeat.objects.filter(name=_name()).delete()


def beats_on_this_host() -> bool:
    return Heartbeat.alive().filter(name__startswith=f"{socket.gethostname()}:").exists()


def _name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"
