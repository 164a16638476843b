"""Finished reports as sources of a query."""

from django.utils.timezone import localdate

from research.access import key_of, open_reports
from research.drafts.digest import digest
from research.models import DraftRevision, Pass, Query, Source
from research.models.sources import description_of
from research.sources.reading import Reading
from research.text.messages import Message
from research.tools.recording import Entry

_CLOSED = Message("report_closed", "An earlier report was deleted, or is no longer open to this report's owner.")


def report_entry(revision: DraftRevision) -> Entry:
    text, grounds = digest(revision.draft)
    reading = Reading(text, revision.title, "Redraft", localdate(revision.created))
    description = description_of(reading) | {"revision_id": revision.pk, "grounds": grounds}
    return Entry(Source.Kind.REPORT, f"report-{revision.query_id.hex[:8]}", text, description=description)


def earlier_reports(research_pass: Pass) -> list[Source]:
    """The newest copy of each that the pass may read. A refresh compares them instead."""
    sources = () if research_pass.kind == Pass.Kind.REFRESH else open_reports(research_pass.query)
    return list({source.url: source for source in sources if key_of(source) not in research_pass.closed}.values())


def closed_reports(query: Query) -> list[str]:
    return [_CLOSED] if query.sources.filter(kind=Source.Kind.REPORT).exclude(pk__in=open_reports(query)) else []


def report_again(source: Source) -> Entry:
    earlier = Query.objects.filter(revisions__readings__in=open_reports(source.query).filter(pk=source.pk)).first()
    if not (earlier and earlier.report):
        return Entry(source.kind, source.url, reason=_CLOSED)
    entry = report_entry(earlier.report)
    entry.content = entry.content or earlier.report.title  # with no sentence left, its quotes are gone, not unreadable
    return entry
