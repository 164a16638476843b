"""The export dialog, and the download."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header

from research.access import Access
from research.models import DraftRevision, Query
from research.reports.exporting import export, template_of, templates_of
from research.web.guards import report_view, whole_number


@report_view()
def choose(request: HttpRequest, access: Access) -> HttpResponse:
    query = access.query
    chosen = _named_revision(request, query) or query.report or query.latest
    revisions = query.revisions.defer("content", "changed", "losses").select_related("approval").order_by("-number")
    return render(
        request,
        "library/export.html",
        {"query": query, "revisions": revisions, "chosen": chosen, "templates": templates_of(request.user)},
    )


@report_view()
def download(request: HttpRequest, access: Access) -> HttpResponse:
    revision = _named_revision(request, access.query)
    evidence = request.GET.get("evidence", "").lower() in ("on", "1", "true", "yes")
    format = request.GET.get("format", "md").lower()
    team = request.GET.get("template") if format == "docx" else None
    template = template_of(request.user, (whole_number(team) or 0) if team else None)
    content, content_type, name = export(access.query, revision, format, evidence, request.user, template)
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})


def _named_revision(request: HttpRequest, query: Query) -> DraftRevision | None:
    named = request.GET.get("revision")
    return get_object_or_404(query.revisions, number=whole_number(named)) if named else None
