"""The conversation beside a report, with its answers as they stand on today's sources."""

from functools import cached_property
from typing import Any

from research.drafts.draft import Draft
from research.drafts.grounds import disown, follow_premises, mark_stale
from research.drafts.write import write_blocks
from research.models import Exchange, Query
from research.reports.citations import Citations, quote_texts, sentences_as_json
from research.text.inline import plain


class Conversation:
    def __init__(self, query: Query) -> None:
        self.query = query

    @cached_property
    def exchanges(self) -> list[Exchange]:
        rows = self.query.exchanges.select_related("research_pass", "revision", "author")
        return list(rows.defer("revision__content", "research_pass__options_data"))

    @cached_property
    def answers(self) -> dict[int, Draft]:
        """By number. A source may have been excluded, or have changed, since it was cited."""
        marked = list(
            self.query.sources.exclude(excluded=False, stale_quotes=[]).values_list("pk", "excluded", "stale_quotes")
        )
        excluded = {pk for pk, is_excluded, _ in marked if is_excluded}
        stale = {quote for _, _, quotes in marked for quote in quotes}
        drafts = {each.number: mark_stale(disown(each.answer, excluded)[0], stale) for each in self.exchanges}
        return {number: follow_premises(draft, draft)[0] for number, draft in drafts.items()}

    @cached_property
    def citations(self) -> Citations:
        """A source has the number that it has in the report."""
        shown = self.query.shown_revision
        return Citations(self.query, shown.draft if shown else Draft(), *self.answers.values())

    def as_json(self, exchange: Exchange) -> dict[str, Any]:
        answer, citations, revision = self.answers[exchange.number], self.citations, exchange.revision
        cited = {citations.number(q): citations.source(q) for claim in answer.claims for q in claim.cites}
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
                for number, source in sorted(cited.items())
            ],
            "revision": revision and revision.number,
            "left_out": [plain(loss["text"]) for loss in revision.losses] if revision else [],
            "decision": exchange.decision or None,
        }
