"""The dialog in which a report's owner shares it."""

from uuid import UUID

from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from research.access import Access, Role
from research.teams import sharing
from research.teams.addresses import full_url
from research.teams.links import create_link
from research.web.guards import person, report_view
from research.web.sharing.forms import LinkForm, ShareForm


@report_view(Role.OWNER)
def show(request: HttpRequest, access: Access) -> HttpResponse:
    return _dialog(request, access)


@report_view(Role.OWNER, ("POST",))
def share(request: HttpRequest, access: Access) -> HttpResponse:
    form = ShareForm(person(request), request.POST)
    if not form.is_valid():
        return _dialog(request, access, share_form=form)
    kind, _, reader = form.cleaned_data["reader"].partition(":")
    if kind == "team":
        sharing.share_with_team(access.query, person(request), int(reader), form.cleaned_data["role"])
    else:
        sharing.share_with_member(access.query, person(request), reader, form.cleaned_data["role"])
    return _dialog(request, access)


@report_view(Role.OWNER, ("POST",))
def make_link(request: HttpRequest, access: Access) -> HttpResponse:
    form = LinkForm(access.query, request.POST)
    if not form.is_valid():
        return _dialog(request, access, link_form=form)
    create_link(access.query, **form.choices)
    return _dialog(request, access)


@report_view(Role.OWNER, ("POST",))
def revoke(request: HttpRequest, access: Access, share_id: UUID) -> HttpResponse:
    sharing.revoke(access.query, share_id)
    return _dialog(request, access)


def _dialog(request: HttpRequest, access: Access, **forms: Form) -> HttpResponse:
    query = access.query
    links = query.links.select_related("revision").defer("revision__content")
    context = {
        "query": query,
        "shares": query.shares.select_related("team", "user"),
        "links": [(link, full_url(link.get_absolute_url(), request)) for link in links],
        "share_form": ShareForm(person(request)),
        "link_form": LinkForm(query, pinned=request.GET.get("revision")),
    }
    return render(request, "sharing/dialog.html", context | forms)
