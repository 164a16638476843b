"""Sends what is due, by mail or to a webhook, and tries again later if that fails."""

import logging
from datetime import timedelta
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from research.access import visible_queries
from research.automation.mail import send_mail
from research.automation.undelivered import Undelivered
from research.automation.webhooks import call_webhook
from research.connections import DATABASE_DOWN
from research.engine.advancing import own_error
from research.models import Delivery, Notification

log = logging.getLogger(__name__)
WAITS = [timedelta(seconds=seconds) for seconds in (5, 60, 300, 1800, 2 * 3600, 6 * 3600, 16 * 3600)]
LEASE = timedelta(minutes=3)  # longer than a try can take
KEPT_FOR = timedelta(days=90)


def waiting_destinations() -> set[UUID | None]:
    """The ids of webhooks, and None for the mail server."""
    return set(_due().values_list("webhook", flat=True))


def deliver_to(destination: UUID | None) -> None:
    while delivery := _due().filter(webhook=destination).order_by("due").first():
        delivery.tries += 1
        # Of several workers, one finds the count as it was. If that one dies, the delivery falls due again.
        if (
            _due()
            .filter(pk=delivery.pk, tries=delivery.tries - 1)
            .update(tries=delivery.tries, due=timezone.now() + LEASE)
        ):
            _try(delivery)


def forget_old() -> None:
    cutoff = timezone.now() - KEPT_FOR
    Notification.objects.filter(created__lt=cutoff).delete()
    Delivery.objects.filter(notification=None, created__lt=cutoff).delete()


def _due() -> QuerySet[Delivery]:
    return Delivery.objects.filter(state=Delivery.State.PENDING, due__lte=timezone.now())


def _try(delivery: Delivery) -> None:
    row, told = Delivery.objects.filter(pk=delivery.pk, tries=delivery.tries), delivery.notification
    if told and not (told.user.is_active and visible_queries(told.user).filter(pk=told.query_id).exists()):
        row.delete()
        return
    try:
        _send(delivery)
    except Undelivered as fault:
        if fault.is_final or delivery.tries > len(WAITS):
            row.update(state=Delivery.State.FAILED, error=str(fault))
        else:
            row.update(due=timezone.now() + WAITS[delivery.tries - 1], error=str(fault))
    else:
        row.update(state=Delivery.State.DELIVERED, error="")


def _send(delivery: Delivery) -> None:
    try:
        if delivery.webhook:
            call_webhook(delivery.webhook, delivery)
        else:
            send_mail(delivery)
    except (Undelivered, *DATABASE_DOWN):
        raise
    except Exception as error:  # it counts as a try, or one bad row would be taken up for ever
        log.exception("delivery=%s failed", delivery.pk)
        raise Undelivered(own_error(error)) from error
