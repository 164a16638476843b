"""Where a sentence came from."""

from dataclasses import dataclass
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from research.access import Access
from research.drafts.draft import Sentence
from research.models import DraftRevision, QAPair, Query, Source
from research.reports.citations import Citations
from research.text.quotes import Place
from research.web.guards import report_view
from research.web.live.doubtful import states_to_review
from research.web.live.prose import STATE_NAMES

_CONTEXT = 180  # characters of the passage on either side of a quote


@dataclass(frozen=True)
class Excerpt:
    source: Source
    number: int
    place: Place
    before: str
    quote: str
    after: str

    @property
    def page(self) -> int | None:
        return self.source.page_at(self.place.start)


def excerpts(citations: Citations, quote_ids: tuple[str, ...]) -> list[Excerpt]:
    found = []
    for quote_id in quote_ids:
        place, source = Place.of(quote_id), citations.source(quote_id)
        text = source.text.content if source.text else ""
        before = text[max(0, place.start - _CONTEXT) : place.start].rpartition("\n\n")[2]
        after = text[place.end : place.end + _CONTEXT].partition("\n\n")[0]
        if len(before) == _CONTEXT:
            before = "… " + before.split(" ", 1)[-1]
        if len(after) == _CONTEXT:
            after = after.rsplit(" ", 1)[0] + " …"
        found.append(Excerpt(source, citations.number(quote_id), place, before, text[place.start : place.end], after))
    return found


def evidence_for(citations: Citations, revision: DraftRevision, claim: Sentence) -> dict[str, Any]:
    return {
        "claim": claim,
        "state_name": STATE_NAMES[claim.state],
        "block": next(block for block in revision.draft.blocks if claim in block.sentences),
        "excerpts": excerpts(citations, claim.cites),
        "rivals": excerpts(citations, claim.rivals),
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
    context = {"access": access, "query": query, "revision": revision, "origin": origin, "pair": pair}
    return render(
        request, "report/evidence.html", context | evidence_for(Citations(query, revision.draft), revision, claim)
    )


@report_view()
def review(request: HttpRequest, access: Access) -> HttpResponse:
    """Only the sentences that need a reader's eye."""
    query = access.query
    revision = query.shown_revision
    cases = []
    if revision:
        citations = Citations(query, revision.draft)
        claims = [claim for state in states_to_review(query) for claim in revision.draft.claims if claim.state == state]
        cases = [evidence_for(citations, revision, claim) for claim in claims]
    context = {"access": access, "query": query, "revision": revision, "cases": cases, "tab": "review"}
    return render(request, "report/review.html", context)
