"""Whether the database, the broker, the workers and the disk are fit for work just now."""

import threading
from datetime import timedelta
from typing import NamedTuple

import redis
from django.conf import settings
from django.db import Error
from django.utils import timezone

from research.connections import own_connection
from research.engine.frozen import is_stalled
from research.models import Heartbeat
from research.space import has_room

_BROKER_SECONDS = 2
_MISSED_FOR = timedelta(minutes=30)
_one_at_a_time = threading.Lock()  # so that a flood of probes takes one connection


class Health(NamedTuple):
    database: bool
    broker: bool
    disk: bool
    workers: int = 0
    silent_workers: int = 0  # frozen or killed lately
    stalled: bool = False

    @property
    def ok(self) -> bool:
        return self.database and self.broker and self.disk and self.workers > 0 and not self.stalled


def check_health() -> Health:
    try:
        with _one_at_a_time, own_connection():
            alive, stalled = Heartbeat.alive().count(), is_stalled()
            known = Heartbeat.objects.filter(seen__gt=timezone.now() - _MISSED_FOR).count()
    except Error:
        return Health(False, broker_answers(), has_room())
    return Health(True, broker_answers(), has_room(), alive, max(0, known - alive), stalled)


def broker_answers() -> bool:
    """The embedded broker is this process's own memory."""
    if settings.EMBEDDED:
        return True
    try:
        ping_redis()
    except redis.RedisError:
        return False
    return True


def ping_redis() -> None:
    limits = {"socket_timeout": _BROKER_SECONDS, "socket_connect_timeout": _BROKER_SECONDS}
    with redis.Redis.from_url(settings.REDIS_URL, **limits) as client:
        client.ping()
