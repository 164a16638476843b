"""The numbers of the sources that a draft cites, and the texts of its quotes."""

from collections.abc import Iterable

from research.drafts.draft import Draft
from research.models import Query, Source
from research.reports.findings import findings_of
from research.text.quotes import source_of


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
