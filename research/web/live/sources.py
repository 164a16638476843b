"""The Sources tab."""

from collections.abc import Iterable
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from research.access import Access
from research.drafts.draft import Draft
from research.models import Source
from research.reports.citations import Citations
from research.web.guards import report_view


class Entry(NamedTuple):
    source: Source
    number: int  # 0 if it is not cited
    other_versions: list[Source]


@report_view()
def listing(request: HttpRequest, access: Access) -> HttpResponse:
    query = access.query
    revision = query.shown_revision
    citations = Citations(query, revision.draft if revision else Draft())
    numbers = {citations.source(quote_id).pk: citations.number(quote_id) for quote_id in citations.quote_ids}
    entries = _entries(query.sources.defer("fingerprint", "page_starts").select_related("copy_of"), numbers)
    context = {
        "cited": sorted((entry for entry in entries if entry.number), key=lambda entry: entry.number),
        "read": [entry for entry in entries if entry.source.text_id and not entry.number],
        "unread": [entry for entry in entries if not entry.source.text_id],
    }
    return render(request, "report/sources.html", context | {"access": access, "query": query, "tab": "sources"})


def _entries(sources: Iterable[Source], numbers: dict[int, int]) -> list[Entry]:
    """One for each page or file: its newest cited version, or else the newest that could be read."""
    versions: dict[object, list[Source]] = {}
    for source in sources:
        versions.setdefault((source.url, source.kind == Source.Kind.PAGE or source.title), []).append(source)
    entries = []
    for rows in versions.values():
        *others, shown = sorted(rows, key=lambda row: (row.pk in numbers, bool(row.text_id), row.pk))
        entries.append(Entry(shown, numbers.get(shown.pk, 0), [other for other in others if other.text_id]))
    return entries
