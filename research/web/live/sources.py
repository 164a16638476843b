"""The Sources tab."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from research.access import Access, sees_notes
from research.drafts.draft import Draft
from research.exports.report import Standing
from research.reports.citations import Citations
from research.reports.coverage import Coverage
from research.sources.web.routing import title_of
from research.web.guards import report_view

_MOST_FILES = 200


@report_view()
def listing(request: HttpRequest, access: Access) -> HttpResponse:
    query = access.query
    revision = query.shown_revision
    citations = Citations(query, revision.draft if revision else Draft())
    numbers = {citations.source(quote_id).pk: citations.number(quote_id) for quote_id in citations.quote_ids}
    coverage = Coverage(query, revision, request.user)
    groups = {standing.value: _group(coverage, standing, numbers) for standing in Standing}
    searches: dict[str, list[str]] = {}
    for sent in query.sent_searches.all() if sees_notes(request.user, query) else ():  # they may tell of its files
        searches.setdefault(title_of(sent.provider), []).append(sent.text)
    context = {"access": access, "query": query, "tab": "sources", "searches": searches}
    return render(request, "report/sources.html", groups | context)


def _group(coverage: Coverage, standing: Standing, numbers: dict[int, int]) -> dict[str, Any]:
    """Of the files that no search brought up, which may be thousands, those with gaps come first."""
    entries = [entry for entry in coverage.entries if entry.standing == standing]
    rows = [
        (
            entry,
            numbers.get(source.pk, 0),
            source.copy_of if source.copy_of and coverage.may_name(source.copy_of) else None,
        )
        for entry in entries
        if (source := entry.source)
    ]
    files = sorted((entry for entry in entries if entry.name and not entry.source), key=lambda entry: not entry.gaps)
    return {
        "count": sum(entry.count for entry in entries),
        "sources": sorted(rows, key=lambda row: row[1]),
        "files": files[:_MOST_FILES],
        "more": sum(entry.count for entry in files[_MOST_FILES:]),
        "unnamed": sum(entry.count for entry in entries if not (entry.name or entry.source)),
    }
