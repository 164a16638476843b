"""A revision with its citations resolved: numbers, quotes and references, all built from rows."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from django.utils.timezone import localdate

from research.access import Visitor, sees_notes
from research.drafts.draft import Draft
from research.exports.markdown import write_markdown
from research.exports.report import Quote, Reference, Report
from research.models import DraftRevision, Query, Source
from research.reports.coverage import Coverage
from research.reports.findings import findings_of
from research.reports.frame import Frame
from research.reports.originals import originals_of
from research.text.inline import plain
from research.text.quotes import Place, source_of


class Citations:
    """Numbers sources in the order in which drafts first cite them. Versions of one page share a number."""

    def __init__(self, query: Query, *drafts: Draft) -> None:
        self.language = (drafts[0].language if drafts else "") or query.language
        self.quote_ids: list[str] = []
        for claims in (draft.claims for draft in drafts):
            self.quote_ids += [*(q for claim in claims for q in claim.cites), *(q for c in claims for q in c.rivals)]
        self.sources = query.sources.defer("fingerprint").in_bulk(set(map(source_of, self.quote_ids)))
        self._numbers: dict[object, int] = {}
        for quote_id in self.quote_ids:
            self._numbers.setdefault(self.source_key(quote_id), len(self._numbers) + 1)

    def __len__(self) -> int:
        return len(self._numbers)

    def source(self, quote_id: str) -> Source:
        return self.sources[source_of(quote_id)]

    def source_key(self, quote_id: str) -> object:
        source = self.source(quote_id)
        if source.computed:
            return source.url, source.computed.sql
        return source.url if source.kind == Source.Kind.PAGE else (source.url, source.title, source.collection_id)

    def number(self, quote_id: str) -> int:
        return self._numbers[self.source_key(quote_id)]

    def numbers(self, quote_ids: Iterable[str]) -> list[int]:
        return sorted(set(map(self.number, quote_ids)))

    @property
    def unchecked(self) -> list[Source]:
        """Those that the last refresh could not read again."""
        return list({self.source_key(q): self.source(q) for q in self.quote_ids if self.source(q).dead}.values())

    @property
    def references(self) -> list[tuple[int, Source]]:
        return sorted({self.number(quote_id): self.source(quote_id) for quote_id in self.quote_ids}.items())


def quote_texts(query: Query) -> dict[str, str]:
    facts = [*query.given_facts, *(fact for finding in findings_of(query) for fact in finding.facts)]
    return {quote.id: quote.text for fact in facts for quote in fact.quotes}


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


def _add_originals(sentences: list[dict[str, Any]], draft: Draft, citations: Citations, reader: Visitor | None) -> None:
    for sentence, claim in zip(sentences, draft.claims, strict=True):
        for cited, quote_id in zip(sentence["citations"], claim.cites, strict=True):
            if (source := citations.source(quote_id)).kind == Source.Kind.REPORT:
                cited["originals"] = [
                    {
                        "query_id": str(o.source.query_id),
                        "source_id": o.source.pk,
                        "title": str(o.source),
                        "url": o.source.url,
                        "quote": o.text,
                        "page": o.spot.page or None,
                    }
                    for o in originals_of(source, Place.of(quote_id), reader)
                ]


def _citation_as_json(citations: Citations, quote_id: str, text: str) -> dict[str, Any]:
    place = Place.of(quote_id)
    spot = citations.source(quote_id).spot(place.start, place.end)
    where = {name: getattr(spot, name) or None for name in ("page", "slide", "sheet", "row")}
    return {"source_id": place.source_id, "quote": text, **where, "recognised": spot.is_recognised}


def sentences_as_json(citations: Citations, draft: Draft, texts: dict[str, str]) -> list[dict[str, Any]]:
    return [
        {
            "id": claim.id,
            "text": plain(claim.text),
            "state": claim.state.value,
            "reason": claim.reason,
            "citations": [_citation_as_json(citations, quote, texts[quote]) for quote in claim.cites],
        }
        for claim in draft.claims
    ]


def run_as_json(query: Query, revision: DraftRevision | None = None, reader: Visitor | None = None) -> dict[str, Any]:
    """With `revision`, that one is the report and the later ones are left out. If it is approved, all later work is."""
    texts, frame = quote_texts(query), Frame(query, revision)
    approval, run = frame.approval, frame.run
    revisions = list(query.revisions.filter(number__lte=revision.number) if revision else query.revisions.all())
    written = {
        row.pk: write_markdown(with_originals(build_report(query, row, texts, frame), query, reader))
        for row in revisions
    }
    citations = Citations(query, *(row.draft for row in revisions[-1:]))
    findings, has_notes = findings_of(query)[: run["questions"]], reader is None or sees_notes(reader, query)
    coverage = Coverage(query, revisions[-1] if revisions else None, reader, approval.created if approval else None)
    frame.describe(coverage.sources)
    draft = revisions[-1].draft if revisions else Draft()
    sentences = sentences_as_json(citations, draft, texts)
    _add_originals(sentences, draft, citations, reader)
    return {
        "id": str(query.pk),
        "question": query.question,
        "depth": query.depth,
        **{name: run[name] for name in ("status", "error", "ending")},
        "answer": (frame.answer if approval else query.answer) or None,
        "answer_is_doubtful": frame.answer_is_doubtful if approval else query.answer_is_doubtful,
        "report": written.get(revision.pk if revision else query.report_id or 0),
        "revisions": [{"number": row.number, "kind": row.kind, "text": written[row.pk]} for row in revisions],
        "qa_pairs": [
            {
                "question": finding.question if has_notes else "",
                "answer": finding.answer if has_notes else "",
                "source_ids": sorted({source_of(quote) for fact in finding.facts for quote in fact.cites}),
            }
            for finding in findings
        ],
        "sentences": sentences,
        **coverage.as_json(),
        "searches": list(query.sent_searches.values("provider", "text")[: run["searches"]]) if has_notes else [],
        "usage": run["usage"],
    }
