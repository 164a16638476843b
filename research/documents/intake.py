"""Reads and indexes one uploaded file, under a lease on its row, so that a killed worker's file is taken up again."""

import logging
import time
import uuid
from contextlib import suppress
from datetime import timedelta

from django.db import InterfaceError, OperationalError
from django.db.models import F, QuerySet
from django.utils import timezone

from research.connections import outwait
from research.documents.aside import Aside, ChildDied
from research.documents.indexing import drop_deleted, index_upload
from research.documents.originals import keep_original
from research.documents.storage import bytes_path, discard_all
from research.documents.texts import clear_readings, remove_upload, store_readings
from research.models import Collection, Upload
from research.sources.readers import read_isolated
from research.sources.reading import Reading, Unreadable
from research.space import is_disk_full
from research.text.messages import Message

log = logging.getLogger(__name__)
LEASE = timedelta(seconds=15)
MOST_LAPSES = 5
FULL_DISK_SECONDS = 30  # before a file is tried again
_PERCENT_WHEN_READ = 70
_LAPSED = {"state": Upload.State.WAITING, "lease": None, "percent": 0, "lapses": F("lapses") + 1}


class LeaseLost(Exception):
    """The file was deleted, or has passed to another worker."""


def claim(waiting: QuerySet[Upload]) -> Upload | None:
    """The oldest, but a collection that nobody is reading goes first: one large drop must not hold up the rest."""
    busy = Upload.objects.filter(state=Upload.State.READING).values("collection")
    waiting = waiting.filter(state=Upload.State.WAITING).order_by("pk")
    while upload := waiting.exclude(collection__in=busy).first() or waiting.first():
        upload.lease = uuid.uuid4()
        row = Upload.objects.filter(pk=upload.pk, state=Upload.State.WAITING)
        if row.update(state=Upload.State.READING, lease=upload.lease, lease_until=timezone.now() + LEASE):
            return upload
    return None


def renew(upload: Upload, **changes: object) -> bool:
    held = Upload.objects.filter(pk=upload.pk, lease=upload.lease, state=Upload.State.READING)
    return bool(held.update(lease_until=timezone.now() + LEASE, **changes))


def reclaim_lapsed() -> None:
    lapsed = Upload.objects.filter(state=Upload.State.READING, lease_until__lt=timezone.now())
    if lapsed.exists():
        lapsed.update(**_LAPSED)


def take_in(upload: Upload, aside: Aside) -> None:
    try:
        aside.call(_take_in_held, upload.pk, str(upload.lease))
    except Unreadable as cap:
        with suppress(LeaseLost):
            _finish(upload, str(cap))
    except ChildDied:
        log.warning("upload=%s lost the process that was reading it", upload.pk)
        Upload.objects.filter(pk=upload.pk, lease=upload.lease).update(**_LAPSED)
    finally:
        if not Collection.objects.filter(pk=upload.collection_id).exists():
            discard_all(upload.collection_id)


def _take_in_held(upload_id: int, lease: str) -> None:
    try:
        upload = Upload.objects.get(pk=upload_id, lease=lease)
        _finish(upload, _read_and_index(upload))
    except (LeaseLost, Upload.DoesNotExist):
        log.info("upload=%s was taken away while it was read", upload_id)
    except Exception as error:
        if not is_disk_full(error):
            raise
        log.warning("upload=%s waits, as the disk is full", upload_id)
        time.sleep(FULL_DISK_SECONDS)
        held = Upload.objects.filter(pk=upload_id, lease=lease)
        outwait(lambda: held.update(state=Upload.State.WAITING, lease=None, percent=0))


def _read_and_index(upload: Upload) -> str:
    """Gives the reason why it could not, if any."""
    try:
        readings = _read(upload)
        _hold(upload, percent=_PERCENT_WHEN_READ)
        keep_original(upload, bytes_path(upload))
        clear_readings(upload)  # what a worker that died had stored
        store_readings(upload, readings, lambda: _hold(upload))
        rest = 100 - _PERCENT_WHEN_READ
        index_upload(upload, lambda share: _hold(upload, percent=_PERCENT_WHEN_READ + int(rest * share)))
    except Unreadable as refusal:
        return str(refusal)
    except (LeaseLost, OperationalError, InterfaceError):
        raise
    except Exception as error:
        if is_disk_full(error):
            raise
        log.exception("upload=%s could not be indexed", upload.pk)
        return Message(
            "indexing_error",
            "Indexing met an unexpected error (%(kind)s); the server's log has the details.",
            kind=type(error).__name__,
        )
    return ""


def _read(upload: Upload) -> list[Reading]:
    if upload.lapses >= MOST_LAPSES:
        raise Unreadable(
            Message(
                "file_kills_workers",
                "Every worker that took up this file died while reading it. Split it, or save it again.",
            )
        )
    try:
        data = bytes_path(upload).read_bytes()
    except FileNotFoundError as error:
        raise Unreadable(
            Message(
                "file_missing",
                "The file went missing before it was read. Add it again. If this repeats, the site and its workers do"
                " not share one data folder.",
            )
        ) from error
    return read_isolated(data, upload.name)


def _finish(upload: Upload, reason: str) -> None:
    """An earlier version gives way only to one that could be read."""
    _hold(upload)
    if reason:
        clear_readings(upload)
        drop_deleted(upload.collection_id)
    elif earlier := list(Upload.objects.filter(collection=upload.collection_id, name=upload.name, pk__lt=upload.pk)):
        for version in earlier:
            remove_upload(version)
        drop_deleted(upload.collection_id)
    _hold(upload, state=Upload.State.REFUSED if reason else Upload.State.READY, reason=reason, lease=None)
    bytes_path(upload).unlink(missing_ok=True)


def _hold(upload: Upload, **changes: object) -> None:
    if not renew(upload, **changes):
        raise LeaseLost
