"""Who may see and do what. A report that someone may not see is missing, as far as they can tell."""

from dataclasses import dataclass
from enum import IntEnum
from uuid import UUID

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404

from research.models import Collection, DraftRevision, Membership, Query, Share, ShareLink, Source, Team, User

Visitor = User | AnonymousUser
_NOTHING = Q(pk__in=[])


class Role(IntEnum):
    VIEWER = 1
    EDITOR = 2
    OWNER = 3


@dataclass(frozen=True)
class Access:
    """One reader's view of one report."""

    query: Query
    role: Role
    closed: frozenset[str] = frozenset({"everything"})  # see `closed_to`

    @property
    def sees_notes(self) -> bool:
        """The questions, facts and variants of the research, which say more of a file than the report does."""
        return not self.closed

    @property
    def may_edit(self) -> bool:
        return self.role >= Role.EDITOR

    @property
    def is_owner(self) -> bool:
        return self.role == Role.OWNER


def owns(user: Visitor, row: Query | Collection) -> bool:
    """What was made on the command line before any account existed has no owner, and belongs to the admins."""
    return isinstance(user, User) and (row.owner_id == user.pk or (row.owner_id is None and user.is_admin))


def made(user: Visitor, query: Query) -> bool:
    """Its maker chose what it read. An heir may never have had those documents."""
    return owns(user, query) and not query.is_inherited


def owned_by(user: Visitor) -> Q:
    """`owns` as a filter."""
    if not isinstance(user, User):
        return _NOTHING
    return Q(owner=user) | Q(owner=None) if user.is_admin else Q(owner=user)


def teams_of(user: Visitor, at_least: Role = Role.VIEWER) -> QuerySet[Team]:
    if not isinstance(user, User):
        return Team.objects.none()
    roles = [role.name.lower() for role in Role if role >= at_least]
    return Team.objects.filter(pk__in=Membership.objects.filter(user=user, role__in=roles).values("team"))


def team_for(user: Visitor, team_id: int, needs: Role) -> Team:
    team = teams_of(user).filter(pk=team_id).first()
    if team is None:
        raise Http404
    if not teams_of(user, needs).filter(pk=team_id).exists():
        raise PermissionDenied
    return team


def teammates_of(user: User) -> QuerySet[User]:
    members = Membership.objects.filter(team__in=teams_of(user)).values("user")
    return User.objects.filter(pk__in=members).exclude(pk=user.pk).order_by("email")


def visible_queries(user: Visitor, needs: Role = Role.VIEWER) -> QuerySet[Query]:
    """Subqueries and no joins, so that a report shared in several ways is still one row."""
    is_shared = Exists(_shares_for(user, needs).filter(query=OuterRef("pk")))
    return Query.objects.filter(owned_by(user) | is_shared, deleted=None)


def readers_of(query: Query) -> QuerySet[User]:
    """Those among whose `visible_queries` it is, unless their account is disabled."""
    members = Membership.objects.filter(team__shares__query=query).values("user")
    owners = Q(pk=query.owner_id) if query.owner_id else Q(is_admin=True)
    readers = owners | Q(pk__in=members) | Q(pk__in=query.shares.values("user"))
    return User.objects.filter(_NOTHING if query.deleted else readers, is_active=True)


def visible_collections(user: Visitor) -> QuerySet[Collection]:
    return Collection.objects.filter(owned_by(user) | Q(team__in=teams_of(user)))


def editable_collections(user: Visitor) -> QuerySet[Collection]:
    return Collection.objects.filter(owned_by(user) | Q(team__in=teams_of(user, Role.EDITOR)))


def access_to(user: Visitor, query_id: UUID, needs: Role = Role.VIEWER) -> Access:
    query = Query.objects.filter(pk=query_id, deleted=None).first()
    role = _role_in(query, user) if query and isinstance(user, User) else None
    if query is None or role is None:
        raise Http404
    if role < needs:
        raise PermissionDenied
    return Access(query, role, closed_to(user, query))


def sees_notes(user: Visitor, query: Query) -> bool:
    """Only the report's maker, and those who may see all its collections and earlier reports."""
    return not closed_to(user, query)


def closed_to(user: Visitor | None, query: Query) -> frozenset[str]:
    """Keys of the report's collections and earlier reports that this person may not see. None is the command line."""
    if user is None or made(user, query):
        return frozenset()
    seen = visible_collections(user)
    read = query.sources.filter(kind=Source.Kind.FILE).exclude(collection__in=seen) | reports_closed_to(user, query)
    chosen = query.collections.exclude(pk__in=seen).values_list("pk", flat=True)
    return frozenset([*map(str, chosen), *map(key_of, read.only("kind", "url", "collection", "query"))])


def key_of(source: Source) -> str:
    """Of a file or an earlier report. A file whose collection was deleted stands for itself."""
    return source.url if source.kind == Source.Kind.REPORT else str(source.collection_id or source.pk)


def reports_closed_to(user: Visitor, query: Query) -> QuerySet[Source]:
    """Of the earlier reports that it builds on."""
    seen = DraftRevision.objects.filter(query__in=visible_queries(user))
    return query.sources.filter(kind=Source.Kind.REPORT).exclude(revision__in=seen)


def open_reports(query: Query) -> QuerySet[Source]:
    """The earlier reports that its research may read now. One that is no longer shared with its owner is closed."""
    earlier = visible_queries(query.owner) if query.owner else Query.objects.filter(deleted=None)
    return query.sources.filter(revision__query__in=earlier)


def open_link(token: str) -> ShareLink:
    """A link that has ended, or whose report is deleted or its owner disabled, is like one that never was."""
    link = ShareLink.objects.filter(token=token, query__deleted=None).select_related("query__owner").first()
    if link is None or link.has_expired or (link.query.owner and not link.query.owner.is_active):
        raise Http404
    return link


def _role_in(query: Query, user: User) -> Role | None:
    if owns(user, query):
        return Role.OWNER
    return next((role for role in (Role.EDITOR, Role.VIEWER) if _shares_for(user, role).filter(query=query)), None)


def _shares_for(user: Visitor, needs: Role) -> QuerySet[Share]:
    """Sharing never passes on ownership, to a team's owners either."""
    if not isinstance(user, User) or needs == Role.OWNER:
        return Share.objects.none()
    shares = Share.objects.filter(Q(user=user) | Q(team__in=teams_of(user, needs)))
    return shares.filter(role=Share.Level.EDITOR) if needs == Role.EDITOR else shares
