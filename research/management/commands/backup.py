from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from django.utils import timezone

from research.management.base import RedraftCommand
from research.operations.backup.writing import contents_of, write_backup


class Command(RedraftCommand):
    help = "Writes all accounts, reports, documents and settings to one zip file. Redraft may keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file", nargs="?", type=Path, default=Path(), help="a new file, or a folder for a dated one"
        )

    def handle(self, *args: Any, **given: Any) -> None:
        path = given["file"].expanduser()
        if path.is_dir():
            path /= f"redraft-{timezone.localtime():%Y-%m-%d-%H%M%S}.zip"
        if path.exists():
            raise CommandError(f"{path} exists already. Name a new file.")
        try:
            manifest = write_backup(path)
        except OSError as error:
            raise CommandError(f"{path} cannot be written ({error.strerror}). Name another place.") from error
        for name in manifest["missing_files"]:
            self.stderr.write(f"The upload {name} was not read yet and its file is gone. It must be added again.")
        self.stdout.write(f"Wrote {path} ({contents_of(manifest)}).")
