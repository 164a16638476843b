"""The caller's notifications and webhooks."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from django.shortcuts import get_object_or_404
from ninja import Query, Router, Schema, Status
from pydantic import BaseModel, Field

from research import models
from research.api.errors import answers
from research.api.fields import Given, Number, Words, refuse_other_parameters
from research.api.guards import Call
from research.automation import webhooks
from research.models.notifications import Event
from research.notifications.inbox import inbox_of, mark_read
from research.notifications.wording import headline
from research.teams.addresses import full_url

router = Router(tags=["Notifications"])
_MOST_LISTED = 100


class Wanted(Given):
    unread: bool = False
    before: Number | None = Field(default=None, description="Only those with a lower id, to page back")


class Seen(Given):
    up_to: Number | None = Field(default=None, description="The newest id to mark; by default all")


class Notification(BaseModel):
    id: int
    event: str
    text: str
    url: str
    query_id: UUID
    created: datetime
    is_read: bool


class NewWebhook(Given):
    url: Words
    events: list[Event] = Field(default=list(Event), min_length=1)


class Webhook(Schema):
    id: UUID
    url: str
    events: list[str]
    stopped: str = Field(description="Why nothing is sent to it, if that is so")


class MadeWebhook(Webhook):
    secret: str


class Delivery(Schema):
    id: UUID
    event: str
    state: Literal["pending", "delivered", "failed"]
    tries: int
    error: str
    created: datetime


@router.get("/notifications", response=answers(list[Notification]))
def list_notifications(request: Call, wanted: Query[Wanted]) -> list[Notification]:
    """The newest hundred."""
    refuse_other_parameters(request, wanted)
    found = inbox_of(request.auth)
    found = found.filter(is_read=False) if wanted.unread else found
    found = found.filter(pk__lt=wanted.before) if wanted.before else found
    return [
        Notification(
            id=one.pk,
            event=one.event,
            text=headline(one, str(one.query)),
            url=full_url(one.get_absolute_url(), request),
            query_id=one.query_id,
            created=one.created,
            is_read=one.is_read,
        )
        for one in found[:_MOST_LISTED]
    ]


@router.post("/notifications/read", response=answers(None, 204))
def read_notifications(request: Call, seen: Seen = Seen()) -> Any:  # noqa: B008
    mark_read(request.auth, seen.up_to)
    return Status(204, None)


@router.get("/webhooks", response=answers(list[Webhook]))
def list_webhooks(request: Call) -> Any:
    return list(request.auth.webhooks.all())


@router.post("/webhooks", response=answers(MadeWebhook, 201))
def add_webhook(request: Call, wanted: NewWebhook) -> Any:
    """Only this answer has the signing secret."""
    return Status(201, webhooks.add_webhook(request.auth, wanted.url, wanted.events))


@router.delete("/webhooks/{webhook_id}", response=answers(None, 204))
def delete_webhook(request: Call, webhook_id: UUID) -> Any:
    webhooks.delete_webhook(_own(request, webhook_id))
    return Status(204, None)


@router.post("/webhooks/{webhook_id}/ping", response=answers(Delivery, 201))
def ping_webhook(request: Call, webhook_id: UUID) -> Any:
    """Sends a test, and turns the webhook on if it was off."""
    return Status(201, webhooks.ping(_own(request, webhook_id)))


@router.get("/webhooks/{webhook_id}/deliveries", response=answers(list[Delivery]))
def list_deliveries(request: Call, webhook_id: UUID) -> Any:
    """The newest hundred."""
    return list(_own(request, webhook_id).deliveries.select_related("notification")[:_MOST_LISTED])


def _own(request: Call, webhook_id: UUID) -> models.Webhook:
    return get_object_or_404(request.auth.webhooks, pk=webhook_id)
