"""What the library says of each report on a page, loaded in a fixed number of queries."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Count, Exists, Max, OuterRef, Prefetch, Q, Subquery
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from research.access import Role, owned_by, owns, teams_of, visible_queries
from research.library.search import best_sentence
from research.library.shelves import open_links
from research.models import Approval, DraftRevision, Pass, Query, Share, Source, Star, Status, User


@dataclass(frozen=True)
class Row:
    query: Any  # a Query with the annotations below
    run: Pass | None
    revision: DraftRevision | None
    is_owner: bool
    excerpt: str

    @property
    def doubtful(self) -> int:
        return self.revision.states.count("d") if self.revision else 0

    @property
    def detail(self) -> str:
        if self.query.status == Status.WAITING:
            return _("Waiting for you") if self.query.may_edit else _("Waiting for an editor")
        if self.run and self.query.is_under_way and self.run.progress.asked:
            progress, steps = self.run.progress, self.run.options.questions
            in_flight = len(progress.inquiries)
            if progress.ending and not in_flight:
                return _("Writing the report")
            step = progress.asked - in_flight + 1
            return _("Step %(step)d of %(steps)d") % {"step": max(1, min(step, steps)), "steps": steps}
        count = self.revision.number if self.revision else 0
        return ngettext("%d revision", "%d revisions", count) % count if count else ""


def load_rows(user: User, ids: list[UUID], words: str) -> list[Row]:
    queries = _annotated(user).in_bulk(ids)
    found = [queries[pk] for pk in ids if pk in queries]
    shown = {query.pk: query.latest_id if query.is_under_way else query.report_id or query.latest_id for query in found}
    revisions = DraftRevision.objects.only("number", "states", *(["content"] if words else [])).in_bulk(shown.values())
    latest = Pass.objects.filter(query__in=ids).values("query").annotate(last=Max("pk")).values("last")
    runs = {run.query_id: run for run in Pass.objects.filter(pk__in=latest)}
    rows = []
    for query in found:
        revision = revisions.get(shown[query.pk])
        excerpt = best_sentence(revision.draft, words) if revision and words else ""
        rows.append(Row(query, runs.get(query.pk), revision, owns(user, query), excerpt))
    return rows


def _annotated(user: User) -> Any:
    this = OuterRef("pk")
    read = Source.objects.filter(query=this).exclude(text=None).exclude(kind=Source.Kind.BRIEF).order_by()
    approvals = Approval.objects.filter(query=this).order_by("-revision__number")
    # Only its owner learns who else has a report.
    known = Q(query__in=Query.objects.filter(owned_by(user))) | Q(user=user) | Q(team__in=teams_of(user))
    shares = Prefetch("shares", Share.objects.filter(known).select_related("team", "user"), to_attr="known_shares")
    queries = Query.objects.select_related("owner").prefetch_related(shares)
    return queries.annotate(
        sources_read=Subquery(read.values("query").annotate(count=Count("pk")).values("count")),
        approved_number=Subquery(approvals.values("revision__number")[:1]),
        starred=Exists(Star.objects.filter(query=this, user=user)),
        has_link=Exists(open_links().filter(query=this)),
        may_edit=Exists(visible_queries(user, Role.EDITOR).filter(pk=this)),
    )
