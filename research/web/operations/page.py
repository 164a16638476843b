"""The admin's page of usage, the queue and failures. It names only the questions that the admin may read anyway."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from research.access import visible_queries
from research.engine.health import broker_answers
from research.models import Pass, User
from research.operations.usage import Queue, Usage
from research.web.guards import admin_view, person

PERIODS = {"7": 7, "30": 30, "90": 90}
_CHART_HEIGHT = 60


@admin_view("GET", "HEAD")
def overview(request: HttpRequest) -> HttpResponse:
    admin, days = person(request), PERIODS.get(request.GET.get("days", ""), 30)
    queue, usage = Queue(), Usage(days)
    context = {"tab": "operations", "days": days, "periods": PERIODS.values(), "usage": usage, "bars": _bars(usage)}
    return render(request, "operations/page.html", context | _present(admin, queue, usage.failed_runs))


@admin_view("GET", "HEAD")
def queue_part(request: HttpRequest) -> HttpResponse:
    return render(request, "operations/queue.html", _present(person(request), Queue(), []))


def _present(admin: User, queue: Queue, also_listed: list[Pass]) -> dict[str, Any]:
    listed = [research_pass.query_id for research_pass in (*queue.runs, *also_listed)]
    readable = set(visible_queries(admin).filter(pk__in=listed).values_list("pk", flat=True))
    return {"queue": queue, "readable": readable, "broker_answers": broker_answers()}


def _bars(usage: Usage) -> list[dict[str, Any]]:
    most = max(1, *(day["tokens"] for day in usage.by_day))
    heights = [max(1, round(_CHART_HEIGHT * day["tokens"] / most)) for day in usage.by_day]
    return [day | {"top": _CHART_HEIGHT - height} for day, height in zip(usage.by_day, heights, strict=True)]
