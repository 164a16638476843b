"""Everyone's unfinished runs."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from research.administration import runs
from research.web.administration.pages import paged, readable, saying, show
from research.web.guards import admin_view


@admin_view("GET", "HEAD")
def listing(request: HttpRequest) -> HttpResponse:
    page = paged(request, runs.unfinished_runs())
    return show(request, "runs", "runs", page=page, readable=readable(request, (run.query_id for run in page)))


@admin_view("POST")
def stop(request: HttpRequest, run_id: UUID) -> HttpResponse:
    with saying(request, _("The run is stopped.")):
        runs.stop(run_id)
    return redirect("admin_runs")
