"""Rename and star."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from research.access import Access, Role
from research.library import labelling
from research.web.guards import done, person, report_view


@report_view(Role.EDITOR, ("GET", "POST"))
def rename(request: HttpRequest, access: Access) -> HttpResponse:
    if request.method == "GET":
        return render(request, "library/rename.html", {"query": access.query, "longest": labelling.LONGEST_TITLE})
    labelling.rename(access.query.pk, request.POST.get("title", ""))
    return _shown(request)


@report_view(methods=("POST",))
def star(request: HttpRequest, access: Access) -> HttpResponse:
    labelling.set_star(access.query.pk, person(request), request.POST.get("starred") != "no")
    return _shown(request)


def _shown(request: HttpRequest) -> HttpResponse:
    """The library catches up by itself, but a report's top bar is not live."""
    response = done()
    if "reload" in request.GET:
        response["HX-Refresh"] = "true"
    return response
