"""Read-only links that need no account. `sharing.revoke` ends one."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from research.audit import Action, record
from research.models import DraftRevision, Query, ShareLink
from research.refusal import Refused

LONGEST_DAYS = 3650


def create_link(
    query: Query,
    *,
    revision: int | None = None,
    follow: bool = False,
    days: int | None = None,
    comments: bool = False,
    revisions: bool = False,
    files: bool = False,
) -> ShareLink:
    """Pinned to the revision with that number, by default the current one, unless it is to `follow` the research."""
    if days is not None and not 1 <= days <= LONGEST_DAYS:
        raise Refused(_("A link lasts from 1 to %(most)d days, or until it is revoked.") % {"most": LONGEST_DAYS})
    if follow and revision is not None:
        raise Refused(_("A link is either pinned to a revision or follows the latest. Choose one."))
    link = query.links.create(
        revision=None if follow else _to_pin(query, revision),
        expires=timezone.now() + timedelta(days=days) if days else None,
        shows_comments=comments,
        shows_revisions=revisions,
        shows_files=files,
    )
    record(Action.LINK_MADE, query.pk, link=link.pk, days=days)
    return link


def _to_pin(query: Query, number: int | None) -> DraftRevision:
    revision = query.shown_revision if number is None else query.revisions.filter(number=number).first()
    if revision is None:
        raise Refused(_("There is no such revision yet. Choose another, or let the link follow the latest."))
    return revision
