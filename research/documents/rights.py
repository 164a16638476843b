"""What a person may do with a collection. One that they may not see is missing, as far as they can tell."""

from dataclasses import dataclass
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from research.access import Role, Visitor, editable_collections, owns, teams_of, visible_collections
from research.models import Collection, Query


@dataclass(frozen=True)
class Rights:
    collection: Collection
    may_edit: bool  # add and delete files
    may_manage: bool  # rename, move and delete the collection


def collections_of(query: Query) -> QuerySet[Collection]:
    """Those that its research may read now. Someone who has left a team must not go on searching its documents."""
    chosen = query.collections.all()
    return chosen.filter(pk__in=visible_collections(query.owner)) if query.owner else chosen


def rights_to(user: Visitor, collection_id: UUID, needs: Role = Role.VIEWER) -> Rights:
    collection = get_object_or_404(visible_collections(user), pk=collection_id)
    may_edit = editable_collections(user).filter(pk=collection_id).exists()
    may_manage = owns(user, collection) or teams_of(user, Role.OWNER).filter(collections=collection).exists()
    if (needs >= Role.EDITOR and not may_edit) or (needs >= Role.OWNER and not may_manage):
        raise PermissionDenied
    return Rights(collection, may_edit, may_manage)
