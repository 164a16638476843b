from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.db.models import Max
from django.utils import timezone

from research.engine.leases import LEASE
from research.engine.worker import exit_now
from research.management.base import RedraftCommand
from research.management.conversing import see_through
from research.management.following import follow, print_outcome
from research.models import Pass, Query, Status
from research.models.queries import FINISHED
from research.runs import control

_UNFINISHED = (Status.PAUSED, Status.FAILED, Status.RUNNING, Status.QUEUED)


class Command(RedraftCommand):
    help = "Finishes an interrupted run, by default the latest. For a finished run, prints its report."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("id", nargs="?", type=UUID)
        parser.add_argument("--json", action="store_true", help="print the run as JSON")

    def handle(self, *args: Any, **given: Any) -> None:
        query = _find(given["id"])
        if query.current_pass.status in _UNFINISHED or query.current_pass.can_resume:
            if settings.EMBEDDED:
                Pass.objects.filter(pk=query.current_pass.pk).update(held_until=timezone.now() + LEASE)
            control.resume(query.pk)
            if query.current_pass.converses:
                see_through(self, query.current_pass.exchange, as_json=given["json"])
            query = follow(query.pk)
        exit_now(print_outcome(self, query, as_json=given["json"]))


def _find(query_id: UUID | None) -> Query:
    if query_id:
        query = Query.objects.filter(pk=query_id, deleted=None).first()
    else:
        latest_passes = Pass.objects.values("query").annotate(latest=Max("pk")).values("latest")
        passes = Pass.objects.filter(pk__in=latest_passes, query__deleted=None).exclude(status__in=FINISHED)
        unfinished = next((one for one in passes.order_by("-pk") if one.status in _UNFINISHED or one.can_resume), None)
        query = unfinished.query if unfinished else None
    if query is None:
        missing = f"No run has the id {query_id}." if query_id else "No run is interrupted."
        raise CommandError(f"{missing} Check that REDRAFT_DATA_DIR is the one that it was started with.")
    return query
