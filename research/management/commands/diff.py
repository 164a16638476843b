from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from rich.console import Console
from rich.text import Text

from research.diff import Comparison, compare_markdown, terminal_lines, terminal_text
from research.management.base import RedraftCommand
from research.sources.readers.decoding import decode
from research.sources.reading import Unreadable

_STYLES = {"same": "", "removed": "red strike", "added": "green underline", "-": "red", "+": "green", "@": "cyan"}


class Command(RedraftCommand):
    help = "Compares two Markdown drafts as prose."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("old", type=Path, metavar="OLD.md")
        parser.add_argument("new", type=Path, metavar="NEW.md")
        parser.add_argument("--json", action="store_true", help="print a row for each block")

    def handle(self, *args: Any, **given: Any) -> None:
        comparison = compare_markdown(_read(given["old"]), _read(given["new"]))
        console = Console(soft_wrap=True, no_color=given["no_color"] or None)
        if given["json"]:
            self.print_json(comparison.as_json())
        elif self.stdout.isatty() and console.color_system and not console.no_color:
            _print_in_colour(console, comparison)
        else:
            self.stdout.write(terminal_text(comparison))


def _read(path: Path) -> str:
    try:
        return decode(path.expanduser().read_bytes())
    except OSError as error:
        raise CommandError(f"{path} cannot be read: {error.strerror}. Give the paths of two Markdown files.") from error
    except Unreadable as error:
        raise CommandError(f"{path}: {error} `redraft read FILE` turns a PDF or Word file into text.") from error


def _print_in_colour(console: Console, comparison: Comparison) -> None:
    for sign, pieces in terminal_lines(comparison):
        words = ((text, _STYLES[sign if sign == "@" else mark]) for text, mark in pieces)
        console.print(Text.assemble((f"{sign} ", _STYLES.get(sign, "")), *words))
