from argparse import ArgumentTypeError
from datetime import date
from typing import Any
from uuid import UUID

from django.core.management import CommandParser

from research.administration.log import as_json, entries
from research.management.base import RedraftCommand, whole_number
from research.management.listing import print_rows
from research.models.log import Action


class Command(RedraftCommand):
    help = "Prints the log of sign-ins, shares, approvals, exports and deletions, the newest first."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--person", default="", metavar="EMAIL", help="what they did, and what was done to their account")
        add("--action", default="", type=_action, metavar="NAME", help=", ".join(Action.values))
        add("--report", type=UUID, metavar="ID")
        add("--since", type=_day, metavar="DATE", help="such as 2026-01-31")
        add("--last", type=whole_number(1, 10**9), metavar="N", help="only the newest N")
        add("--json", action="store_true")

    def handle(self, *args: Any, **given: Any) -> None:
        found = entries(given["person"], given["action"], given["report"], given["since"])[: given["last"]]
        print_rows(self, list(map(as_json, found)), as_json=given["json"], if_none="The log has nothing like that.")


def _action(text: str) -> str:
    if text and text not in Action.values:
        raise ArgumentTypeError(f"“{text}” is no action. Choose among {', '.join(Action.values)}.")
    return text


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"“{text}” is not a date like 2026-01-31.") from None
