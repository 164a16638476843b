"""Limits: the defaults, those of one person or team, and what a person sees of their own."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_safe

from research.administration.limiting import set_limits, written
from research.engine import limits
from research.models import Installation, Team, User
from research.refusal import Refused
from research.web.administration.pages import paged, show
from research.web.guards import admin_view, person

_LABELS = {
    "dollars": gettext_lazy("Dollars a month"),
    "tokens": gettext_lazy("Tokens a month"),
    "runs": gettext_lazy("Runs at once"),
}


@login_required
@require_safe
def own(request: HttpRequest) -> HttpResponse:
    context = {
        "rows": limits.allowances_of(person(request)),
        "who": limits.who_can_raise(),
        "renewal": limits.next_month(),
    }
    return render(request, "administration/own_limits.html", context)


@admin_view("GET", "HEAD", "POST")
def defaults(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _save(request, "team" if request.POST.get("each") == "team" else "person")
    page = paged(request, Team.objects.all())
    rows = limits.allowances(list(User.objects.exclude(limits={}).order_by("email")), list(page))
    return show(
        request, "limits", "limits", page=page, rows=rows, for_person=fields_of("person"), for_team=fields_of("team")
    )


@admin_view("GET", "HEAD", "POST")
def of_person(request: HttpRequest, account_id: int) -> HttpResponse:
    return _of_one(request, get_object_or_404(User, pk=account_id))


@admin_view("GET", "HEAD", "POST")
def of_team(request: HttpRequest, limited_id: int) -> HttpResponse:
    return _of_one(request, get_object_or_404(Team, pk=limited_id))


def fields_of(holder: User | Team | str) -> list[dict[str, Any]]:
    """An empty field shows what applies in its place."""
    if isinstance(holder, str):
        given, usual = (limits.default_limits(holder, one) for one in (Installation.current(), Installation()))
    else:
        scope = "team" if isinstance(holder, Team) else "person"
        given, usual = holder.limits, limits.default_limits(scope, Installation.current())
    return [
        {
            "name": kind,
            "label": label,
            "value": written(given[kind]) if kind in given else "",
            "usual": written(usual[kind]),
        }
        for kind, label in _LABELS.items()
    ]


def _of_one(request: HttpRequest, holder: User | Team) -> HttpResponse:
    if request.method == "POST":
        return _save(request, holder)
    return _form(request, holder, fields_of(holder))


def _save(request: HttpRequest, holder: User | Team | str) -> HttpResponse:
    typed = {kind: request.POST[kind] for kind in limits.KINDS if kind in request.POST}
    try:
        set_limits(holder, typed)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return _form(request, holder, [one | {"value": typed.get(one["name"], "")} for one in fields_of(holder)], 400)
    messages.success(request, _("Saved."))
    return redirect("admin_account", holder.pk) if isinstance(holder, User) else redirect("admin_limits")


def _form(
    request: HttpRequest, holder: User | Team | str, fields: list[dict[str, Any]], status: int = 200
) -> HttpResponse:
    each = holder if isinstance(holder, str) else ""
    members = User.objects.filter(memberships__team=holder).order_by("email") if isinstance(holder, Team) else []
    rows = limits.allowances(list(members), [holder]) if isinstance(holder, Team) else []
    return show(request, "one_limit", "limits", status, holder=holder, each=each, fields=fields, rows=rows)
