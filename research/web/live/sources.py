"""The Sources tab, and the stored copy of one source."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from research.access import Access
from research.runs.reports import Citations
from research.text.draft import Draft
from research.web.guards import report_view, whole_number

_SHOWN_AROUND = 100_000  # characters; a whole book would stall the browser


@report_view()
def listing(request: HttpRequest, access: Access) -> HttpResponse:
    query = access.query
    revision = query.shown_revision
    citations = Citations(query, revision.draft if revision else Draft())
    numbers = {citations.source(quote_id).pk: citations.number(quote_id) for quote_id in citations.quote_ids}
    sources = list(query.sources.defer("fingerprint", "page_starts").select_related("copy_of"))
    context = {
        "cited": sorted(((numbers[s.pk], s) for s in sources if s.pk in numbers), key=lambda pair: pair[0]),
        "read": [source for source in sources if source.text_id and source.pk not in numbers],
        "unread": [source for source in sources if not source.text_id],
    }
    return render(request, "report/sources.html", context | {"access": access, "query": query, "tab": "sources"})


@report_view()
def stored_copy(request: HttpRequest, access: Access, source_id: int) -> HttpResponse:
    source = get_object_or_404(access.query.sources.exclude(text=None), pk=source_id)
    text = source.text.content if source.text else ""
    start, end = (whole_number(request.GET.get(name, "")) or 0 for name in ("start", "end"))
    end = max(start, end)
    context = {
        "source": source,
        "before": text[max(0, start - _SHOWN_AROUND) : start],
        "quote": text[start:end],
        "after": text[end : end + _SHOWN_AROUND],
        "is_cut": start > _SHOWN_AROUND or len(text) > end + _SHOWN_AROUND,
    }
    return render(
        request, "report/stored_copy.html", context | {"access": access, "query": access.query, "tab": "sources"}
    )
