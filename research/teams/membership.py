"""Teams and who is in them. The caller has checked who is asking."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from research import events
from research.access import teammates_of
from research.audit import Action, record
from research.models import Membership, Share, Team, User
from research.models.teams import TeamRole
from research.refusal import Refused


@transaction.atomic
def create_team(owner: User, name: str) -> Team:
    team = Team.objects.create(name=name)
    team.memberships.create(user=owner, role=TeamRole.OWNER)
    return team


def rename_team(team: Team, name: str) -> None:
    Team.objects.filter(pk=team.pk).update(name=name)


def set_role(membership: Membership, role: str) -> None:
    with _changing(membership.team, [membership.user]):
        if role != TeamRole.OWNER:
            _step_down(membership)
        if role == TeamRole.VIEWER:
            _leave_collections(membership)
        Membership.objects.filter(pk=membership.pk).update(role=role)
        record(Action.ROLE_CHANGED, person=membership.user, team=membership.team, role=role)


def remove_member(membership: Membership) -> None:
    with _changing(membership.team, [membership.user]):
        _step_down(membership)
        _leave_collections(membership)
        membership.delete()
        record(Action.MEMBER_REMOVED, person=membership.user, team=membership.team)


def delete_team(team: Team) -> None:
    """Its reports and collections stay with their owners, but nobody's files go to a mere colleague."""
    with _changing(team, list(User.objects.filter(memberships__team=team))):
        owners = _owners_of(team)
        team.collections.filter(is_joint=True).exclude(owner__in=owners).update(owner=owners.first())
        record(Action.TEAM_DELETED, team=team)
        team.delete()


def _leave_collections(membership: Membership) -> None:
    """What someone has made for the team stays with it."""
    heir = _owners_of(membership.team).exclude(pk=membership.user_id).first()
    membership.team.collections.filter(owner=membership.user).update(owner=heir, is_joint=True)


def _owners_of(team: Team) -> QuerySet[User]:
    """The longest in the team first."""
    return User.objects.filter(memberships__team=team, memberships__role=TeamRole.OWNER).order_by("memberships__pk")


def _step_down(membership: Membership) -> None:
    team = membership.team
    if not team.memberships.filter(role=TeamRole.OWNER).exclude(pk=membership.pk).exists():
        raise Refused(_("A team needs an owner. Make someone else an owner first, or delete the team."))
    team.invitations.filter(inviter=membership.user).delete()  # or they could let themselves back in


@contextmanager
def _changing(team: Team, people: list[User]) -> Iterator[None]:
    """One change to a team at a time. Afterwards, the pages that these people may have open check their access."""
    with transaction.atomic():
        Team.objects.select_for_update().filter(pk=team.pk).first()
        shares = Share.objects.filter(Q(team=team) | Q(user__in=people) | Q(maker__in=people, team=None))
        query_ids = set(shares.values_list("query", flat=True))
        yield
        for person in people:
            _end_shares_with_strangers(person)
        for query_id in query_ids:
            transaction.on_commit(partial(events.look_again, query_id))


def _end_shares_with_strangers(person: User) -> None:
    """A report shared with one person is shared because the two are teammates."""
    teammates = teammates_of(person)
    Share.objects.filter(user=person).exclude(maker__in=teammates).delete()
    Share.objects.filter(maker=person, team=None).exclude(user__in=teammates).delete()
