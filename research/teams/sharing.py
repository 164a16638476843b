"""Opens a report to a team or a teammate, and closes it again. The caller has checked that the maker owns it."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext as _

from research import events
from research.access import teammates_of, teams_of
from research.audit import Action, record
from research.models import Query, Share, User
from research.notifications.people import announce_share
from research.refusal import Refused


def share_with_team(query: Query, maker: User, team_id: int, role: str = Share.Level.EDITOR) -> Share:
    team = teams_of(maker).filter(pk=team_id).first()
    if team is None:
        raise Refused(_("You are not in that team. Choose one of your own."))
    return _share(query, maker, role, team=team)


def share_with_member(query: Query, maker: User, email: str, role: str = Share.Level.EDITOR) -> Share:
    member = teammates_of(maker).filter(email=email.strip().lower()).first()
    if member is None:
        raise Refused(_("That person is in none of your teams. Invite them to one, or send them a link."))
    return _share(query, maker, role, user=member)


@transaction.atomic
def revoke(query: Query, share_id: UUID) -> bool:
    """Ends a share or a link, on open pages too. Says whether there was one."""
    for share in query.shares.filter(pk=share_id):
        record(Action.UNSHARED, query.pk, team=share.team, person=share.user)
    if query.links.filter(pk=share_id).exists():
        record(Action.UNSHARED, query.pk, link=share_id)
    count = query.shares.filter(pk=share_id).delete()[0] + query.links.filter(pk=share_id).delete()[0]
    transaction.on_commit(lambda: events.look_again(query.pk))
    return bool(count)


@transaction.atomic
def _share(query: Query, maker: User, role: str, **reader: Any) -> Share:
    if role not in Share.Level.values:
        raise Refused(_("A report is shared with the role “viewer” or “editor”."))
    transaction.on_commit(lambda: events.look_again(query.pk))
    record(Action.SHARED, query.pk, by=maker, team=reader.get("team"), person=reader.get("user"), role=role)
    share, is_new = query.shares.update_or_create(defaults={"role": role, "maker": maker}, **reader)
    if is_new:
        announce_share(share, maker)
    return share
