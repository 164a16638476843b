"""Marks a revision approved. Revisions are never edited, so later work can only add others beside it."""

from django.db import transaction

from research import events
from research.models import Approval, DraftRevision, Status, User


@transaction.atomic
def approve(revision: DraftRevision, approver: User) -> Approval:
    """Approving again changes nothing: the first approval stands."""
    query = revision.query
    events.changed(query.pk)
    values = {"query": query, "approver": approver, "title": str(query)}
    if revision.pk == query.report_id:
        values |= {"answer": query.answer, "is_partial": query.status == Status.PARTIAL}
    return Approval.objects.get_or_create(revision=revision, defaults=values)[0]


@transaction.atomic
def withdraw_approval(revision: DraftRevision) -> None:
    events.changed(revision.query_id)
    Approval.objects.filter(revision=revision).delete()
