"""Whether the database, the broker and the workers answer just now."""

import threading
from typing import NamedTuple

import redis
from django.conf import settings
from django.db import Error

from research.connections import own_connection
from research.models import Heartbeat

_BROKER_SECONDS = 2
_one_at_a_time = threading.Lock()  # so that a flood of probes takes one connection


class Health(NamedTuple):
    database: bool
    broker: bool
    workers: int

    @property
    def ok(self) -> bool:
        return all(self)


def check_health() -> Health:
    try:
        with _one_at_a_time, own_connection():
            workers = Heartbeat.alive().count()
    except Error:
        return Health(False, broker_answers(), 0)
    return Health(True, broker_answers(), workers)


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
