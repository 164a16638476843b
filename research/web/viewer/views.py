"""One source of a report: at the place of a quote, a page as a picture, and the file itself."""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render

from research.access import Access, editable_collections
from research.audit import Action, record
from research.documents.originals import download, has_original, original_path
from research.documents.rights import may_see_whole
from research.drafts.draft import Draft
from research.models import Query, Source, Upload
from research.reports.citations import Citations
from research.reports.coverage import Coverage
from research.sources.drawing import NotDrawn, Original, draw_page
from research.text.quotes import Place, source_of
from research.web.guards import report_view, whole_number
from research.web.live.evidence import excerpts
from research.web.viewer.figures import SLIDE, pictures_of, shapes_of
from research.web.viewer.results import rows_behind
from research.web.viewer.rows import grids_of
from research.web.viewer.window import window_on


@report_view()
def source(request: HttpRequest, access: Access, source_id: int) -> HttpResponse:
    shown = _stored(access.query, source_id)
    context = {"access": access, "query": access.query, "tab": "sources", "source": shown}
    if not may_see_whole(request.user, shown):
        passages = _passages(request, access.query, shown)
        coverage = Coverage(access.query, access.query.shown_revision, request.user)
        if not (passages["excerpts"] or (coverage.may_name(shown) and not shown.computed)):
            raise Http404  # even its name is no part of the report
        return render(request, "viewer/passages.html", context | passages)
    window = window_on(shown, request.GET)
    correctable = Upload.objects.filter(collection__in=editable_collections(request.user), state=Upload.State.READY)
    context |= {
        "window": window,
        "spot": shown.spot(*(window.quote if window.whole[1] else (window.start, window.end))),
        "pictures": pictures_of(shown, window),
        "shapes": shapes_of(shown, window),
        "slide": SLIDE,
        "behind": rows_behind(shown),
        "grids": grids_of(shown, window),
        "has_original": has_original(shown.original),
        "upload": correctable.filter(collection=shown.collection_id, name=shown.file_name).first(),
    }
    return render(request, "viewer/source.html", context)


@report_view()
def picture(request: HttpRequest, access: Access, source_id: int, page: int) -> HttpResponse:
    shown = _with_original(request, access.query, source_id)
    if not 1 <= page <= max(1, len(shown.page_starts)):
        raise Http404
    try:
        drawn = draw_page(Original(original_path(shown.original), shown.file_name, shown.member), page)
    except NotDrawn:
        raise Http404 from None
    return HttpResponse(drawn, "image/jpeg", headers={"Cache-Control": "private, max-age=300"})


@report_view()
def original(request: HttpRequest, access: Access, source_id: int) -> HttpResponseBase:
    shown = _with_original(request, access.query, source_id)
    response = download(shown.original, shown.file_name)
    record(Action.DOWNLOADED, access.query.pk, source=source_id)
    return response


def _stored(query: Query, source_id: int) -> Source:
    return get_object_or_404(query.sources.exclude(text=None).defer("fingerprint"), pk=source_id)


def _with_original(request: HttpRequest, query: Query, source_id: int) -> Source:
    shown = _stored(query, source_id)
    if not (may_see_whole(request.user, shown) and has_original(shown.original)):
        raise Http404
    return shown


def _passages(request: HttpRequest, query: Query, shown: Source) -> dict[str, object]:
    """The one asked for, if any revision cites it, or else all that the report cites of this source."""
    start, end = (whole_number(request.GET.get(name, "")) or 0 for name in ("start", "end"))
    asked = Place(shown.pk, start, end).quote_id
    for revision in query.revisions.filter(content__icontains=asked).order_by("-number").iterator(5):
        if asked in (citations := Citations(query, revision.draft)).quote_ids:
            return {"excerpts": excerpts(citations, (asked,))}
    citations = Citations(query, query.shown_revision.draft if query.shown_revision else Draft())
    cited = {quote_id for quote_id in citations.quote_ids if source_of(quote_id) == shown.pk}
    return {"excerpts": excerpts(citations, tuple(sorted(cited, key=Place.of)))}
