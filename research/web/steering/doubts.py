"""Checking a sentence again, and excluding a source."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from research.access import Access, Role
from research.models import Query
from research.runs.steering import doubts
from research.web.guards import person, report_view
from research.web.live.prose import STATE_NAMES
from research.web.steering.exchange import go_to


@report_view(Role.EDITOR, ("GET", "POST"))
def check_again(request: HttpRequest, access: Access, sentence_id: str) -> HttpResponse:
    """POST asks for the check. The answer polls with GET until the verdict is in."""
    if request.method == "POST":
        doubts.check_again(access.query.pk, sentence_id, person(request))
    query = Query.objects.get(pk=access.query.pk)
    revision = query.shown_revision
    claim = revision.draft.claim(sentence_id) if revision else None
    context = {
        "query": query,
        "sentence_id": sentence_id,
        "pending": sentence_id in query.current_pass.rechecks,
        "claim": claim,
        "state_name": claim and STATE_NAMES[claim.state],
    }
    return render(request, "steering/checking.html", context)


@report_view(Role.EDITOR, ("POST",))
def exclude_source(request: HttpRequest, access: Access, source_id: int) -> HttpResponse:
    exclusion = doubts.exclude_source(access.query.pk, source_id, person(request))
    if not exclusion.fallen:
        messages.success(request, _("The source is excluded. No sentence rested on it."))
        return go_to(request, reverse("sources", args=[access.query.pk]))
    messages.success(request, _outcome(exclusion))
    return go_to(request, access.query.get_absolute_url())


def _outcome(exclusion: doubts.Exclusion) -> str:
    if exclusion.is_researched:
        said = ngettext(
            "The source is excluded. %(count)d sentence rested on it, and will be researched again.",
            "The source is excluded. %(count)d sentences rested on it, and will be researched again.",
            exclusion.fallen,
        )
    else:
        said = ngettext(
            "The source is excluded. %(count)d sentence rested on it.",
            "The source is excluded. %(count)d sentences rested on it.",
            exclusion.fallen,
        )
    unsearched = _("“%(section)s” gets no new search, as it was set by someone who may see fewer documents.")
    return " ".join(
        [said % {"count": exclusion.fallen}, *(unsearched % {"section": title} for title in exclusion.barred)]
    )


@report_view(Role.EDITOR, ("POST",))
def include_source(request: HttpRequest, access: Access, source_id: int) -> HttpResponse:
    doubts.include_source(access.query.pk, source_id)
    messages.success(request, _("Later research may use the source again."))
    return go_to(request, reverse("sources", args=[access.query.pk]))
