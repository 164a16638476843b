"""Finds the work that lost messages and dead workers left lying, and keeps this process's leases alive."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.db import Error, connection
from django.utils import timezone

from research import events
from research.connections import DATABASE_DOWN, mend_pool, own_connection
from research.engine import heartbeat, leases
from research.engine.admission import admit_queued, go_on
from research.engine.advancing import advance
from research.engine.broker import nudge
from research.engine.clocks import keep_time
from research.engine.frozen import end_frozen_transactions
from research.engine.status import locked
from research.engine.uploads import sweep_uploads
from research.engine.waiting import explain_waits
from research.method import current_version
from research.models import Installation, Job, Pass, Query, Status
from research.space import is_disk_full

log = logging.getLogger(__name__)
SWEEP_SECONDS = 1
_SWEEPS_OF_GRACE = 4  # after an outage of the database, live workers get to renew before their leases count as lapsed
_LONGEST_GAP = leases.LEASE.total_seconds() / 2  # between sweeps; a longer one, as in a suspend, earns the same grace


def sweep(*, reclaim: bool = True) -> None:
    leases.renew()
    keep_time()
    if leases.holdings.only_pass is None:
        heartbeat.beat()
        _resume_after_outages()
        _show_held_runs()
    _take_over_from_other_versions()
    if reclaim:
        leases.reclaim_lapsed()
    nudge(_startable())
    with suppress(Query.DoesNotExist):
        admit_queued()
    sweep_uploads()
    explain_waits()


def _resume_after_outages() -> None:
    due = Pass.objects.filter(status=Status.PAUSED, resume_at__lte=timezone.now())
    for query_id in due.values_list("query", flat=True):
        with suppress(Query.DoesNotExist), locked(query_id) as query:
            if query.current_pass.resume_at:  # unless a person has paused or resumed it meanwhile
                go_on(query.current_pass)


def _take_over_from_other_versions() -> None:
    """No worker takes their jobs, so nothing else would make them advance."""
    left = Pass.objects.filter(status=Status.RUNNING).exclude(method=current_version())
    if leases.holdings.only_pass:
        left = left.filter(pk=leases.holdings.only_pass)
    for query_id in left.values_list("query", flat=True):
        with suppress(Query.DoesNotExist), locked(query_id) as query:
            advance(query.current_pass)


def _show_held_runs() -> None:
    """A `redraft ask` beside an embedded server cannot push, so its watchers are told to look."""
    if settings.EMBEDDED:
        held = Pass.objects.filter(query__updated__gt=timezone.now() - leases.LEASE, held_until__isnull=False)
        for query_id in held.values_list("query", flat=True):
            events.look_again(query_id)


def _startable() -> int:
    ready = [role != Job.Role.TOOL for role in leases.claimable().values_list("role", flat=True)]
    if not ready:
        return 0
    running = Job.objects.filter(state=Job.State.RUNNING).exclude(role=Job.Role.TOOL).count()
    free_slots = max(0, leases.model_slots(Installation.current()) - running)
    startable = ready.count(False) + min(free_slots, ready.count(True))
    return min(startable, settings.REDRAFT_THREADS - len(leases.holdings.jobs))


def keep_sweeping(worker_lives: Callable[[], bool]) -> None:
    grace = 0 if settings.EMBEDDED else _SWEEPS_OF_GRACE
    _every_second(lambda steady: sweep(reclaim=steady >= grace), worker_lives)


def keep_lookout() -> None:
    """For a web process with no worker of its own: when every worker is dead, none can say so."""
    _every_second(lambda steady: explain_waits(), lambda: True)


def keep_unblocking() -> None:
    """On a thread that takes no lock, as the sweeper may itself be waiting behind a frozen process."""
    if connection.vendor != "postgresql":
        return
    with own_connection():
        while not leases.holdings.stopping:
            try:
                end_frozen_transactions()
            except Error:  # the sweeper reports an outage
                connection.close()
            time.sleep(SWEEP_SECONDS)


def _every_second(duty: Callable[[int], None], goes_on: Callable[[], bool]) -> None:
    """`duty` is told how many times in a row the database has answered."""
    steady, is_down, began = 0, False, time.time()
    with own_connection():
        while goes_on() and not leases.holdings.stopping:
            previous, began = began, time.time()
            steady = steady if abs(began - previous) < _LONGEST_GAP else 0
            try:
                if not steady:
                    mend_pool()
                duty(steady)
                if is_down:
                    mend_pool()
                    log.warning("The database answers again.")
                steady, is_down = steady + 1, False
            except DATABASE_DOWN as error:
                if not is_down:
                    fault = "has no room on its disk" if is_disk_full(error) else "does not answer"
                    log.warning("The database %s: %s", fault, str(error).partition("\n")[0])
                steady, is_down = 0, True
                connection.close()
            except Exception:
                log.exception("The sweep failed")
            time.sleep(SWEEP_SECONDS)
