from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from research.management.base import RedraftCommand
from research.operations.backup.restoring import restore_backup
from research.operations.backup.writing import contents_of


class Command(RedraftCommand):
    help = "Loads a backup into an empty installation, on SQLite or PostgreSQL."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="erase everything that this installation holds")

    def handle(self, *args: Any, **given: Any) -> None:
        try:
            manifest = restore_backup(given["file"].expanduser(), replace=given["replace"])
        except OSError as error:
            place = error.filename or "The data folder"
            raise CommandError(f"{place} cannot be used ({error.strerror}). Mend that, and restore again.") from error
        self.stdout.write(f"Restored the backup of {manifest['made'][:16]} UTC ({contents_of(manifest)}).")
