"""Deletes a report in two steps: hidden at once, and removed with all it held when the time to undo is over."""

from datetime import timedelta
from uuid import UUID

from django.db import connection, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from research.access import owned_by
from research.audit import Action, record
from research.documents.collections import delete_collection, delete_file
from research.documents.corrections import corrections_of
from research.documents.originals import purge_originals
from research.documents.rights import withhold_from_outsiders
from research.engine.status import locked, set_status
from research.models import (
    CachedPage,
    CachedSearch,
    Collection,
    Document,
    Query,
    SearchText,
    Source,
    Status,
    StoredText,
    Upload,
    User,
)
from research.refusal import Refused
from research.tools.searches import SEARCH_FRESH
from research.tools.webcache import PAGE_FRESH

UNDO_PERIOD = timedelta(days=7)
_TEXTS_A_TRANSACTION = 200


def delete(query_id: UUID) -> None:
    """A run under way is paused rather than cancelled, so that undoing loses nothing."""
    with locked(query_id) as query:
        if query.current_pass.status in (Status.QUEUED, Status.RUNNING, Status.PAUSED):
            set_status(query.current_pass, Status.PAUSED)
        query.deleted = query.deleted or timezone.now()
        query.save(update_fields=["deleted"])
        record(Action.REPORT_DELETED, query_id)


def restorable(user: User) -> QuerySet[Query]:
    return Query.objects.filter(owned_by(user), deleted__gt=timezone.now() - UNDO_PERIOD)


def restore(query_id: UUID) -> None:
    try:
        with locked(query_id) as query:
            query.deleted = None
            query.save(update_fields=["deleted"])
            record(Action.REPORT_RESTORED, query_id)
    except Query.DoesNotExist:
        raise Refused(_("This report has been removed for good, and cannot be brought back.")) from None


def erase(query_id: UUID) -> None:
    """Removes a deleted report without waiting."""
    _remove(Query.objects.filter(pk=query_id).exclude(deleted=None))


def erase_file(upload: Upload) -> None:
    """Its text goes too, unless a report quotes it."""
    record(Action.FILE_DELETED, collection=upload.collection_id, file=upload.pk)
    delete_file(upload)
    if not Upload.objects.filter(collection=upload.collection_id, name=upload.name).exists():
        corrections_of(upload).delete()
    purge()


def erase_collection(collection: Collection) -> None:
    record(Action.COLLECTION_DELETED, collection=collection.pk, team=collection.team)
    withhold_from_outsiders(collection)
    delete_collection(collection)
    purge()


def purge() -> int:
    """Removes the reports whose time is up, stale caches, and texts and files that nothing holds. Counts reports."""
    now = timezone.now()
    CachedPage.objects.filter(fetched__lte=now - PAGE_FRESH).delete()
    CachedSearch.objects.filter(fetched__lte=now - SEARCH_FRESH).delete()
    return _remove(Query.objects.filter(deleted__lte=now - UNDO_PERIOD))


def _remove(doomed: QuerySet[Query]) -> int:
    attached = list(Collection.objects.filter(is_attachment=True, queries__in=doomed).values_list("pk", flat=True))
    removed = sum(_remove_query(doomed.filter(pk=pk)) for pk in list(doomed.values_list("pk", flat=True)))
    for collection in Collection.objects.filter(pk__in=attached, is_attachment=True, queries=None):
        delete_collection(collection)
    if removed:
        SearchText.drop_deleted_terms()
    if _remove_loose_texts() or removed:
        transaction.on_commit(_empty_write_ahead_log)
    transaction.on_commit(purge_originals)
    return removed


@transaction.atomic
def _remove_query(doomed: QuerySet[Query]) -> bool:
    query = doomed.select_for_update().first()
    if query is None:  # restored meanwhile, or removed by another worker
        return False
    CachedPage.objects.filter(text__in=query.sources.values("text")).delete()
    record(Action.REPORT_ERASED, query.pk)
    query.delete()
    return True


def _remove_loose_texts() -> bool:
    holders = (
        model.objects.filter(**{field: OuterRef("pk")})
        for model in (Source, Document, CachedPage)
        for field in ("text", "packed_regions")
    )
    loose = StoredText.objects.filter(*(~Exists(rows) for rows in holders)).only("pk")
    digests = list(loose.values_list("pk", flat=True))
    for start in range(0, len(digests), _TEXTS_A_TRANSACTION):
        with transaction.atomic():
            _wait_for_keepers()
            loose.filter(pk__in=digests[start : start + _TEXTS_A_TRANSACTION]).delete()
    return bool(digests)


def _wait_for_keepers() -> None:
    """A transaction that has kept a text may not have committed its holder yet. SQLite has one writer anyway."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"LOCK TABLE {StoredText._meta.db_table} IN SHARE ROW EXCLUSIVE MODE")


def _empty_write_ahead_log() -> None:
    """`secure_delete` blanks the freed pages, but SQLite's log still has their earlier contents."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            (patience,) = cursor.execute("PRAGMA busy_timeout").fetchone()
            cursor.execute("PRAGMA busy_timeout=2000")  # writers wait while this waits for readers, such as a backup
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            cursor.execute(f"PRAGMA busy_timeout={patience}")
