from argparse import ArgumentTypeError
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import CommandParser
from django.urls import reverse

from research.management.base import RedraftCommand
from research.models import User
from research.teams.accounts import ensure_account, password_path
from research.teams.addresses import full_url
from research.teams.identities import unlink
from research.teams.tokens import issue_token


class Command(RedraftCommand):
    help = "Creates an account, and prints a one-time link that sets its password. Works for an existing account too."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email", type=_email)
        parser.add_argument("--admin", action="store_true", help="may change the settings and invite anyone")
        parser.add_argument("--token", action="store_true", help="print only a new API token")
        parser.add_argument("--unlink", action="store_true", help="forget its identity at the OpenID provider")

    def handle(self, *args: Any, **given: Any) -> None:
        user, is_new = ensure_account(given["email"], admin=given["admin"])
        if given["unlink"]:
            unlink(user)
        if given["token"]:
            self.stdout.write(issue_token(user, "Command line"))
            return
        account = f"{'The admin account' if user.is_admin else 'The account'} {user.email}"
        self.stdout.write(f"{account} {'was created' if is_new else 'exists'}.")
        if given["unlink"] or not settings.REDRAFT_PASSWORDS:
            self.stdout.write(f"It can sign in through the provider at {full_url(reverse('account_login'))}")
            return
        self.stdout.write(f"Set its password here, with `redraft serve` running: {full_url(password_path(user))}")


def _email(text: str) -> str:
    try:
        return str(User._meta.get_field("email").clean(text.strip().lower(), None))
    except ValidationError as error:
        raise ArgumentTypeError(f"“{text}” is not an email address like owner@example.com.") from error
