"""What the templates of comments and approval look up for themselves."""

from typing import Any

from django import template
from django.db.models import F

from research.models import Approval, DraftRevision, Query
from research.teams.comments import threads_of

register = template.Library()


@register.simple_tag
def discussion(query: Query, revision: DraftRevision | None) -> dict[str, Any]:
    threads = threads_of(query, revision)
    return {
        "open": [thread for thread in threads if not thread.first.resolved],
        "resolved": [thread for thread in threads if thread.first.resolved],
    }


@register.simple_tag
def approvals_of(query: Query) -> list[Approval]:
    return list(query.approvals.select_related("approver").annotate(number=F("revision__number")).order_by("-number"))


@register.filter
def is_among(revision: DraftRevision, approvals: list[Approval]) -> bool:
    return any(approval.revision_id == revision.pk for approval in approvals)
