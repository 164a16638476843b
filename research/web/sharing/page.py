"""The pages behind a link, which need no account."""

from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from research.access import open_link
from research.web.guards import View
from research.web.live.evidence import evidence_for
from research.web.live.page import answer_poll
from research.web.sharing.showing import Showing
from research.web.viewer.window import window_on

_KEEP_THE_ADDRESS_SECRET = {"Referrer-Policy": "no-referrer", "X-Robots-Tag": "noindex, nofollow"}


def link_view(view: View) -> View:
    """Hands the view a `Showing` in place of the URL's `token` and revision `number`."""

    @wraps(view)
    def guarded(request: HttpRequest, token: str, number: int | None = None, **arguments: Any) -> HttpResponseBase:
        try:
            response = view(request, Showing(open_link(token), number), **arguments)
        except Http404:
            response = render(request, "sharing/closed.html", {"user": None}, status=404)
        for name, value in _KEEP_THE_ADDRESS_SECRET.items():
            response[name] = value
        return response

    return require_safe(never_cache(guarded))


@link_view
def report(request: HttpRequest, showing: Showing) -> HttpResponse:
    return render(request, "sharing/page.html", showing.context)


@link_view
def poll(request: HttpRequest, showing: Showing) -> HttpResponse:
    return answer_poll(request, showing.query, lambda: showing.parts)


@link_view
def sentence(request: HttpRequest, showing: Showing, sentence_id: str) -> HttpResponse:
    claim = showing.sheet.draft.claim(sentence_id)
    if claim is None or showing.revision is None:
        raise Http404
    evidence = evidence_for(showing.sheet.citations, showing.revision, claim)
    return render(request, "sharing/evidence.html", showing.context | evidence)


@link_view
def file(request: HttpRequest, showing: Showing, source_id: int) -> HttpResponse:
    source = showing.file(source_id)
    context = {"source": source, "window": window_on(source, request.GET)}
    return render(request, "sharing/file.html", showing.context | context)
