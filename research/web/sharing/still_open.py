"""What a page with no socket asks every second: 204 while its reader may see it, and 404 once they may not."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_GET

from research.access import Role, open_link, team_for, visible_collections, visible_queries
from research.documents.rights import may_pass_on, may_see_whole
from research.models import Query, Source
from research.web.guards import whole_number


@login_required
@require_GET
def report(request: HttpRequest, query_id: UUID) -> HttpResponse:
    source = _source(request, get_object_or_404(visible_queries(request.user), pk=query_id))
    if source and not may_see_whole(request.user, source):
        raise Http404
    return HttpResponse(status=204)


@require_GET
def link(request: HttpRequest, token: str) -> HttpResponse:
    source = _source(request, open_link(token).query)
    if source and not may_pass_on(source):
        raise Http404
    return HttpResponse(status=204)


@login_required
@require_GET
def collection(request: HttpRequest, collection_id: UUID) -> HttpResponse:
    get_object_or_404(visible_collections(request.user), pk=collection_id)
    return HttpResponse(status=204)


@login_required
@require_GET
def team(request: HttpRequest, team_id: int) -> HttpResponse:
    team_for(request.user, team_id, Role.VIEWER)
    return HttpResponse(status=204)


def _source(request: HttpRequest, query: Query) -> Source | None:
    """The one whose whole text the page shows, if any."""
    source_id = whole_number(request.GET.get("source", ""))
    return get_object_or_404(query.sources.defer("fingerprint", "links"), pk=source_id) if source_id else None
