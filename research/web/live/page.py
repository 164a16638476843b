"""The report's page, live or at one revision."""

from collections.abc import Callable

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from research.access import Access, Role
from research.models import Query
from research.runs import control as run_control
from research.web.guards import done, report_view
from research.web.live.activity import all_tasks
from research.web.live.parts import Live, render_parts

_ACTIONS = {
    "pause": run_control.pause,
    "resume": run_control.resume,
    "finish": run_control.finish,
    "cancel": run_control.cancel,
}


@report_view()
def report(request: HttpRequest, access: Access, number: int | None = None) -> HttpResponse:
    pinned = None if number is None else get_object_or_404(access.query.revisions, number=number)
    return render(request, "report/page.html", Live(access, pinned).context | {"tab": "draft"})


@report_view()
def poll(request: HttpRequest, access: Access) -> HttpResponse:
    return answer_poll(request, access.query, lambda: render_parts(access))


def answer_poll(request: HttpRequest, query: Query, parts: Callable[[], dict[str, str]]) -> HttpResponse:
    """For a page whose socket is down: the same parts that the socket would push."""
    version = str(query.version)
    if request.GET.get("version") == version:
        return HttpResponse(status=204)
    return HttpResponse("".join(parts().values()), headers={"X-Version": version})


@report_view()
def activity(request: HttpRequest, access: Access) -> HttpResponse:
    context = {"access": access, "query": access.query, "tasks": all_tasks(access.query)}
    return render(request, "report/all_activity.html", context)


@report_view(Role.EDITOR, ("POST",))
def control(request: HttpRequest, access: Access, action: str) -> HttpResponse:
    if action not in _ACTIONS:
        raise Http404
    _ACTIONS[action](access.query.pk)
    return done()
