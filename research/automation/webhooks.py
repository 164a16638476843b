"""A person's webhooks, and the signed calls to them, as the Standard Webhooks specification has them."""

import json
import secrets
from base64 import b64encode
from collections.abc import Collection
from http import HTTPStatus
from typing import Any

import standardwebhooks
from django.conf import settings
from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from research.audit import Action, record
from research.automation.undelivered import Undelivered
from research.connections import release_connection
from research.models import Delivery, Notification, User, Webhook
from research.models.notifications import LONGEST_URL, Event
from research.notifications.wording import headline, outside_detail, outside_name
from research.refusal import Refused
from research.sources.web.addresses import PrivateHosts, may_be_public
from research.sources.web.fetch import Fetcher, NotFetched, web_address
from research.teams.addresses import full_url
from research.text.messages import Message, code_of
from research.tools.webcache import network

MOST_WEBHOOKS = 10
_SECONDS_TO_ANSWER = 15
_SUSPECT = Message(
    "webhook_suspect", "It was turned off by a new password or a disabled account. Check that it is yours."
)
_PRIVATE = Message("webhook_private", "The address is private. An admin can allow its host in REDRAFT_WEBHOOK_HOSTS.")
_GONE = Message("webhook_gone", "It was turned off, as the receiver answered 410 Gone.")


@transaction.atomic
def add_webhook(user: User, url: str, events: Collection[str]) -> Webhook:
    url, host = _checked(url.strip())
    if not events:
        raise Refused(_("Choose at least one event."))
    theirs = User.objects.select_for_update(no_key=True).get(pk=user.pk).webhooks
    if theirs.filter(url=url).exists():
        raise Refused(_("You have a webhook at that address already. Delete it first."))
    if theirs.count() >= MOST_WEBHOOKS:
        raise Refused(_("You may have %(most)d webhooks. Delete one first.") % {"most": MOST_WEBHOOKS})
    record(Action.WEBHOOK_MADE, by=user, host=host)  # the path is often the receiver's secret
    secret = f"whsec_{b64encode(secrets.token_bytes(32)).decode()}"
    return theirs.create(url=url, secret=secret, events=[event for event in Event.values if event in events])


@transaction.atomic
def delete_webhook(webhook: Webhook) -> None:
    record(Action.WEBHOOK_DELETED, by=webhook.user, host=web_address(webhook.url).host)
    webhook.delete()


@transaction.atomic
def ping(webhook: Webhook) -> Delivery:
    """Turns it on if it was off. A test is tried only once, as someone is waiting for the result."""
    Webhook.objects.filter(pk=webhook.pk).update(stopped="")
    pending = webhook.deliveries.filter(state=Delivery.State.PENDING)
    return pending.filter(notification=None).first() or webhook.deliveries.create()


def stop_webhooks(user: User) -> None:
    """When their tokens end. Whoever had a token or the old password may have added one."""
    user.webhooks.update(stopped=_SUSPECT)


def call_webhook(webhook: Webhook, delivery: Delivery) -> None:
    if webhook.stopped:
        raise Undelivered(webhook.stopped, is_final=True)
    data = _data_of(delivery.notification) if delivery.notification else {}
    body = json.dumps({"type": delivery.event, "timestamp": delivery.created.isoformat(), "data": data}).encode()
    now, message_id = timezone.now(), str(delivery.pk)
    headers = {
        "Content-Type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": standardwebhooks.Webhook(webhook.secret).sign(message_id, now, body),
    }
    fetcher = Fetcher(settings.REDRAFT_WEBHOOK_HOSTS, max_seconds=_SECONDS_TO_ANSWER, network=network())
    release_connection()
    try:
        status = fetcher.post(webhook.url, body, headers)
    except NotFetched as error:
        reason = _PRIVATE if code_of(str(error)) == "address_private" else str(error)
        raise Undelivered(reason, is_final=not delivery.notification) from error
    if status == HTTPStatus.GONE:
        Webhook.objects.filter(pk=webhook.pk).update(stopped=_GONE)
    if not 200 <= status < 300:
        answered = Message("webhook_refused", "The receiver answered %(status)s. Only 2xx counts.", status=status)
        raise Undelivered(answered, is_final=status == HTTPStatus.GONE or not delivery.notification)


def _data_of(notification: Notification) -> dict[str, Any]:
    name = outside_name(notification.query)
    with translation.override("en"):
        return {
            "text": headline(notification, name),
            "detail": outside_detail(notification),
            "url": full_url(notification.get_absolute_url()),
            "query_id": str(notification.query_id),
            "name": name,
            "actor": notification.actor.email if notification.actor else None,
            "status": notification.status or None,
            "revision": notification.revision,
            "earlier_revision": notification.earlier_revision,
            "comment_id": notification.comment_id,
        }


def _checked(text: str) -> tuple[str, str]:
    """The address and its host, judged by their form. Where a name leads is checked at every call."""
    try:
        url = web_address(text)
    except NotFetched:
        raise Refused(_("That is no web address. Write it as https://example.com/hook.")) from None
    if len(str(url)) > LONGEST_URL:
        raise Refused(_("The address is longer than %(most)d characters. Use a shorter one.") % {"most": LONGEST_URL})
    if "@" in text.split("/")[2]:
        raise Refused(_("Leave the name and password out of the address. The signature shows who is calling."))
    is_public = url.scheme == "https" and may_be_public(url.raw_host.decode())
    if not (is_public or url in PrivateHosts(settings.REDRAFT_WEBHOOK_HOSTS)):
        raise Refused(
            _("A webhook needs https and a public host name. An admin can allow another in REDRAFT_WEBHOOK_HOSTS.")
        )
    return str(url), url.host
