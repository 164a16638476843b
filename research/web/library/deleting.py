"""Delete, undo, and the list of what can still be brought back."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from research.access import Access, Role
from research.library import deleting
from research.refusal import Refused
from research.web.guards import done, person, refused, report_view

_PAGE_SIZE = 50


@report_view(Role.OWNER, ("POST",))
def delete(request: HttpRequest, access: Access) -> HttpResponse:
    deleting.delete(access.query.pk)
    if "reload" in request.GET:
        return HttpResponse(status=204, headers={"HX-Redirect": reverse("home") + "#library"})
    return done()


@login_required
@require_GET
def deleted(request: HttpRequest) -> HttpResponse:
    queries = deleting.restorable(person(request)).order_by("-deleted")
    page = Paginator(queries, _PAGE_SIZE).get_page(request.GET.get("page"))
    entries = [(query, query.deleted + deleting.UNDO_PERIOD) for query in page if query.deleted]
    context = {"tab": "library", "page": page, "entries": entries, "days": deleting.UNDO_PERIOD.days}
    return render(request, "library/deleted.html", context)


@login_required
@require_POST
def restore(request: HttpRequest, query_id: UUID) -> HttpResponse:
    query = get_object_or_404(deleting.restorable(person(request)), pk=query_id)
    try:
        deleting.restore(query.pk)
    except Refused as refusal:
        return refused(str(refusal))
    return done() if "HX-Request" in request.headers else redirect(query)


@login_required
@require_POST
def erase(request: HttpRequest, query_id: UUID) -> HttpResponse:
    deleting.erase(get_object_or_404(deleting.restorable(person(request)), pk=query_id).pk)
    messages.success(request, _("The report is gone for good."))
    return HttpResponse(status=204, headers={"HX-Refresh": "true"})
