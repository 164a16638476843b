from typing import Any

from django.core.management import CommandError, CommandParser

from research.administration.runs import stop, unfinished_runs
from research.management.base import RedraftCommand
from research.management.listing import print_rows
from research.models import Pass


class Command(RedraftCommand):
    help = "Lists everyone's unfinished runs, or stops one."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--stop", metavar="ID", help="stop this run for good; the start of its id will do")
        parser.add_argument("--json", action="store_true", help="print the list as JSON")

    def handle(self, *args: Any, **given: Any) -> None:
        runs = list(unfinished_runs())
        if given["stop"] is None:
            print_rows(self, list(map(_row, runs)), as_json=given["json"], if_none="Nothing is running or waiting.")
            return
        start = given["stop"].strip().lower()
        named = [run.query_id for run in runs if start and str(run.query_id).startswith(start)]
        if len(named) != 1:
            raise CommandError(f"“{start}” names no one unfinished run. `redraft runs` lists them.")
        stop(named[0])
        self.stdout.write(f"The run {named[0]} is stopped.")


def _row(run: Pass) -> dict[str, Any]:
    return {
        "id": str(run.query_id),
        "status": run.status,
        "kind": run.kind,
        "owner": run.query.owner and run.query.owner.email,
        "started_by": run.payer and run.payer.email,
        "tokens": run.tokens,
        "dollars": round(run.cost, 4),
        "seconds": round(run.elapsed),
    }
