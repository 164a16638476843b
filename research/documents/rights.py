"""What a person may do with a collection. One that they may not see is missing, as far as they can tell."""

from dataclasses import dataclass
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from research.access import (
    Role,
    Visitor,
    closed_to,
    editable_collections,
    made,
    owns,
    reports_closed_to,
    teams_of,
    visible_collections,
)
from research.models import Collection, Pass, Query, Source, User
from research.refusal import Refused


@dataclass(frozen=True)
class Rights:
    collection: Collection
    may_edit: bool  # add and delete files
    may_manage: bool  # rename, move and delete the collection


def collections_of(query: Query) -> QuerySet[Collection]:
    """Those that its research may read now. Someone who has left a team must not go on searching its documents."""
    chosen = query.collections.all()
    return chosen.filter(pk__in=visible_collections(query.owner)) if query.owner else chosen


def expect_may_direct(user: User | None, research_pass: Pass) -> None:
    """Whoever says what a pass looks for can have any part of its documents quoted."""
    if not research_pass.keeps_from(closed_to(user, research_pass.query)):
        raise Refused(
            _(
                "The research under way reads documents that have not been shared with you, so you cannot steer it."
                " Ask a follow-up when it has ended."
            )
        )


def may_see_whole(user: Visitor, source: Source) -> bool:
    """Sharing a report shares what it cites of a file. The rest is for those who may see the file's collection."""
    if source.kind == Source.Kind.REPORT:
        return not reports_closed_to(user, source.query).filter(pk=source.pk).exists()
    if source.kind != Source.Kind.FILE:
        return all(may_see_whole(user, operand) for operand in Source.objects.filter(pk__in=source.rests_on))
    if source.collection_id:
        return visible_collections(user).filter(pk=source.collection_id).exists()
    return not source.is_withheld and made(user, source.query)


def may_pass_on(source: Source) -> bool:
    """Whether the report's owner may show a file to a link's holders: only one who decides who sees its collection."""
    owner = source.query.owner
    if source.collection is None:
        return not source.is_withheld
    return decides_audience(owner, source.collection) if owner else source.collection.owner_id is None


def withhold_from_outsiders(collection: Collection) -> None:
    """Before it is deleted, which must not open its files to those who had lost it."""
    for query in Query.objects.filter(sources__collection=collection).distinct():
        if query.owner and not visible_collections(query.owner).filter(pk=collection.pk).exists():
            query.sources.filter(collection=collection).update(is_withheld=True)


def rights_to(user: Visitor, collection_id: UUID, needs: Role = Role.VIEWER) -> Rights:
    collection = get_object_or_404(visible_collections(user), pk=collection_id)
    may_edit = editable_collections(user).filter(pk=collection_id).exists()
    may_manage = _may_manage(user, collection)
    if (needs >= Role.EDITOR and not may_edit) or (needs >= Role.OWNER and not may_manage):
        raise PermissionDenied
    return Rights(collection, may_edit, may_manage)


def decides_audience(user: Visitor, collection: Collection) -> bool:
    """Once it holds colleagues' files, that is for the team's owners."""
    is_teams = collection.is_joint and collection.team_id
    return (owns(user, collection) and not is_teams) or _owns_its_team(user, collection)


def _may_manage(user: Visitor, collection: Collection) -> bool:
    return owns(user, collection) or _owns_its_team(user, collection)


def _owns_its_team(user: Visitor, collection: Collection) -> bool:
    return teams_of(user, Role.OWNER).filter(collections=collection).exists()
