from typing import Any

from django.core.management import CommandError, CommandParser
from django.utils import timezone

from research.administration import accounts
from research.management.base import WRONG_USAGE, RedraftCommand
from research.management.listing import print_rows

_CHANGES = {
    "disable": (accounts.disable, "is disabled. Its sessions and API tokens have ended, and its runs are paused."),
    "enable": (accounts.enable, "is enabled."),
    "promote": (accounts.promote, "is an admin."),
    "demote": (accounts.demote, "is no admin."),
}


class Command(RedraftCommand):
    help = "Lists the accounts, or disables, enables, promotes, demotes or deletes one."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("change", nargs="?", default="list", choices=["list", *_CHANGES, "delete"])
        parser.add_argument("email", nargs="?", default="", help="for `list`, any part of an address")
        parser.add_argument("--to", metavar="EMAIL", help="who takes over what a deleted account owns")
        parser.add_argument("--erase-unshared", action="store_true", help="first erase what it shared with nobody")
        parser.add_argument("--json", action="store_true", help="print the list as JSON")

    def handle(self, *args: Any, **given: Any) -> None:
        change = given["change"]
        if change != "delete" and (given["to"] or given["erase_unshared"]):
            raise CommandError("--to and --erase-unshared go with `delete`.", returncode=WRONG_USAGE)
        if change == "list":
            rows = [_row(account) for account in accounts.accounts(given["email"])]
            print_rows(self, rows, as_json=given["json"], if_none="No account. `redraft adduser EMAIL` makes one.")
            return
        if not given["email"]:
            raise CommandError(f"Name the account: redraft accounts {change} EMAIL", returncode=WRONG_USAGE)
        user = accounts.find_account(given["email"])
        if change in _CHANGES:
            apply, outcome = _CHANGES[change]
            apply(user)
            self.stdout.write(f"{user} {outcome}")
            return
        if not given["to"] and accounts.needs_heir(user):
            raise CommandError(f"{user} owns reports, documents or a team. Name who takes them over with --to EMAIL.")
        heir = accounts.find_account(given["to"]) if given["to"] else None
        accounts.delete(user, heir, erases_unshared=given["erase_unshared"])
        self.stdout.write(f"{user} is deleted{f', and {heir} has taken over' if heir else ''}.")


def _row(account: Any) -> dict[str, Any]:
    return {
        "email": account.email,
        "admin": account.is_admin,
        "active": account.is_active,
        "reports": account.report_count,
        "collections": account.collection_count,
        "last_sign_in": account.last_login and timezone.localtime(account.last_login).isoformat(timespec="seconds"),
        "teams": [member.team.name for member in account.memberships.all()],
    }
