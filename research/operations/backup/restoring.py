"""Loads a backup into this installation's database, whichever kind it is: all of it or none."""

import json
import shutil
import zlib
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction

from research.documents.indexing import update_index
from research.documents.originals import keep_bytes, needed_originals, purge_originals
from research.documents.storage import bytes_path, discard_all, discard_index
from research.models import Collection, Heartbeat, Job, Pass, Query, Upload, User
from research.operations.backup.tables import carried_tables, load_rows
from research.operations.backup.upgrading import current_rows
from research.operations.backup.writing import MANIFEST, original_name, rows_name, upload_name
from research.refusal import Refused

_DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    TypeError,
    ValueError,
    ValidationError,
    IntegrityError,
    DataError,
)


def restore_backup(path: Path, *, replace: bool = False) -> dict[str, Any]:
    """Gives the backup's manifest."""
    try:
        with ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            with current_rows(archive, manifest) as rows, transaction.atomic():
                _check_nothing_is_lost(replace)
                former = set(Collection.objects.values_list("pk", flat=True))
                _load_tables(rows)
                _free_work_in_hand()
                _unpack_waiting_files(archive)
                _unpack_originals(archive)
                restored = set(Collection.objects.values_list("pk", flat=True))
                for collection_id in restored:
                    discard_index(collection_id)  # an index that is missing is rebuilt, but a stale one would mislead
    except _DAMAGE as error:
        cause = str(error).partition("\n")[0]
        raise Refused(f"{path} is no whole Redraft backup ({cause}). Nothing was changed. Try another copy.") from error
    finally:
        purge_originals()  # those of whichever installation is not here now
    for collection_id in former - restored:
        discard_all(collection_id)
    for collection_id in restored:
        update_index(collection_id)
    return manifest


def _check_nothing_is_lost(replace: bool) -> None:
    counts = User.objects.count(), Query.objects.count(), Collection.objects.count()
    if any(counts) and not replace:
        raise Refused(
            "This installation is not empty (accounts: {}, reports: {}, collections: {}). ".format(*counts)
            + "Restore into a new REDRAFT_DATA_DIR or database, or add --replace to erase what is here."
        )
    if Heartbeat.alive().exists():
        raise Refused("Redraft is running on this database. Stop `serve` and every `worker`, then restore.")


def _load_tables(archive: ZipFile) -> None:
    tables = carried_tables()
    emptied = [Session._meta.db_table, *(table._meta.db_table for table in tables)]
    _execute(connection.ops.sql_flush(no_style(), emptied))
    for table in tables:  # in any order, since foreign keys are checked at the end
        with archive.open(rows_name(table)) as lines:
            load_rows(table, lines)
    _execute(connection.ops.sequence_reset_sql(no_style(), tables))
    connection.check_constraints()


def _free_work_in_hand() -> None:
    """The workers that held these belong to the installation that was backed up."""
    Job.objects.filter(state=Job.State.RUNNING).update(state=Job.State.READY, lease=None, reserved=0)
    Upload.objects.filter(state=Upload.State.READING).update(state=Upload.State.WAITING, lease=None, percent=0)
    Pass.objects.exclude(held_until=None).update(held_until=None)


def _unpack_waiting_files(archive: ZipFile) -> None:
    """Paths come from the rows' UUIDs, never from names in the archive."""
    packed = set(archive.namelist())
    for upload in Upload.objects.filter(state=Upload.State.WAITING):
        if upload_name(upload) in packed:
            bytes_path(upload).parent.mkdir(parents=True, exist_ok=True)
            with archive.open(upload_name(upload)) as source, bytes_path(upload).open("wb") as target:
                shutil.copyfileobj(source, target)


def _unpack_originals(archive: ZipFile) -> None:
    packed = set(archive.namelist())
    for digest in needed_originals():
        if original_name(digest) in packed:
            with archive.open(original_name(digest)) as file:
                if not keep_bytes(digest, file):
                    raise ValueError(f"{original_name(digest)} has been altered")


def _execute(statements: list[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
