"""Moves a pass, and with it its query, from one status to another."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from research import events
from research.models import Pass, Query, Status
from research.models.queries import FINISHED, UNDER_WAY
from research.notifications.runs import announce_status
from research.reports.keeping import fall_back
from research.text.words import printable

log = logging.getLogger(__name__)


@contextmanager
def locked(query_id: UUID, *, routine: bool = False) -> Iterator[Query]:
    """A transaction in which nothing else changes this query. Its watchers are told afterwards.

    A `routine` change is a minor one to them, unless it brings a revision or another status.
    """
    with transaction.atomic():
        query = Query.lock(query_id)
        before = (query.latest_id, query.status)
        yield query
        events.changed(query_id, minor=routine and before == (query.latest_id, query.status))


def set_status(research_pass: Pass, status: str, error: str = "", resume_at: datetime | None = None) -> None:
    log.info("run=%s is %s%s", research_pass.query_id, status, error and f": {printable(error)}")
    is_news = (research_pass.status, research_pass.error) != (status, error)
    research_pass.seconds = research_pass.elapsed
    research_pass.running_since = timezone.now() if status == Status.RUNNING else None
    research_pass.status, research_pass.error, research_pass.resume_at = status, error, resume_at
    research_pass.notice = ""
    research_pass.save(update_fields=["seconds", "running_since", "status", "error", "resume_at", "notice"])

    query = research_pass.query
    query.status = status
    if status in FINISHED:
        query.report = query.latest
    elif status not in UNDER_WAY and query.report_id:
        query.status = query.passes.filter(status__in=FINISHED).latest("pk").status
        fall_back(query)
    query.save(update_fields=["status", "report"])
    if is_news:
        announce_status(research_pass)


def save_progress(research_pass: Pass) -> None:
    data = research_pass.progress.model_dump(mode="json", exclude_defaults=True)
    if data != research_pass.progress_data:
        research_pass.progress_data = data
        research_pass.save(update_fields=["progress_data"])


def allow_questions(research_pass: Pass, questions: int) -> None:
    research_pass.options = research_pass.options.model_copy(update={"questions": questions})
    research_pass.options_data = research_pass.options.model_dump(mode="json")
    research_pass.save(update_fields=["options_data"])


def set_notice(research_pass: Pass, notice: str) -> None:
    if research_pass.notice != notice:
        research_pass.notice = notice
        Pass.objects.filter(pk=research_pass.pk, status=research_pass.status).update(notice=notice)
        events.changed(research_pass.query_id, minor=True)
