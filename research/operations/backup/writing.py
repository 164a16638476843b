"""Writes the whole installation, as it stood at one moment, to a zip file. Runs go on meanwhile."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.db import connection, transaction
from django.utils import timezone

from research.documents.originals import needed_originals, original_path
from research.documents.storage import bytes_path
from research.models import Upload
from research.operations.backup.tables import Table, carried_tables, dump_rows, schema_version

MANIFEST = "redraft-backup.json"
_SNAPSHOTS = 5


def write_backup(path: Path) -> dict[str, Any]:
    """Gives the manifest. The file appears whole or not at all, and only its owner can read it."""
    descriptor, unfinished = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED) as archive:
                manifest = _fill(archive)
            file.flush()
            os.fsync(descriptor)
        Path(unfinished).replace(path)
    finally:
        Path(unfinished).unlink(missing_ok=True)
    return manifest


def contents_of(manifest: dict[str, Any]) -> str:
    named = {"accounts": "user", "reports": "query", "revisions": "draftrevision", "files": "upload"}
    return ", ".join(f"{name}: {manifest['rows'][f'research.{table}']:,}" for name, table in named.items())


def rows_name(table: Table) -> str:
    return f"rows/{table._meta.label_lower}.jsonl"


def upload_name(upload: Upload) -> str:
    return f"uploads/{upload.stored_as}"


def original_name(digest: str) -> str:
    return f"originals/{digest}"


def _fill(archive: ZipFile) -> dict[str, Any]:
    """A waiting file that a worker reads and removes just after the snapshot calls for a later snapshot."""
    for tries_left in reversed(range(_SNAPSHOTS)):
        with _snapshot():
            missing = _add_waiting_files(archive)
            if not (missing and tries_left):
                _add_originals(archive)
                counts = {table._meta.label_lower: add_rows(archive, table) for table in carried_tables()}
                break
    origin = {"redraft": version("redraft"), "schema": schema_version(), "made": timezone.now().isoformat()}
    manifest = origin | {"rows": counts, "missing_files": missing}
    archive.writestr(MANIFEST, json.dumps(manifest, indent=2))
    return manifest


@contextmanager
def _snapshot() -> Iterator[None]:
    """A transaction that sees one moment and holds up no writer."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")  # `atomic` would take SQLite's one write lock
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _add_waiting_files(archive: ZipFile) -> list[str]:
    """Gives the names of those that are gone."""
    missing, added = [], set(archive.namelist())
    for upload in Upload.objects.filter(state__in=Upload.PENDING).order_by("pk"):
        try:
            if upload_name(upload) not in added:
                archive.write(bytes_path(upload), upload_name(upload))
        except FileNotFoundError:
            missing.append(upload.name)
    return missing


def _add_originals(archive: ZipFile) -> None:
    """Not compressed, as most are already. Version 0.1.0 kept none, and one may have been deleted just now."""
    for digest in sorted(needed_originals()):
        with suppress(FileNotFoundError):
            archive.write(original_path(digest), original_name(digest), ZIP_STORED)


def add_rows(archive: ZipFile, table: Table) -> int:
    with archive.open(rows_name(table), "w", force_zip64=True) as file:
        return sum(bool(file.write(line)) for line in dump_rows(table))
