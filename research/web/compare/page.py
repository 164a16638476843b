"""Two revisions side by side."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from research.access import Access
from research.models import DraftRevision, Query
from research.web.compare.pair import Pair
from research.web.compare.scrubber import Scrubber
from research.web.guards import report_view

Kind = DraftRevision.Kind


@report_view()
def latest(request: HttpRequest, access: Access) -> HttpResponse:
    """Opens on the last thing that happened: a whole run, follow-up or refresh, or else one revision."""
    query = access.query
    if query.latest is None:
        return render(request, "compare/empty.html", {"access": access, "query": query, "tab": "compare"})
    return redirect("compare", query.pk, _before_last_change(query), query.latest.number)


def _before_last_change(query: Query) -> int:
    """Locks, checks and questions since then changed no word, so they are looked past."""
    reworded = query.revisions.exclude(kind__in=(Kind.LOCK, Kind.CHECK)).only("query", "number", "kind", "author")
    last, run = reworded.latest("number"), query.current_pass
    if run.base_revision and run.base_revision < last.number and not (last.author_id or run.converses):
        return run.base_revision
    # A report mostly has the words of the revision before it.
    return 1 if last.kind == Kind.REPORT else max(1, last.number - 1)


@report_view()
def pair(request: HttpRequest, access: Access, old: int, new: int) -> HttpResponse:
    """An open page asks with `?known=N` whether there are more than N revisions, and gets only its controls."""
    query = access.query
    count = query.latest.number if query.latest else 0
    if not (1 <= old <= count and 1 <= new <= count):
        raise Http404
    if old > new:
        return redirect("compare", query.pk, new, old)
    if request.GET.get("known") == str(count):
        return HttpResponse(status=204)
    context = {"access": access, "query": query, "tab": "compare", "scrubber": Scrubber(query, old, new)}
    if "known" in request.GET:
        return render(request, "compare/controls.html", context)
    return render(request, "compare/page.html", context | {"pair": Pair(query, old, new)})
