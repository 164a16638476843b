"""Has the product research a question on one arm: an ordinary run, found again if it was begun before."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from uuid import UUID

from research.documents.folders import mirror
from research.engine.endpoints import configured_endpoints
from research.evaluation.judge import model_name, require_service
from research.evaluation.ledger import Ledger, key_of
from research.method.arms import arm_options
from research.method.options import Options
from research.models import Collection, Job, Query, Status, Upload, User
from research.models.queries import UNDER_WAY
from research.refusal import Refused
from research.runs.starting import Sourcing, clean_question, start_research

COUNTED = ("calls", "input_tokens", "output_tokens", "searches", "cost", "seconds")


@dataclass(frozen=True)
class Trial:
    query: Query | None  # None if the product refused the question
    failure: str = ""

    @property
    def summary(self) -> dict[str, Any]:
        first = self.query.passes.earliest("pk") if self.query else None
        return {
            "run": str(self.query.pk) if self.query else None,
            "status": first.status if first and not self.failure else "failed",
            "error": self.failure or None,
        } | {name: round(getattr(first, name, 0), 4) for name in COUNTED}


@dataclass
class Trials:
    options: Options
    finish: Callable[[UUID, str], None]  # sets a run going, and returns once it has ended
    collections: Sequence[Collection] = ()
    web: bool = True
    owner: User | None = None
    hold: bool = False
    name: str = ""  # runs of another name are not reused
    retry_failed: bool = False
    own_documents: Mapping[Path, Collection] = field(default_factory=dict)  # those that single questions name
    _ledger: Ledger = field(default_factory=lambda: Ledger("runs"))

    def run(self, question: str, arm: str, attachment: Path | None = None, docs: Path | None = None) -> Trial:
        """With `docs`, the run has neither the web nor the common collections."""
        try:
            question = clean_question(question)
        except Refused as refusal:
            return Trial(None, str(refusal))
        options = arm_options(arm, self.options)
        collections = [self.own_documents[docs]] if docs else list(self.collections)
        collections += [mirror(attachment, self.owner)] if attachment else []
        sourcing = Sourcing(self.web and not docs, collections)
        key = self._key(question, options, sourcing)
        entry = self._ledger.get(key) or {}
        query = Query.objects.filter(pk=entry["run"], deleted=None).first() if entry else None
        if query is None or (self.retry_failed and query.status != Status.FAILED and _failure(query)):
            query = start_research(self.owner, question, options, sourcing, hold=self.hold)
            self._ledger.keep({key: (entry := {"run": str(query.pk)})})
        is_unsettled = query.status == Status.FAILED and (self.retry_failed or not entry.get("failed"))
        if query.status in UNDER_WAY or is_unsettled:
            query = self._finished(query, arm, key)
        return Trial(query, _failure(query))

    def _finished(self, query: Query, arm: str, key: str) -> Query:
        self.finish(query.pk, arm)
        query = Query.objects.get(pk=query.pk)
        if query.status == Status.FAILED:
            require_service(configured_endpoints())  # a wrong key or a spent quota says nothing about the method
            self._ledger.keep({key: {"run": str(query.pk), "failed": True}})
        return query

    def _key(self, question: str, options: Options, sourcing: Sourcing) -> str:
        endpoints = configured_endpoints()
        models = [model_name(endpoints), endpoints and endpoints.fast.model]
        files = sorted(Upload.objects.filter(collection__in=sourcing.collections).values_list("name", "digest"))
        chosen = options.model_dump(mode="json", exclude_defaults=True)
        return key_of(self.name, question, chosen, sourcing.web, files, models)


def _failure(query: Query) -> str:
    first = query.passes.earliest("pk")
    if first.status in (Status.FAILED, Status.CANCELLED):
        return first.error or "The run was cancelled."
    if first.status != Status.NO_EVIDENCE:
        return ""
    # Finding nothing because steps broke down is not the same as saying that there is nothing to find.
    broken = first.jobs.filter(state=Job.State.FAILED).order_by("pk").last()
    has_decided = first.jobs.filter(task="short", state=Job.State.DONE).exists()
    return broken.error if broken and not has_decided else ""
