"""Lets a process's many threads share a few PostgreSQL connections, and outwaits a restart of the database."""

import os
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, InterfaceError, OperationalError, connection, connections

from research.space import is_disk_full

T = TypeVar("T")
DATABASE_DOWN = (OperationalError, InterfaceError)
SESSION_PREFIX = "redraft "
_PATIENCE_SECONDS, _RETRY_SECONDS = 600, 0.5


def share_connections() -> None:
    """Only in long-lived processes, since a pool reports every failure to connect as a time-out, without its cause."""
    if connection.vendor == "postgresql" and not _pool():
        connection.close()
        connection.settings_dict["OPTIONS"]["pool"] = settings.DATABASE_POOL
        name = f"{SESSION_PREFIX}{os.getpid()}@{socket.gethostname()}"
        connection.settings_dict["OPTIONS"]["application_name"] = name  # by which `engine/frozen.py` knows a process


def release_connection() -> None:
    """Hands this thread's connection back before a wait. Its next query borrows another."""
    if getattr(connection, "pool", None) and not connection.in_atomic_block:
        connection.close()


@contextmanager
def own_connection() -> Iterator[None]:
    """A connection outside the pool, for a thread that must not queue behind the others."""
    usual = connections[DEFAULT_DB_ALIAS]
    if usual.vendor == "postgresql":
        own = connections[DEFAULT_DB_ALIAS] = usual.copy()
        own.settings_dict["OPTIONS"].pop("pool", None)
    try:
        yield
    finally:
        if usual.vendor == "postgresql":
            connections[DEFAULT_DB_ALIAS] = usual
            own.close()


def mend_pool() -> None:
    """Replaces all broken connections at once. Left alone, the pool backs off longer for each one that it finds."""
    if pool := _pool():
        pool.open()
        pool.check()


def outwait(action: Callable[[], T]) -> T:
    """For saving what has been paid for. `action` must be safe to repeat."""
    give_up = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            return action()
        except DATABASE_DOWN as error:
            if (time.monotonic() > give_up and not is_disk_full(error)) or connection.in_atomic_block:
                raise
            connection.close()
            time.sleep(_RETRY_SECONDS)


def _pool() -> Any:
    return getattr(connections.create_connection(DEFAULT_DB_ALIAS), "pool", None)
