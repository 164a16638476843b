"""Where a sentence came from."""

from dataclasses import dataclass
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from research.access import Access, Visitor
from research.documents.rights import may_see_whole
from research.drafts.draft import Sentence
from research.models import DraftRevision, QAPair, Query, Source, StoredText
from research.reports.citations import Citations
from research.reports.originals import Original, originals_of
from research.text.quotes import Place
from research.text.spots import Spot
from research.web.guards import report_view
from research.web.live.doubtful import states_to_review
from research.web.live.prose import STATE_NAMES
from research.web.viewer.results import RowsBehind, rows_behind

_CONTEXT = 180  # characters of the passage on either side of a quote
_ROWS_ON_A_CARD = 5


@dataclass(frozen=True)
class Excerpt:
    source: Source
    number: int
    place: Place
    before: str
    quote: str
    after: str
    is_open: bool  # the reader may see its whole source
    originals: list[Original]  # behind a quote of an earlier report

    @property
    def spot(self) -> Spot:
        return self.source.spot(self.place.start, self.place.end)

    @property
    def behind(self) -> list[RowsBehind]:
        return rows_behind(self.source, _ROWS_ON_A_CARD if self.is_open else 0)


def excerpts(citations: Citations, quote_ids: tuple[str, ...], reader: Visitor | None = None) -> list[Excerpt]:
    """The words around a quote are only for a reader who may see its whole source."""
    found = []
    for quote_id in quote_ids:
        place, source = Place.of(quote_id), citations.source(quote_id)
        around = _CONTEXT if reader and may_see_whole(reader, source) else 0
        first = max(0, place.start - around)
        text = StoredText.stretch(source.text_id, first, place.end + around)
        start, end = place.start - first, place.end - first
        before, after = text[:start].rpartition("\n\n")[2], text[end:].partition("\n\n")[0]
        if len(before) == _CONTEXT:
            before = "… " + before.split(" ", 1)[-1]
        if len(after) == _CONTEXT:
            after = after.rsplit(" ", 1)[0] + " …"
        originals = originals_of(source, place, reader) if around else []
        found.append(
            Excerpt(source, citations.number(quote_id), place, before, text[start:end], after, bool(around), originals)
        )
    return found


def evidence_for(
    citations: Citations, revision: DraftRevision, claim: Sentence, reader: Visitor | None = None
) -> dict[str, Any]:
    return {
        "claim": claim,
        "state_name": STATE_NAMES[claim.state],
        "block": next(block for block in revision.draft.blocks if claim in block.sentences),
        "excerpts": excerpts(citations, claim.cites, reader),
        "rivals": excerpts(citations, claim.rivals, reader),
        "premises": [other for other in revision.draft.claims if other.id in claim.premises],
    }


def origin_of(query: Query, revision: DraftRevision, claim: Sentence) -> tuple[DraftRevision | None, QAPair | None]:
    """The revision that gave a sentence its present form, and the question that found its evidence."""
    earlier = query.revisions.filter(number__lte=revision.number).defer("content").select_related("author")
    origin = next((row for row in earlier.order_by("-number") if claim.id in row.changed), None)
    pairs = query.qa_pairs.all() if claim.cites else ()
    return origin, next((p for p in pairs if any(set(f.cites) & set(claim.cites) for f in p.finding.facts)), None)


@report_view()
def sentence(request: HttpRequest, access: Access, number: int, sentence_id: str) -> HttpResponse:
    query = access.query
    revision = get_object_or_404(query.revisions, number=number)
    claim = revision.draft.claim(sentence_id)
    if claim is None:
        raise Http404
    origin, pair = origin_of(query, revision, claim)
    context = {
        "access": access,
        "query": query,
        "revision": revision,
        "origin": origin,
        "pair": access.sees_notes and pair,
    }
    context |= evidence_for(Citations(query, revision.draft), revision, claim, request.user)
    return render(request, "report/evidence.html", context)


@report_view()
def review(request: HttpRequest, access: Access) -> HttpResponse:
    """Only the sentences that need a reader's eye."""
    query = access.query
    revision = query.shown_revision
    cases = []
    if revision:
        citations = Citations(query, revision.draft)
        claims = [claim for state in states_to_review(query) for claim in revision.draft.claims if claim.state == state]
        cases = [evidence_for(citations, revision, claim, request.user) for claim in claims]
    context = {"access": access, "query": query, "revision": revision, "cases": cases, "tab": "review"}
    return render(request, "report/review.html", context)
