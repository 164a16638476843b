"""Where Redraft differs from allauth's defaults."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.http import HttpRequest
from django.urls import reverse

from research import events
from research.access import Visitor, visible_queries
from research.audit import Action, record
from research.automation.webhooks import stop_webhooks
from research.models import Status, User
from research.teams.addresses import full_url

log = logging.getLogger(__name__)
_OBVIOUS = ("account/messages/logged_in.txt", "account/messages/logged_out.txt")


class Adapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def get_reset_password_from_key_url(self, key: str) -> str:
        """Never from the request's Host header, which the stranger who asks for the reset controls."""
        user_id, _, token = key.partition("-")
        return full_url(reverse("account_reset_password_from_key", kwargs={"uidb36": user_id, "key": token}))

    def logout(self, request: HttpRequest) -> None:
        user = request.user
        super().logout(request)
        _stop_streaming_to(user)

    def set_password(self, user: User, password: str | None) -> None:
        """Whoever knew the old password may have made a token."""
        if user.has_usable_password():
            user.api_tokens.all().delete()
            stop_webhooks(user)
        super().set_password(user, password)
        record(Action.PASSWORD_SET if password else Action.PASSWORD_ENDED, by=user)
        _stop_streaming_to(user)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """An error page would tell a stranger that the address has an account."""
        try:
            super().send_mail(template_prefix, email, context)
        except (OSError, ValueError) as error:
            log.warning("A mail could not be sent. Check EMAIL_URL. %s", error)

    def add_message(
        self, request: HttpRequest, level: int, message_template: str | None = None, *args: Any, **kwargs: Any
    ) -> None:
        if message_template not in _OBVIOUS:
            super().add_message(request, level, message_template, *args, **kwargs)


def _stop_streaming_to(user: Visitor) -> None:
    """Streamed text goes out with no check of its own, so open pages are made to show their session again."""
    for query_id in visible_queries(user).filter(status=Status.RUNNING).values_list("pk", flat=True):
        events.look_again(query_id)
