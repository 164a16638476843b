"""Reads the log."""

from datetime import date
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from research.models import LogEntry


def entries(
    person: str = "", action: str = "", report: UUID | None = None, since: date | None = None
) -> QuerySet[LogEntry]:
    """The newest first. `person` is an address, of whoever acted or was acted on; the account may be gone."""
    found = LogEntry.objects.all()
    if person := person.strip().lower():
        found = found.filter(Q(actor=person) | Q(details__person=person) | Q(details__heir=person))
    wanted = {"action": action, "report": report, "time__date__gte": since}
    return found.filter(**{name: value for name, value in wanted.items() if value})


def as_json(entry: LogEntry) -> dict[str, Any]:
    return {
        "time": timezone.localtime(entry.time).isoformat(timespec="seconds"),
        "action": entry.action,
        "actor": entry.actor or None,
        "via": entry.via,
        "address": entry.address or None,
        "report": entry.report and str(entry.report),
        "details": entry.details,
    }
