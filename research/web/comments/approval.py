"""Approve a revision, or withdraw that."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from research.access import Access, Role
from research.models import DraftRevision
from research.teams import approval
from research.web.guards import person, report_view


@report_view(Role.EDITOR, ("POST",))
def approve(request: HttpRequest, access: Access, number: int) -> HttpResponse:
    revision = get_object_or_404(access.query.revisions, number=number)
    approval.approve(revision, person(request))
    return _marks(request, access, revision)


@report_view(Role.EDITOR, ("POST",))
def withdraw(request: HttpRequest, access: Access, number: int) -> HttpResponse:
    revision = get_object_or_404(access.query.revisions, number=number)
    approval.withdraw_approval(revision, person(request))
    return _marks(request, access, revision)


def _marks(request: HttpRequest, access: Access, revision: DraftRevision) -> HttpResponse:
    context = {"access": access, "query": access.query, "revision": revision}
    return render(request, "library/revision_marks.html", context)
