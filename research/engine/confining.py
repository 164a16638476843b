"""A pass that someone began who may not see all the report's documents knows only the cited passages of those."""

from collections import defaultdict

from research.access import key_of
from research.drafts.draft import State
from research.evidence.facts import Fact, Quote
from research.method.state import Run
from research.models import Pass, Source
from research.text.quotes import source_of


def confine(run: Run, research_pass: Pass) -> None:
    """Facts keep their places, as those are their numbers. Earlier notes go, as their writer saw the files."""
    query, closed = research_pass.query, _closed_sources(research_pass)
    before = query.revisions.get(number=research_pass.base_revision).draft
    cited = {quote for draft in (before, run.draft) for c in draft.claims for quote in (*c.cites, *c.rivals)}
    said = defaultdict[str, list[str]](list)
    for claim in before.claims:
        for quote_id in claim.cites if claim.state == State.SUPPORTED else ():
            said[quote_id].append(claim.text)
    unseen = {quote_id for quote_id in run.quotes if source_of(quote_id) in closed} - cited

    def as_shared(quote: Quote) -> Quote:
        """The report's own sentences stand in for the text around it, which gave its subject and scale."""
        if quote.id in unseen:
            return Quote(id=quote.id, text="", title="", origin=quote.origin)
        if source_of(quote.id) not in closed:
            return quote
        context = {"before": " ".join(said[quote.id]), "heading": quote.heading if quote.is_computed else ""}
        return quote.model_copy(update=context)

    def from_its_quotes(fact: Fact) -> Fact:
        quotes = list(map(as_shared, fact.quotes))
        return Fact(text=" ".join(quote.text for quote in quotes), quotes=quotes, section_id=fact.section_id)

    earlier = query.qa_pairs.filter(created__lt=research_pass.created).count()
    blank = {"question": "", "search": "", "leads": []}
    run.findings[:earlier] = [
        finding.model_copy(update=blank | {"facts": list(map(from_its_quotes, finding.facts))})
        for finding in run.findings[:earlier]
    ]
    run.withdrawn |= unseen
    run.plan = [item.model_copy(update={"sources": []}) for item in run.plan]


def _closed_sources(research_pass: Pass) -> set[int]:
    """With the results that were computed from them, and the files whose collection has gone since it began."""
    sources = list(research_pass.query.sources.only("kind", "url", "collection", "calculation", "query"))
    closed = {
        source.pk
        for source in sources
        if source.kind in (Source.Kind.FILE, Source.Kind.REPORT)
        and (key_of(source) in research_pass.closed or (source.kind == Source.Kind.FILE and not source.collection_id))
    }
    return closed | {source.pk for source in sources if closed.intersection(source.rests_on)}
