"""Frees the PostgreSQL locks of a process that is frozen: stopped, swapped out, or on a machine that sleeps."""

import logging

from django.db import connection

from research.connections import SESSION_PREFIX

log = logging.getLogger(__name__)
FROZEN_SECONDS = 8  # short enough for a sweeper that waits behind it to renew its leases in time
STALLED_SECONDS = 3
_OURS = "FROM pg_stat_activity WHERE datname = current_database() AND usename = current_user"
_END = f"""
SELECT application_name, pg_terminate_backend(pid) {_OURS} AND xact_start IS NOT NULL AND application_name IN (
    SELECT application_name {_OURS} AND starts_with(application_name, %s)
    GROUP BY application_name HAVING min(abs(extract(epoch FROM clock_timestamp() - state_change))) > %s
)"""
_STALLED = f"SELECT 1 {_OURS} AND wait_event_type = 'Lock' AND clock_timestamp() - query_start > %s * interval '1s'"


def end_frozen_transactions() -> None:
    """Every long-lived process calls this each second, so one that is silent in all its sessions is frozen.

    A time-out on idle transactions would end slow ones too, and miss one that froze while it read a reply.
    """
    with connection.cursor() as cursor:
        cursor.execute(_END, [SESSION_PREFIX, FROZEN_SECONDS])
        for name in {name for name, _ in cursor.fetchall()}:
            log.warning("“%s” is frozen. Its transactions were undone, so that the others can go on.", name)


def is_stalled() -> bool:
    """Whether anything has been kept waiting for a lock, whoever holds it."""
    if connection.vendor != "postgresql":
        return False
    with connection.cursor() as cursor:
        cursor.execute(_STALLED, [STALLED_SECONDS])
        return bool(cursor.fetchone())
