"""Directing the research: the plan, instructions, going deeper and refreshing."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from research.access import Access, Role
from research.runs.steering import follow_ups, instructions, plans
from research.web.guards import person, report_view
from research.web.steering.exchange import to_live_page
from research.web.steering.tags import last_refresh
from research.web.tags import translated

_UNCHECKED_NAMED = 5


@report_view(Role.EDITOR, ("POST",))
def start_with_plan(request: HttpRequest, access: Access) -> HttpResponse:
    columns = (request.POST.getlist(name) for name in ("section", "title", "goal"))
    sections = [plans.Reviewed(*row) for row in zip(*columns, strict=False)]
    plans.start_with_plan(access.query.pk, sections, request.POST.getlist("answer"), person(request))
    return to_live_page(request, access.query)


@report_view(Role.EDITOR, ("POST",))
def steer(request: HttpRequest, access: Access) -> HttpResponse:
    text, only_steer = request.POST.get("instruction", ""), "only_steer" in request.POST
    instructions.instruct(access.query.pk, text, person(request), only_steer=only_steer)
    return to_live_page(request, access.query)


@report_view(Role.EDITOR, ("POST",))
def go_deeper(request: HttpRequest, access: Access, section_id: str) -> HttpResponse:
    follow_ups.go_deeper(access.query.pk, section_id, person(request))
    return to_live_page(request, access.query, f"section-{section_id}")


@report_view(Role.EDITOR, ("POST",))
def refresh(request: HttpRequest, access: Access) -> HttpResponse:
    follow_ups.refresh(access.query.pk, person(request))
    return to_live_page(request, access.query)


@report_view()
def refreshed(request: HttpRequest, access: Access) -> HttpResponse:
    """What the last refresh found: the comparison with the report before it, and what it could not check."""
    outcome = last_refresh(access.query)
    if outcome is None:
        return redirect(access.query)
    if outcome.changed:  # the comparison lists those sources itself
        return redirect("compare", access.query.pk, outcome.old, outcome.new)
    for source in outcome.dead[:_UNCHECKED_NAMED]:
        facts = {"url": source.url, "why": translated(source.dead)}
        messages.warning(request, _("%(url)s could not be checked. %(why)s") % facts)
    if len(outcome.dead) > _UNCHECKED_NAMED:
        said = _("The Sources tab marks all %(count)d sources that could not be checked.")
        messages.warning(request, said % {"count": len(outcome.dead)})
    if outcome.is_whole:
        messages.success(request, _("Nothing changed. The sources still bear the report out."))
    else:
        messages.warning(request, _("Not everything could be checked. The rest gave no reason to change the report."))
    return redirect(access.query)
