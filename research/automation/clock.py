"""Starts watches, sends deliveries and purges for as long as a worker runs. Several workers may do so at once."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import count
from uuid import UUID

from django.db import connection

from research.automation.deliveries import deliver_to, forget_old, waiting_destinations
from research.automation.watches import start_due_watches
from research.connections import DATABASE_DOWN
from research.library.deleting import purge

log = logging.getLogger(__name__)
_TICK_SECONDS = 2
_TICKS_AN_HOUR = 3600 // _TICK_SECONDS
_TICKS_A_PURGE = 300 // _TICK_SECONDS
_COURIERS = 16


def start_clock() -> None:
    threading.Thread(target=_keep_time, name="clock", daemon=True).start()


def _keep_time() -> None:
    couriers = ThreadPoolExecutor(_COURIERS, "courier")
    rounds: dict[UUID | None, Future[None]] = {}

    def send_couriers() -> None:
        """One to a destination, so that a slow receiver holds up nobody else."""
        for destination in [destination for destination, round_ in rounds.items() if round_.done()]:
            del rounds[destination]
        for destination in waiting_destinations() - rounds.keys():
            rounds[destination] = couriers.submit(_safely, partial(deliver_to, destination))

    for tick in count(1):
        time.sleep(_TICK_SECONDS)
        _safely(start_due_watches, send_couriers, *([] if tick % _TICKS_AN_HOUR else [forget_old]))
        if not tick % _TICKS_A_PURGE:
            couriers.submit(_safely, purge)  # a long one must not hold up the rest


def _safely(*duties: Callable[[], object]) -> None:
    for duty in duties:
        try:
            duty()
        except DATABASE_DOWN:  # the sweeper reports that
            break
        except Exception:
            log.exception("A watch, a delivery or the purge failed")
    connection.close()
