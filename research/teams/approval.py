"""Marks a revision approved. Revisions are never edited, so later work can only add others beside it."""

from research.audit import Action, record
from research.engine.status import locked
from research.models import Approval, DraftRevision, User, Withdrawal
from research.notifications.people import announce_approval
from research.reports.frame import Frame


def approve(revision: DraftRevision, approver: User) -> Approval:
    """Approving again changes nothing: the first approval stands."""
    with locked(revision.query_id) as query:
        revision.query = query
        frame = Frame(query, revision)
        if not frame.approval:
            record(Action.APPROVED, query.pk, by=approver, revision=revision.number)
            announce_approval(revision, approver)
        return frame.approval or query.approvals.create(revision=revision, approver=approver, **frame.freeze())


def withdraw_approval(revision: DraftRevision, withdrawer: User) -> None:
    with locked(revision.query_id) as query:
        if approval := query.approvals.filter(revision=revision).first():
            people = {"approver": approval.signer, "withdrawer": withdrawer.email}
            Withdrawal.objects.create(revision=revision, approved=approval.created, **people)
            approval.delete()
            record(Action.APPROVAL_WITHDRAWN, query.pk, by=withdrawer, revision=revision.number)
