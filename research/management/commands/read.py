import sys
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from research.documents.disk import load
from research.management.base import RedraftCommand
from research.sources.readers import read_isolated
from research.sources.reading import Unreadable
from research.text.messages import code_of


class Command(RedraftCommand):
    help = "Prints a file's text as research reads it, and on stderr what could not be read."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, **given: Any) -> None:
        path = given["file"].expanduser()
        try:
            readings = read_isolated(load(path), path.name)
        except Unreadable as refusal:
            raise CommandError(f"{path}: {refusal}") from refusal
        texts = (
            f"# {one.title} [{one.external_id}]\n\n{one.text}" if one.external_id else one.text for one in readings
        )
        if isinstance(sys.stdout, TextIOWrapper):  # a pipe on Windows has a code page that lacks most letters
            sys.stdout.reconfigure(encoding="utf-8")
        self.stdout.write("\n\n".join(texts))
        for reading in readings:
            for gap in reading.gaps:
                # A file that was not read at all is named by its gap, whichever reading carries that.
                within = "" if code_of(gap) == "member_unread" else reading.external_id
                self.stderr.write(": ".join(filter(None, (str(path), within, gap))))
