"""Has the workers read uploaded files, and has runs wait for them."""

import threading
from collections.abc import Iterable, Sequence
from contextlib import nullcontext

from django.core.files.uploadedfile import UploadedFile
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from research.connections import DATABASE_DOWN, release_connection
from research.documents import intake
from research.documents.aside import Aside
from research.documents.collections import receive
from research.engine import leases
from research.engine.broker import app, send
from research.models import Collection, Upload
from research.refusal import Refused
from research.space import has_room

READ = "research.read_uploads"
READERS = 2  # in each process, each with a child process to do the work
_readers = threading.Semaphore(READERS)
_in_hand: dict[int, Upload] = {}


def add_files(collection: Collection, files: Iterable[UploadedFile], paths: Sequence[str] = ()) -> None:
    if collection.path:
        raise Refused(_("This collection mirrors a folder. Put the files there, and name it with --docs again."))
    receive(collection, files, paths)
    transaction.on_commit(lambda: send(READ))


@app.task(name=READ)
def read_uploads() -> None:
    """Reads files until none waits."""
    if not _readers.acquire(blocking=False):
        return
    try:
        with Aside() as aside:
            while not leases.holdings.stopping and read_one(aside):
                pass
    except DATABASE_DOWN:
        connection.close()  # the lease lapses, and the sweeper nudges again
    finally:
        _readers.release()
        release_connection()


def read_one(aside: Aside | None = None) -> bool:
    """Says whether there was a file to read. Several calls can share one child process, `aside`."""
    upload = intake.claim(_waiting()) if has_room() else None
    if upload is None:
        return False
    _in_hand[upload.pk] = upload
    try:
        release_connection()
        with nullcontext(aside) if aside else Aside() as child:
            intake.take_in(upload, child)
    finally:
        _in_hand.pop(upload.pk, None)
    return True


def sweep_uploads() -> None:
    """Keeps this process's leases alive, and finds the files that lost messages and dead workers left lying."""
    for upload in list(_in_hand.values()):
        intake.renew(upload)
    intake.reclaim_lapsed()
    if len(_in_hand) < READERS and _waiting().exists():
        send(READ)


def _waiting() -> QuerySet[Upload]:
    waiting = Upload.objects.filter(state=Upload.State.WAITING)
    only_pass = leases.holdings.only_pass
    return waiting.filter(collection__queries__passes=only_pass) if only_pass else waiting
