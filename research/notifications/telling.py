"""Records who is to be told what. Call it in the action's transaction, so that both happen or neither does."""

from collections.abc import Iterable
from typing import Any

from django.conf import settings

from research.access import readers_of
from research.models import Delivery, MailChoice, Notification, Query, User, Webhook
from research.models.notifications import Event


def tell(
    event: Event, query: Query, people: Iterable[int | None] | None, actor: User | None = None, **about: Any
) -> None:
    """`people` are ids, or None for all who may see the report. Only their webhooks hear what they did themselves."""
    readers = readers_of(query) if people is None else readers_of(query).filter(pk__in=set(filter(None, people)))
    hooks = [hook for hook in Webhook.objects.filter(user__in=readers) if event in hook.events and not hook.stopped]
    told = Notification.objects.bulk_create(
        Notification(user=reader, query=query, event=event, actor=actor, **about)
        for reader in readers
        if reader != actor or any(hook.user_id == reader.pk for hook in hooks)
    )
    by_reader = {notification.user_id: notification for notification in told}
    deliveries = [
        Delivery(notification=by_reader[hook.user_id], webhook=hook) for hook in hooks if hook.user_id in by_reader
    ]
    if settings.SENDS_MAIL:
        unwilling = {
            choice.user_id for choice in MailChoice.objects.filter(user__in=readers) if event in choice.declined
        }
        deliveries += [Delivery(notification=one) for one in told if one.user != actor and one.user_id not in unwilling]
    Delivery.objects.bulk_create(deliveries)
