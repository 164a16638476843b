"""Answers to requests that no view could serve: as a page, as JSON, or as the text that a page's script shows."""

import sys

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views import defaults

from research.connections import DATABASE_DOWN
from research.space import is_disk_full


def refuse(request: HttpRequest, status: int, title: str, detail: str) -> HttpResponse:
    """Without the database, which may be the trouble."""
    if request.path.removeprefix(settings.URL_PREFIX).startswith(("/api/", "/mcp", "/healthz")):
        headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
        return JsonResponse({"detail": f"{title}. {detail}"}, status=status, headers=headers)
    if "HX-Request" in request.headers:
        return HttpResponse(f"{title}. {detail}", status=status, content_type="text/plain; charset=utf-8")
    return HttpResponse(render_to_string("refusal.html", {"title": title, "detail": detail}), status=status)


def disk_is_full(request: HttpRequest) -> HttpResponse:
    cure = _("This could not be saved, and nothing saved earlier is lost. Try again once an admin has freed space.")
    return refuse(request, 507, _("The server's disk is full"), cure)


def too_large(request: HttpRequest) -> HttpResponse:
    cure = _("Send less at once. Put long material into a collection, under Documents.")
    return refuse(request, 413, _("The request is too large"), cure)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_disk_full(exception):  # as when a session cannot be saved
        return disk_is_full(request)
    if isinstance(exception, RequestDataTooBig | TooManyFilesSent):
        return too_large(request)
    if isinstance(exception, DisallowedHost):
        cure = _("To use it, an admin sets REDRAFT_URL to the address in your browser and starts Redraft again.")
        return refuse(request, 400, _("Redraft is not set up for this host name"), cure)
    return refuse(request, 400, _("The request could not be read"), _("Go back, reload the page and send it again."))


def server_error(request: HttpRequest) -> HttpResponse:
    if is_disk_full(error := sys.exception()):
        return disk_is_full(request)
    if isinstance(error, DATABASE_DOWN):
        cure = _("Your research is safe. Try again shortly; if this goes on, `redraft doctor` tells an admin why.")
        return refuse(request, 503, _("The database does not answer"), cure)
    return defaults.server_error(request)
