"""A revision as the exports take it, with its quotes and references built from rows."""

from dataclasses import replace

from django.utils.timezone import localdate

from research.access import Visitor
from research.exports.report import Quote, Reference, Report
from research.models import DraftRevision, Query, Source
from research.reports.citations import Citations, quote_texts
from research.reports.frame import Frame
from research.reports.originals import originals_of
from research.text.quotes import Place


def build_report(
    query: Query, revision: DraftRevision, texts: dict[str, str] | None = None, within: Frame | None = None
) -> Report:
    """As part of an approved revision's history, it is `within` the frame of that one."""
    citations, texts, own = Citations(query, revision.draft), texts or quote_texts(query), Frame(query, revision)
    frame = within if within and within.approval else own
    frame.describe(citations.sources.values())
    quotes = {}
    for quote_id in citations.quote_ids:
        source = citations.source(quote_id)
        reference = _reference(source, citations.number(quote_id))
        place = Place.of(quote_id)
        quotes[quote_id] = Quote(texts[quote_id], reference, source.spot(place.start, place.end))
    is_framed = frame is own or frame.approval == own.approval
    written, caveats = localdate(revision.created), (frame.why_partial, frame.answer) if is_framed else ("", "")
    return Report(frame.title, revision.draft, quotes, revision.language, revision.number, written, *caveats)


def _reference(source: Source, number: int) -> Reference:
    return Reference(
        number=number,
        title=str(source),
        url=source.link,
        file_name=source.url if source.kind in (Source.Kind.FILE, Source.Kind.RESULT) else "",
        publisher=source.publisher,
        published=source.published,
        read=localdate(source.read_at),
        paper=source.paper,
        calculation=source.computed,
    )


def with_originals(report: Report, query: Query, reader: Visitor | None) -> Report:
    """Each quote of an earlier report gets the quotes behind it, as far as the reader may see them."""
    quotes, earlier = dict(report.quotes), query.sources.filter(kind=Source.Kind.REPORT).in_bulk()
    for place in map(Place.of, report.quotes):
        if source := earlier.get(place.source_id):
            behind = (Quote(o.text, _reference(o.source, 0), o.spot) for o in originals_of(source, place, reader))
            quotes[place.quote_id] = replace(quotes[place.quote_id], originals=tuple(behind))
    return replace(report, quotes=quotes)
