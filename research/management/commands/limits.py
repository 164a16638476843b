from typing import Any

from django.core.management import CommandError, CommandParser

from research.administration.accounts import find_account
from research.administration.limiting import set_limits
from research.engine.limits import KINDS, Allowance, allowances, default_limits
from research.management.base import WRONG_USAGE, RedraftCommand
from research.management.house import find_team
from research.management.listing import print_rows
from research.models import Installation, Team, User


class Command(RedraftCommand):
    help = "Shows this month's spending against the limits of each person and team, or sets limits."

    def add_arguments(self, parser: CommandParser) -> None:
        whose = parser.add_mutually_exclusive_group()
        whose.add_argument("--person", metavar="EMAIL")
        whose.add_argument("--team", metavar="TEAM", help="its name or number")
        whose.add_argument("--each", choices=["person", "team"], help="the defaults")
        for kind, period in zip(KINDS, ("a month", "a month", "at once"), strict=True):
            parser.add_argument(f"--{kind}", metavar="N", help=f"{period}: a number, `none` or `default`")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **given: Any) -> None:
        people = [find_account(given["person"])] if given["person"] else []
        teams = [find_team(given["team"])] if given["team"] else []
        scopes = [given["each"]] if given["each"] else []
        named: list[User | Team | str] = [*people, *teams, *scopes]
        if typed := {kind: given[kind] for kind in KINDS if given[kind] is not None}:
            if not named:
                raise CommandError("Say whose limits, with --person, --team or --each.", returncode=WRONG_USAGE)
            set_limits(named[0], typed)
        if not named:
            people, teams, scopes = list(User.objects.order_by("email")), list(Team.objects.all()), ["person", "team"]
        rows = [*map(_default_row, scopes), *map(_row, allowances(people, teams))]
        print_rows(self, rows, as_json=given["json"], if_none="")


def _default_row(scope: str) -> dict[str, Any]:
    most = default_limits(scope, Installation.current())
    return {"kind": "default", "name": scope, **most, "spent_dollars": None, "spent_tokens": None}


def _row(allowance: Allowance) -> dict[str, Any]:
    return {
        "kind": "team" if allowance.is_team else "person",
        "name": str(allowance.holder),
        **{kind: getattr(allowance, kind) for kind in KINDS},
        "spent_dollars": round(allowance.spent_dollars, 4),
        "spent_tokens": allowance.spent_tokens,
    }
