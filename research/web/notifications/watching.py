"""The dialog in which a report's owner sets its watch, and a reader chooses whether to hear from it."""

from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from research.access import Access, Role
from research.automation import watches
from research.web.guards import person, report_view
from research.web.notifications.forms import WatchForm


@report_view()
def dialog(request: HttpRequest, access: Access) -> HttpResponse:
    return _dialog(request, access)


@report_view(Role.OWNER, ("POST",))
def save(request: HttpRequest, access: Access) -> HttpResponse:
    form = WatchForm(request.POST)
    if not form.is_valid():
        return _dialog(request, access, form)
    watches.set_watch(access.query.pk, person(request), **form.cleaned_data)
    return _dialog(request, access)


@report_view(Role.OWNER, ("POST",))
def end(request: HttpRequest, access: Access) -> HttpResponse:
    watches.end_watch(access.query.pk)
    return _dialog(request, access)


@report_view(methods=("POST",))
def mute(request: HttpRequest, access: Access) -> HttpResponse:
    if watch := watches.watch_on(access.query):
        watches.set_muted(watch, person(request), "told" not in request.POST)
    return _dialog(request, access)


def _dialog(request: HttpRequest, access: Access, form: WatchForm | None = None) -> HttpResponse:
    watch = watches.watch_on(access.query)
    context = {
        "access": access,
        "query": access.query,
        "watch": watch,
        "is_muted": watch and watch.muted.contains(person(request)),
        "form": form or WatchForm(initial=model_to_dict(watch, list(WatchForm.base_fields)) if watch else {}),
    }
    return render(request, "notifications/watch.html", context)
