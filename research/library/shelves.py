"""Which reports a person's library shows, under its filters."""

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from research.access import owned_by, teams_of, visible_queries
from research.library.search import search
from research.models import Approval, Query, Share, ShareLink, Star, User
from research.models.queries import FINISHED, UNDER_WAY


def matching(user: User, words: str = "", sharing: str = "") -> QuerySet[Query]:
    """`sharing` is private, mine, others, link, or team-ID; anything else filters nothing."""
    queries = visible_queries(user).filter(_sharing(user, sharing))
    return search(queries, words) if words.strip() else queries.order_by("-updated", "pk")


def shelves(user: User) -> dict[str, Q]:
    return {
        "all": Q(),
        "progress": Q(status__in=UNDER_WAY),
        "finished": Q(status__in=FINISHED),
        "stopped": ~Q(status__in=(*UNDER_WAY, *FINISHED)),
        "approved": Q(pk__in=Approval.objects.values("query")),
        "starred": Q(pk__in=Star.objects.filter(user=user).values("query")),
    }


def count_shelves(user: User, queries: QuerySet[Query]) -> dict[str, int]:
    return queries.aggregate(**{name: Count("pk", filter=held or None) for name, held in shelves(user).items()})


def open_links() -> QuerySet[ShareLink]:
    return ShareLink.objects.filter(Q(expires=None) | Q(expires__gt=timezone.now()))


def _sharing(user: User, sharing: str) -> Q:
    if sharing.startswith("team-"):
        teams = [pk for pk in teams_of(user).values_list("pk", flat=True) if sharing == f"team-{pk}"]
        return Q(pk__in=Share.objects.filter(team__in=teams).values("query"))
    mine, linked = owned_by(user), Q(pk__in=open_links().values("query"))
    private = mine & ~linked & ~Q(pk__in=Share.objects.values("query"))
    return {"private": private, "mine": mine, "others": ~mine, "link": mine & linked}.get(sharing, Q())
