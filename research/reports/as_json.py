"""A run as JSON, for the API, the command line and the export."""

from typing import Any

from research.access import Visitor, sees_notes
from research.drafts.draft import Draft
from research.exports.markdown import write_markdown
from research.models import DraftRevision, Query, Source
from research.reports.building import build_report, with_originals
from research.reports.citations import Citations, quote_texts
from research.reports.coverage import Coverage
from research.reports.findings import findings_of
from research.reports.frame import Frame
from research.reports.originals import originals_of
from research.text.inline import plain
from research.text.quotes import Place, source_of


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
