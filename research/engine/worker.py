"""A threaded Celery worker with its sweeper, inside whichever process starts it."""

import logging
import os
import sys
import threading
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

from django.conf import settings

from research.connections import DATABASE_DOWN, own_connection, share_connections
from research.engine import heartbeat, leases
from research.engine.broker import app
from research.engine.preloading import preload
from research.engine.sweeper import keep_lookout, keep_sweeping, keep_unblocking

log = logging.getLogger(__name__)
_PARTING_SECONDS = 2


def start_worker(only_pass: int | None = None) -> threading.Thread:
    leases.holdings.only_pass = only_pass
    share_connections()
    controller = app.WorkController(
        pool_cls="threads",
        concurrency=settings.REDRAFT_THREADS,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    )
    worker = _in_background(controller.start)
    _in_background(partial(preload, pages=settings.EMBEDDED and not only_pass, jobs=True))
    _in_background(keep_sweeping, worker.is_alive)
    _in_background(keep_unblocking)
    return worker


def start_lookout() -> None:
    """What a web process does in place of `start_worker` in server mode."""
    share_connections()
    _in_background(keep_lookout)
    _in_background(keep_unblocking)
    _in_background(partial(preload, pages=True, jobs=False))


def exit_now(status: int) -> NoReturn:
    """Gives back the jobs in hand and ends the process. An ordinary exit would wait for every call in flight."""
    try:
        _in_background(_take_leave).join(_PARTING_SECONDS)
        sys.stdout.flush()
        sys.stderr.flush()
    finally:  # even on a second Ctrl-C, or a closed pipe
        os._exit(status)


def _take_leave() -> None:
    try:
        with own_connection():
            leases.release_all()
            heartbeat.sign_off()
    except DATABASE_DOWN:
        log.warning("The jobs in hand could not be given back; their leases will lapse.")


def _in_background(task: Callable[..., Any], *arguments: Any) -> threading.Thread:
    thread = threading.Thread(target=task, args=arguments, daemon=True)
    thread.start()
    return thread
