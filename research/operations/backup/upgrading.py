"""Brings an earlier version's rows up to this one's, in a scratch database, so that a failure touches nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.migrations.executor import MigrationExecutor

from research.operations.backup.tables import carried_tables, load_rows, schema_version
from research.operations.backup.writing import add_rows, rows_name
from research.refusal import Refused


@contextmanager
def current_rows(archive: ZipFile, manifest: dict[str, Any]) -> Iterator[ZipFile]:
    """An archive with the backup's rows, in this version's tables."""
    theirs, ours = set(manifest["schema"]), set(schema_version())
    if not theirs or theirs - ours:
        raise Refused(
            f"This backup was made by Redraft {manifest['redraft']}, which has tables that this version does not know. "
            "Upgrade Redraft, and then restore."
        )
    if theirs == ours:
        yield archive
        return
    with TemporaryDirectory(dir=settings.DATA_DIR) as folder:
        with _scratch_database(Path(folder) / "rows.sqlite3"):
            _load_and_migrate(archive, manifest["schema"])
            with ZipFile(Path(folder) / "rows.zip", "w", ZIP_DEFLATED, compresslevel=1) as upgraded:
                for table in carried_tables():
                    add_rows(upgraded, table)
        with ZipFile(Path(folder) / "rows.zip") as upgraded:
            yield upgraded


def _load_and_migrate(archive: ZipFile, schema: list[str]) -> None:
    applied = [(app, name) for app, name in (migration.split(".") for migration in schema)]
    state = MigrationExecutor(connection).migrate(applied)
    with transaction.atomic():
        for table in carried_tables(state.apps):
            with archive.open(rows_name(table)) as lines:
                load_rows(table, lines)
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())


@contextmanager
def _scratch_database(path: Path) -> Iterator[None]:
    """In the place of the default one, which is where data migrations look."""
    usual = connections[DEFAULT_DB_ALIAS]
    own = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"}}
    scratch = connections[DEFAULT_DB_ALIAS] = DatabaseWrapper(usual.settings_dict | own)
    try:
        yield
    finally:
        connections[DEFAULT_DB_ALIAS] = usual
        scratch.close()
