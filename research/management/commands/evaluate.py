import signal
import traceback
from importlib import import_module
from types import ModuleType
from typing import Any

from django.core.management import CommandError, CommandParser
from rich import box
from rich.console import Console
from rich.table import Table

from research.engine.worker import exit_now
from research.evaluation.tables import tables_of
from research.llm.errors import ModelRefused, ModelUnavailable
from research.management.base import RedraftCommand

KINDS = ("answers", "reports", "compare", "checker", "retrieval")
_WITH_WORKERS = ("answers", "reports")
_GOES_ON = "The same command goes on where it stood."


def _module(kind: str) -> ModuleType:
    return import_module(f"research.management.evaluate.{kind}")


class Command(RedraftCommand):
    help = "Measures Redraft, or a part of it, on a data set."

    def add_arguments(self, parser: CommandParser) -> None:
        kinds = parser.add_subparsers(dest="kind", required=True)
        for kind in KINDS:
            own = kinds.add_parser(kind, help=_module(kind).__doc__, description=_module(kind).__doc__)
            own.add_argument("--json", action="store_true", help="print every figure and item as JSON")
            _module(kind).add_arguments(own)

    def execute(self, *args: Any, **given: Any) -> Any:
        """Once a worker has started, only `exit_now` ends the process."""
        if given["kind"] not in _WITH_WORKERS:
            return super().execute(*args, **given)
        status = 1
        try:
            super().execute(*args, **given)
            status = 0
        except (CommandError, BrokenPipeError) as error:
            self.stderr.write(str(error))
        except Exception:
            traceback.print_exc()
        finally:
            exit_now(status)

    def handle(self, *args: Any, **given: Any) -> None:
        try:
            figures = _module(given["kind"]).run(given)
        except KeyboardInterrupt:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            self.stderr.write(f"Interrupted. {_GOES_ON}")
            exit_now(1)
        except (ModelRefused, ModelUnavailable) as error:
            raise CommandError(f"{error} {_GOES_ON}") from error
        if given["json"]:
            self.print_json(figures)
        else:
            self._print_plainly(figures)

    def _print_plainly(self, figures: dict[str, Any]) -> None:
        for name, figure in figures.items():
            if not isinstance(figure, list | dict | None):
                self.stdout.write(f"{name}: {figure}")
        for reason, count in figures.get("skipped", {}).items():
            self.stdout.write(f"skipped: {count} ({reason})")
        page = Console(markup=False, highlight=False, emoji=False, width=None if self.stdout.isatty() else 160)
        for title, header, rows in tables_of(figures) if "kind" in figures else ():
            table = Table(*header, box=box.SIMPLE_HEAD, show_edge=False)
            for row in rows:
                table.add_row(*row)
            with page.capture() as drawn:
                page.print(table)
            self.stdout.write(f"\n{title}\n{drawn.get()}")
