"""The conversation beside a report, with its answers as they stand on today's sources."""

from collections.abc import Collection
from functools import cached_property
from typing import Any

from research.drafts.draft import Draft
from research.drafts.write import write_blocks
from research.models import Exchange, Query, Source
from research.reports.as_json import sentences_as_json
from research.reports.citations import Citations, quote_texts
from research.reports.keeping import on_present_sources
from research.text.inline import plain


class Conversation:
    def __init__(self, query: Query, closed: Collection[str] = ()) -> None:
        """Answers may quote what the report does not, so those that could read anything `closed` are left out."""
        self.query, self._closed = query, closed

    @cached_property
    def exchanges(self) -> list[Exchange]:
        rows = self.query.exchanges.select_related("research_pass", "revision", "author")
        rows = rows.defer("revision__content", "research_pass__options_data")
        return [row for row in rows if row.research_pass.keeps_from(self._closed)]

    @cached_property
    def answers(self) -> dict[int, Draft]:
        """By number. A source may have been excluded, or have changed, since it was cited."""
        return {
            each.number: on_present_sources(self.query, each.answer)[0] if each.content else Draft()
            for each in self.exchanges
        }

    @cached_property
    def citations(self) -> Citations:
        """A source has the number that it has in the report."""
        shown = self.query.shown_revision
        return Citations(self.query, shown.draft if shown else Draft(), *self.answers.values())

    def references(self, exchange: Exchange) -> list[tuple[int, Source]]:
        quotes = (quote for claim in self.answers[exchange.number].claims for quote in claim.cites)
        return sorted({self.citations.number(quote): self.citations.source(quote) for quote in quotes}.items())

    def as_json(self, exchange: Exchange) -> dict[str, Any]:
        answer, citations, revision = self.answers[exchange.number], self.citations, exchange.revision
        return {
            "number": exchange.number,
            "kind": exchange.research_pass.kind,
            "text": exchange.text,
            "status": exchange.research_pass.status,
            "error": exchange.research_pass.error or None,
            "notes": exchange.notes,
            "answer": write_blocks(answer.blocks, lambda quotes: str(citations.numbers(quotes))) or None,
            "sentences": sentences_as_json(citations, answer, quote_texts(self.query)),
            "references": [
                {"number": number, "source_id": source.pk, "title": str(source), "url": source.url}
                for number, source in self.references(exchange)
            ],
            "revision": revision and revision.number,
            "left_out": [plain(loss["text"]) for loss in revision.losses] if revision else [],
            "decision": exchange.decision or None,
        }
