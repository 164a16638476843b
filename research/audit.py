"""Writes the admins' log. Each way in says who is acting, so that an action need not be told."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.contrib.auth.signals import user_logged_in, user_logged_out, user_login_failed
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from research.models import LogEntry, User
from research.models.log import Action, Via

__all__ = ["Action", "Via", "acting", "actor", "record"]


@dataclass(frozen=True)
class _Origin:
    user: User | None = None
    via: str = Via.SERVER
    address: str = ""


_source: ContextVar[HttpRequest | _Origin | None] = ContextVar("source", default=None)


def record(action: Action, report: UUID | None = None, *, by: User | None = None, **details: object) -> None:
    """Call it in the action's transaction. Admins read `details`: no title, file name, text or secret goes there."""
    origin = _origin()
    who = by or origin.user
    LogEntry.objects.create(
        action=action,
        actor=who.email if who else "",
        via=origin.via,
        address=origin.address[:64],
        report=report,
        details={
            name: value if isinstance(value, int) else str(value)
            for name, value in details.items()
            if value is not None
        },
    )


def actor() -> User | None:
    return _origin().user


@contextmanager
def acting(user: User | None, via: Via, address: str = "") -> Iterator[None]:
    """For a way in that does not pass through Django's middleware."""
    before = _source.set(_Origin(user, via, address))
    try:
        yield
    finally:
        _source.reset(before)


class ActorMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> None:
        _source.set(request)

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        _source.set(None)
        return response


def _origin() -> _Origin:
    source = _source.get() or _Origin()
    if isinstance(source, _Origin):
        return source
    address = source.META.get("REMOTE_ADDR") or ""
    if isinstance(bearer := getattr(source, "auth", None), User):
        return _Origin(bearer, Via.API, address)
    return _Origin(source.user if isinstance(source.user, User) else None, Via.BROWSER, address)


@receiver(user_logged_in)
def _note_sign_in(user: User, **_: Any) -> None:
    record(Action.SIGNED_IN, by=user)


@receiver(user_logged_out)
def _note_sign_out(user: User | None, **_: Any) -> None:
    if user:
        record(Action.SIGNED_OUT, by=user)


@receiver(user_login_failed)
def _note_failure(credentials: dict[str, Any], **_: Any) -> None:
    """Only for an account that exists: anything else in that field may be a mistyped password."""
    if user := User.objects.filter(email=str(credentials.get("email", "")).lower()).first():
        record(Action.SIGN_IN_FAILED, by=user)
