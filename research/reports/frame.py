"""What a revision is shown with, and takes from rows that go on changing. An approval freezes it."""

from collections.abc import Iterable
from datetime import date
from functools import cached_property
from typing import Any

from django.db.models import Sum

from research.checking.answers import is_confirmed
from research.drafts.draft import State
from research.models import Approval, DraftRevision, Query, Source, Status
from research.text.messages import from_json, to_json

_COUNTED = ("calls", "input_tokens", "output_tokens", "searches")


class Frame:
    def __init__(self, query: Query, revision: DraftRevision | None) -> None:
        self._query, self._revision = query, revision
        self._is_report = bool(revision and revision.pk == query.report_id)

    @cached_property
    def approval(self) -> Approval | None:
        return Approval.objects.filter(revision=self._revision).first() if self._revision else None

    @property
    def title(self) -> str:
        if self.approval:
            return self.approval.title
        return self._revision.title if self._revision else str(self._query)

    @property
    def answer(self) -> str:
        if self.approval:
            return self.approval.answer
        return self._query.answer if self._is_report else ""

    @property
    def answer_is_doubtful(self) -> bool:
        return bool(self.answer and self._revision and not is_confirmed(self.answer, self._revision.draft))

    @property
    def is_partial(self) -> bool:
        return self.approval.is_partial if self.approval else self._is_report and self._query.status == Status.PARTIAL

    @property
    def why_partial(self) -> str:
        if not (self.is_partial and self._revision):
            return ""
        if "why_partial" in self._frozen:
            return str(self._frozen["why_partial"])
        if any(claim.state == State.UNCHECKED for claim in self._revision.draft.claims):
            return "Some sentences could not be checked, and are marked so."
        if self._query.passes.filter(status=Status.PARTIAL, progress_data__unresearched__gt=0).exists():
            return "Searching failed, so some questions were not researched."
        if self._query.passes.filter(status=Status.PARTIAL, progress_data__lost_documents=True).exists():
            return "Documents were deleted during the research."
        return "The research stopped at its cap on tokens, money or time."

    @property
    def run(self) -> dict[str, Any]:
        """How the research stood, and how many questions and searches it had made."""
        if "run" in self._frozen:
            return dict(self._frozen["run"])
        query = self._query
        return {
            "status": query.status,
            "error": query.current_pass.error or None,
            "ending": query.current_pass.progress.ending or None,
            "usage": query.passes.aggregate(**{name: Sum(name) for name in _COUNTED}),
            "questions": query.qa_pairs.count(),
            "searches": query.sent_searches.count(),
        }

    def describe(self, sources: Iterable[Source]) -> None:
        """Gives these rows, which must not be saved, what a refresh has changed in them since the approval."""
        for source in sources:
            if was := self._frozen.get("sources", {}).get(str(source.pk)):
                source.title, source.publisher, source.paper_data = was["title"], was["publisher"], was["paper"]
                source.published = date.fromisoformat(was["published"]) if was["published"] else None
                source.dead = from_json(was["dead"])

    def freeze(self) -> dict[str, Any]:
        """The fields of a new approval."""
        sources = {
            source.pk: {
                "title": source.title,
                "publisher": source.publisher,
                "published": source.published and source.published.isoformat(),
                "paper": source.paper_data,
                "dead": to_json(source.dead),
            }
            for source in self._query.sources.defer("fingerprint", "links")
        }
        frozen = {"why_partial": self.why_partial, "run": self.run, "sources": sources}
        return {"title": self.title[:300], "answer": self.answer, "is_partial": self.is_partial, "frozen": frozen}

    @property
    def _frozen(self) -> dict[str, Any]:
        """Empty for an approval of version 0.1.0."""
        return self.approval.frozen if self.approval else {}
