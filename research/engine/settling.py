"""Saves how a job ended, and what follows for its run, in one short transaction."""

import logging
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import connection
from django.utils import timezone

from research.connections import DATABASE_DOWN, outwait
from research.engine import leases, limits
from research.engine.advancing import advance
from research.engine.broker import nudge
from research.engine.calling import ConfiguredModel
from research.engine.caps import CapIsHeld, OverCap, tariff_of
from research.engine.status import locked, set_notice, set_status
from research.llm.builtin.launcher import RunsElsewhere
from research.llm.errors import Interrupted, ModelRefused, ModelUnavailable
from research.method.ports import BadReply
from research.models import Job, Pass, Query, Status
from research.sources.web.search import SearchFailed
from research.space import is_disk_full
from research.text.messages import Message, joined
from research.text.words import printable
from research.tools.readiness import NotYet

log = logging.getLogger(__name__)
MOST_FAULTS = 3
MOST_OUTAGES = 8  # about a minute and a half of backing off
_OUTAGES_AT_THE_START = 4  # an endpoint that has never answered is more likely mistyped than down
_LONGEST_WAIT = 120
_OUTAGE_PAUSE = 60
_FULL_DISK_PAUSE = 10
_DISK_FULL = Message("no_room", "The server's disk is full. The run goes on once an admin frees some space.")
_RETRYING = Message("retrying", "Trying again shortly.")
_PAUSED = Message("paused_by_outage", "The run is paused and loses nothing.")


class KeepsCrashing(Exception):
    def __str__(self) -> str:
        return Message(
            "step_kills_workers",
            "Every worker that took up one step died while doing it. Check the machine's memory and the log.",
        )


@dataclass
class Attempt:
    job: Job
    model: ConfiguredModel | None = None
    result: Any = None
    error: Exception | None = None
    seconds: float = 0


def settle(attempt: Attempt) -> None:
    """Outwaits a restart of the database, since the result in hand has been paid for."""
    try:
        outwait(partial(_settle_once, attempt))
    except DATABASE_DOWN:
        raise
    except Exception as error:  # a result that cannot be stored is a fault of its job, not the death of a worker
        outwait(partial(_settle_once, replace(attempt, result=None, error=error)))


def _settle_once(attempt: Attempt) -> None:
    # SQLite has one writer, and those who find it taken sleep for up to 100 ms. A lock wakes the next at once.
    in_turn = leases.holdings.writing if connection.vendor == "sqlite" else nullcontext()
    with suppress(Query.DoesNotExist), in_turn, locked(attempt.job.research_pass.query_id, routine=True) as query:
        _settle(query, attempt)


def _settle(query: Query, attempt: Attempt) -> None:
    held = leases.still_held(attempt.job).select_related("research_pass").select_for_update(of=["self"])
    job = held.defer("inputs").first()
    if job is None:
        return
    research_pass = job.research_pass
    research_pass.query = query
    _count_usage(research_pass, job, attempt)
    job.state, job.lease, job.reserved = Job.State.READY, None, 0
    if attempt.error is None:
        job.state, job.result, job.inputs, job.error = Job.State.DONE, attempt.result, {}, ""
        set_notice(research_pass, "")
    else:
        _handle(research_pass, job, attempt.error)
        log.info("run=%s job=%s met %s: %s", query.pk, job.key, type(attempt.error).__name__, printable(job.error))
    job.finished = None if job.state == Job.State.READY else timezone.now()
    job.save()
    if job.uses_model and leases.claimable().exists():
        nudge()  # another job may have been waiting for its model slot
    if job.finished:
        advance(research_pass, job)


def _count_usage(research_pass: Pass, job: Job, attempt: Attempt) -> None:
    job.seconds = attempt.seconds
    research_pass.searches += job.task == "search" and attempt.error is None
    if attempt.model:
        usage = attempt.model.usage
        job.model = attempt.model.name[:200]
        job.input_tokens += usage.input_tokens
        job.output_tokens += usage.output_tokens
        research_pass.calls += usage.calls
        research_pass.input_tokens += usage.input_tokens
        research_pass.output_tokens += usage.output_tokens
        research_pass.cost += (cost := tariff_of(attempt.job).cost(usage))
        limits.charge(research_pass, usage.input_tokens + usage.output_tokens, cost)
    research_pass.save(update_fields=["searches", "calls", "input_tokens", "output_tokens", "cost"])


def _handle(research_pass: Pass, job: Job, error: Exception) -> None:
    """Leaves the job ready to be tried again, unless it fails it."""
    if is_disk_full(error):
        _delay(job, _FULL_DISK_PAUSE)
        set_notice(research_pass, _DISK_FULL)
        return
    if isinstance(error, (Interrupted, RunsElsewhere, *DATABASE_DOWN)):
        return
    if isinstance(error, NotYet | CapIsHeld):
        _delay(job, 1)
        set_notice(research_pass, str(error) or research_pass.notice)
        return
    if isinstance(error, limits.OverLimit):
        if research_pass.status == Status.RUNNING:
            set_status(research_pass, Status.PAUSED, str(error), limits.next_month())
        return
    job.error = str(error)
    if isinstance(error, ModelRefused):
        if research_pass.status == Status.RUNNING:
            set_status(research_pass, Status.FAILED, job.error)
    elif isinstance(error, ModelUnavailable):
        _wait_out(research_pass, job, error)
    elif isinstance(error, SearchFailed) and error.retry_after:
        _wait_for_provider(research_pass, job, error.retry_after)
    elif isinstance(error, OverCap):
        job.state = Job.State.FAILED
        research_pass.wishes.create(kind="cap")
    else:
        _count_fault(research_pass, job, error)


def _wait_out(research_pass: Pass, job: Job, error: ModelUnavailable) -> None:
    job.outages += 1
    most = MOST_OUTAGES if research_pass.calls or error.retry_after else _OUTAGES_AT_THE_START
    if job.outages < most and error.retry_after <= _LONGEST_WAIT:
        _delay(job, max(error.retry_after, min(30, 2 ** (job.outages - 1))))
        set_notice(research_pass, joined(job.error, _RETRYING))
    elif research_pass.status == Status.RUNNING:
        again = timezone.now() + timedelta(seconds=min(86_400, max(_OUTAGE_PAUSE, error.retry_after)))
        set_status(research_pass, Status.PAUSED, joined(job.error, _PAUSED), again)


def _wait_for_provider(research_pass: Pass, job: Job, rest: float) -> None:
    job.outages += 1
    if job.outages < MOST_OUTAGES and rest <= _LONGEST_WAIT:
        _delay(job, rest)
        set_notice(research_pass, joined(job.error, _RETRYING))
    else:
        job.state = Job.State.FAILED


def _count_fault(research_pass: Pass, job: Job, error: Exception) -> None:
    if not isinstance(error, BadReply | SearchFailed | KeepsCrashing):
        log.error("run=%s job=%s failed", research_pass.query_id, job.key, exc_info=error)
        job.error = Message(
            "step_error",
            "A step met an unexpected error (%(kind)s); the server's log has the details.",
            kind=type(error).__name__,
        )
    job.faults += 1
    is_lasting = isinstance(error, KeepsCrashing) or (isinstance(error, SearchFailed) and not error.passing)
    if is_lasting or job.faults >= MOST_FAULTS:
        job.state = Job.State.FAILED
    elif isinstance(error, SearchFailed):
        _delay(job, 3**job.faults)
        set_notice(research_pass, joined(job.error, _RETRYING))


def _delay(job: Job, seconds: float) -> None:
    job.run_after = timezone.now() + timedelta(seconds=seconds)
