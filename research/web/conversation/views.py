"""Asking about the report, and having it revised."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from research.access import Access, Role
from research.models import Exchange
from research.reports.conversation import Conversation
from research.runs.steering import conversation
from research.web.guards import done, person, report_view
from research.web.live.evidence import excerpts
from research.web.live.prose import STATE_NAMES
from research.web.steering.exchange import go_to, to_live_page


@report_view(Role.EDITOR, ("POST",))
def ask(request: HttpRequest, access: Access) -> HttpResponse:
    return _begun(conversation.ask(access.query.pk, request.POST.get("instruction", ""), person(request)))


@report_view(Role.EDITOR, ("POST",))
def revise(request: HttpRequest, access: Access) -> HttpResponse:
    instruction, selected = request.POST.get("instruction", ""), request.POST.get("selected", "").split()
    return _begun(conversation.revise(access.query.pk, instruction, person(request), selected))


@report_view(Role.EDITOR, ("POST",))
def work_in(request: HttpRequest, access: Access, entry: int) -> HttpResponse:
    return _begun(conversation.work_in(access.query.pk, entry, person(request)))


@report_view(Role.EDITOR, ("POST",))
def keep(request: HttpRequest, access: Access, entry: int) -> HttpResponse:
    conversation.keep(access.query.pk, entry)
    return to_live_page(request, access.query)


@report_view(Role.EDITOR, ("POST",))
def undo(request: HttpRequest, access: Access, entry: int) -> HttpResponse:
    conversation.undo(access.query.pk, entry, person(request))
    messages.success(request, _("The revision is undone, and the report is as it was before."))
    return go_to(request, access.query.get_absolute_url())


@report_view()
def sentence(request: HttpRequest, access: Access, entry: int, said_id: str) -> HttpResponse:
    said = Conversation(access.query, access.closed)
    answer = said.answers.get(entry)
    if not (answer and (claim := answer.claim(said_id))):
        raise Http404
    context = {
        "query": access.query,
        "claim": claim,
        "state_name": STATE_NAMES[claim.state],
        "excerpts": excerpts(said.citations, claim.cites, request.user),
        "rivals": excerpts(said.citations, claim.rivals, request.user),
        "reasons": [other for other in answer.claims if other.id in claim.premises],
    }
    return render(request, "conversation/evidence.html", context)


def _begun(exchange: Exchange) -> HttpResponse:
    """The page follows the entry that it began, to open its result."""
    response = done()
    response["X-Entry"] = exchange.number
    return response
