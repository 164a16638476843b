"""A person's notifications, and which of them they want by mail."""

from collections.abc import Collection
from typing import Any

from django.contrib.auth.signals import user_logged_in
from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils.translation import get_language

from research.access import visible_queries
from research.models import MailChoice, Notification, User
from research.models.notifications import Event


def inbox_of(user: User) -> QuerySet[Notification]:
    theirs = user.notifications.filter(query__in=visible_queries(user)).exclude(actor=user)
    return theirs.select_related("query", "actor", "comment")


def unread_count(user: User) -> int:
    return inbox_of(user).filter(is_read=False).count()


def mark_read(user: User, up_to: int | None = None) -> None:
    """`up_to` is the newest that they were shown, so that one that came meanwhile stays unread."""
    unread = user.notifications.filter(is_read=False)
    (unread if up_to is None else unread.filter(pk__lte=up_to)).update(is_read=True)


def mail_choice_of(user: User) -> MailChoice:
    return MailChoice.objects.filter(user=user).first() or MailChoice(user=user)


def choose_mail(user: User, wanted: Collection[str]) -> None:
    declined = [event for event in Event.values if event not in wanted]
    MailChoice.objects.update_or_create(user=user, defaults={"declined": declined, "language": get_language() or ""})


@receiver(user_logged_in)
def note_language(user: User, language: str = "", **_: Any) -> None:
    """A worker has no browser to ask."""
    MailChoice.objects.update_or_create(user=user, defaults={"language": language or get_language() or ""})
