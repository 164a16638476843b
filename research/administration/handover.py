"""Passes on what an account owns, before it is deleted."""

from django.db.models import Q

from research import events
from research.access import teammates_of, teams_of, visible_collections, visible_queries
from research.library import deleting
from research.models import Membership, Share, ShareLink, Team, User
from research.models.teams import TeamRole

_SENIORITY: list[str] = [TeamRole.OWNER, TeamRole.EDITOR, TeamRole.VIEWER]


def hand_over(leaver: User, heir: User) -> dict[str, int]:
    """A team's documents stay within the team, so the heir gets them only as its owner. Counts what the heir got."""
    for team in Team.objects.filter(Q(memberships__user=leaver) | Q(collections__owner=leaver)).distinct():
        leaver.collections.filter(team=team).update(owner=_keeper_of(team, leaver, heir), is_joint=True)
    collections = leaver.collections.update(owner=heir)

    ShareLink.objects.filter(query__owner=leaver).delete()  # whoever leaves knows their addresses
    shares = Share.objects.filter(query__owner=leaver)
    shares.filter(team=None).exclude(user__in=teammates_of(heir)).delete()
    shares.update(maker=heir)
    reports = list(leaver.queries.values_list("pk", flat=True))
    leaver.queries.update(owner=heir, is_inherited=True)
    for query_id in reports:
        events.changed(query_id)
    return {"reports": len(reports), "collections": collections}


def would_open_to(heir: User, leaver: User) -> bool:
    """Whether the leaver owns a report, collection or team that the heir cannot see now."""
    return (
        leaver.queries.exclude(pk__in=visible_queries(heir)).exists()
        or leaver.collections.exclude(pk__in=visible_collections(heir)).exists()
        or leaver.memberships.filter(role=TeamRole.OWNER).exclude(team__in=teams_of(heir)).exists()
    )


def erase_unshared(leaver: User) -> None:
    """The reports that are shared with nobody, and the private collections that no remaining report reads."""
    for query_id in list(leaver.queries.filter(shares=None, links=None).values_list("pk", flat=True)):
        deleting.delete(query_id)
        deleting.erase(query_id)
    for collection in leaver.collections.filter(team=None, queries=None):
        deleting.erase_collection(collection)


def _keeper_of(team: Team, leaver: User, heir: User) -> User:
    """An owner who stays. If there is none, the heir or else the senior member becomes one."""
    staying = team.memberships.exclude(user=leaver).filter(user__is_active=True).select_related("user")

    def claim(member: Membership) -> tuple[bool, bool, int, int]:
        return member.role != TeamRole.OWNER, member.user != heir, _SENIORITY.index(member.role), member.pk

    keeper = min(staying, key=claim).user if staying else heir
    if team.memberships.filter(user=leaver, role=TeamRole.OWNER).exists():
        team.memberships.update_or_create(user=keeper, defaults={"role": TeamRole.OWNER})
    return keeper
