"""What all of Redraft's commands share."""

import json
import sys
from argparse import ArgumentTypeError
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from research.audit import Via, acting
from research.llm.errors import ModelRefused, ModelUnavailable
from research.models import Installation
from research.refusal import Refused
from research.space import is_disk_full

WRONG_USAGE, INCOMPLETE = 2, 3


class RedraftCommand(BaseCommand):
    """Prepares the database by itself, and turns known failures into a message without a traceback."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {"--settings", "--pythonpath", "--traceback", "--force-color", "--verbosity"}
    needs_database = True

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.needs_database:
                prepare_database()
            with acting(None, Via.COMMAND):
                return super().execute(*args, **options)
        except (Refused, ModelRefused, ModelUnavailable) as error:
            raise CommandError(str(error)) from error
        except (DatabaseError, OSError) as error:
            if is_disk_full(error):
                raise CommandError(f"The disk is full ({error}). Free some space, and try again.") from error
            if isinstance(error, OSError):
                raise
            cure = "Check DATABASE_URL and its server, or ask `redraft doctor`."
            raise CommandError(f"The database cannot be used: {error}\n{cure}") from error

    def get_version(self) -> str:
        return version("redraft")

    def print_json(self, value: object) -> None:
        self.stdout.write(json.dumps(value, ensure_ascii=False, indent=2))


def prepare_database() -> None:
    """Of several processes that start at once, on one machine or many, one migrates and the others wait."""
    with FileLock(settings.DATA_DIR / "migrate.lock"), _lock_across_machines():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if executor.loader.applied_migrations:  # with many reports it takes a while, and silence looks like a hang
                print("Upgrading the database for this version of Redraft. This is done once.", file=sys.stderr)
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        Installation.current()


@contextmanager
def _lock_across_machines() -> Iterator[None]:
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(hashtext('redraft migrations'))")
    try:
        yield
    finally:
        connection.close()  # which frees the lock, whatever state a failure left the session in


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        digits = text.replace(",", "").replace("_", "")
        if not (digits.isdecimal() and least <= int(digits) <= most):
            raise ArgumentTypeError(f"“{text}” is not a whole number from {least:,} to {most:,}.")
        return int(digits)

    return read
