"""Comment, reply, resolve, and send a comment off as an instruction."""

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from research.access import Access, Role
from research.runs.steering.instructions import instruct
from research.teams import comments
from research.web.guards import done, person, report_view


@report_view()
def panel(request: HttpRequest, access: Access, number: int) -> HttpResponse:
    """For the page of one revision, which has no socket."""
    revision = get_object_or_404(access.query.revisions, number=number)
    context = {"access": access, "query": access.query, "revision": revision, "pinned": True}
    return render(request, "comments/panel.html", context)


@report_view(methods=("POST",))
def add(request: HttpRequest, access: Access, number: int, sentence_id: str) -> HttpResponse:
    revision = get_object_or_404(access.query.revisions, number=number)
    comments.add_comment(revision, sentence_id, person(request), request.POST.get("text", ""))
    return done()


@report_view(methods=("POST",))
def reply(request: HttpRequest, access: Access, comment_id: int) -> HttpResponse:
    comment = get_object_or_404(access.query.comments, pk=comment_id)
    comments.reply(comment, person(request), request.POST.get("text", ""))
    return done()


@report_view(Role.EDITOR, ("POST",))
def resolve(request: HttpRequest, access: Access, comment_id: int) -> HttpResponse:
    comments.resolve(get_object_or_404(access.query.comments, pk=comment_id), person(request))
    return done()


@report_view(Role.EDITOR, ("POST",))
def reopen(request: HttpRequest, access: Access, comment_id: int) -> HttpResponse:
    comments.reopen(get_object_or_404(access.query.comments, pk=comment_id))
    return done()


@report_view(Role.EDITOR, ("POST",))
def send(request: HttpRequest, access: Access, comment_id: int) -> HttpResponse:
    comment = get_object_or_404(access.query.comments, pk=comment_id)
    with transaction.atomic():
        instruct(access.query.pk, comments.mark_as_sent(comment), person(request))
    return done()
