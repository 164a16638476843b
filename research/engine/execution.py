"""Performs one claimed job, outside any transaction."""

import logging
import time
from datetime import timedelta
from functools import partial
from typing import Any

from django.conf import settings
from django.utils import timezone

from research import events
from research.connections import outwait, release_connection
from research.engine import caps, leases, limits
from research.engine.calling import ConfiguredModel
from research.engine.endpoints import configured_endpoints
from research.engine.settling import Attempt, KeepsCrashing, settle
from research.engine.status import set_notice
from research.engine.tool_tasks import TOOL_TASKS
from research.engine.waiting import end_wait
from research.llm.endpoint import Usage
from research.llm.errors import Interrupted
from research.method.judging import judge
from research.method.perform import perform
from research.method.ports import Brief
from research.method.step import step_named
from research.models import Job, Pass, Query, Verdict
from research.sources.web.routing import choices

log = logging.getLogger(__name__)
MOST_LAPSES = 10
_INSTRUCTIONS_SHOWN = 12


def work_once() -> bool:
    """Says whether there was a job to do."""
    job = leases.claim()
    if job is None:
        return False
    try:
        started = time.monotonic()
        attempt = Attempt(job)
        try:
            attempt.result = _perform(job, attempt)
        except Exception as error:
            attempt.error = error
        attempt.seconds = time.monotonic() - started
        settle(attempt)
        log.info("run=%s job=%s took %.2fs", job.research_pass.query_id, job.key, attempt.seconds)
    finally:
        leases.holdings.jobs.pop(job.lease, None)
    return True


def _perform(job: Job, attempt: Attempt) -> Any:
    query = job.research_pass.query
    end_wait(job.research_pass)
    if job.lapses >= MOST_LAPSES:
        raise KeepsCrashing
    if not job.uses_model and caps.time_is_short(job.research_pass, share_left=0):
        raise caps.OverCap  # a model call meets this when it reserves
    if job.task in TOOL_TASKS:
        return TOOL_TASKS[job.task](job.research_pass, job.inputs)
    attempt.model = _model_for(job)
    brief, step = _brief(job.research_pass), step_named(job.task)
    if step.verdict:
        return judge(attempt.model, brief, step, job.inputs, StoredVerdicts(query))
    shown = step.is_shown and not job.stage and not job.variant
    return perform(attempt.model, brief, step, job.inputs, partial(events.stream, query.pk, job.key) if shown else None)


def _model_for(job: Job) -> ConfiguredModel:
    """No database connection is held while a call is in flight, or waits for the built-in model."""

    def reserve(most: Usage, room: int) -> int:
        if reason := limits.why_barred(limits.allowances_of(job.research_pass.payer, job.installation)):
            raise limits.OverLimit(reason)
        room = caps.reserve(job, most, room)
        release_connection()
        return room

    def has_served_others(seconds: float) -> bool:
        since = timezone.now() - timedelta(seconds=seconds)
        has_served = Job.objects.filter(state=Job.State.DONE, finished__gt=since, output_tokens__gt=0).exists()
        release_connection()
        return has_served

    def say(message: str) -> None:
        _look_up(job)
        set_notice(job.research_pass, message)
        release_connection()

    return ConfiguredModel(
        configured_endpoints(job.installation),
        reserve=reserve,
        look_up=partial(_look_up, job),
        say=say,
        has_served_others=has_served_others,
    )


def _brief(research_pass: Pass) -> Brief:
    options = research_pass.options
    instructions = research_pass.instructions
    if research_pass.kind == Pass.Kind.ASK:  # what a question says of the asker's own case counts as given
        instructions.append(research_pass.exchange.text)
    return Brief(
        question=research_pass.query.question,
        today=f"{timezone.localdate():%d %B %Y}",
        language=options.language,
        audience=options.audience,
        short=options.short,
        instructions=(*options.house.instructions, *instructions[-_INSTRUCTIONS_SHOWN:]),
        indexes=choices(settings.REDRAFT_SEARCH, research_pass.query.scope) if research_pass.query.use_web else (),
    )


def _look_up(job: Job) -> None:
    """Stops a call, within about a second, once its run is paused, cancelled or out of time."""
    if leases.holdings.stopping or not leases.holdings.is_wanted(job):
        raise Interrupted
    if caps.time_is_short(job.research_pass, share_left=0):
        raise caps.OverCap


class StoredVerdicts:
    def __init__(self, query: Query) -> None:
        self.query = query

    def recall(self, keys: list[str]) -> dict[str, dict[str, Any]]:
        return dict(self.query.verdicts.filter(key__in=keys).values_list("key", "ruling"))

    def keep(self, verdicts: dict[str, dict[str, Any]]) -> None:
        rows = [Verdict(query=self.query, key=key, ruling=verdict) for key, verdict in sorted(verdicts.items())]
        on_conflict: dict[str, Any] = {"unique_fields": ["query", "key"], "update_fields": ["ruling"]}
        outwait(lambda: Verdict.objects.bulk_create(rows, update_conflicts=True, **on_conflict))
