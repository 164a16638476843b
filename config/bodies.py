"""Decides on a large request before its body is read. Django would first spool all of it to disk, from anyone."""

from collections.abc import Callable
from io import BytesIO
from typing import Any

from channels.db import database_sync_to_async
from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpResponse
from django.utils import translation
from django.utils.translation import gettext as _

from config import refusals
from research.api.guards import ANY_ACCOUNT
from research.connections import DATABASE_DOWN
from research.sources.readers.limits import MAX_BYTES
from research.space import has_room, is_disk_full

Scope = dict[str, Any]


class GuardedBodies:
    def __init__(self, application: Callable[..., Any]) -> None:
        self.application = application

    async def __call__(self, scope: Scope, receive: Any, send: Any) -> None:
        declared, received = int(dict(scope["headers"]).get(b"content-length", 0)), 0
        allowed = settings.DATA_UPLOAD_MAX_MEMORY_SIZE

        async def guarded() -> Any:
            """A body of no declared length is looked at again each time that it has doubled."""
            nonlocal allowed, received
            if (size := max(declared, received)) > allowed:
                if refusal := await _in_language(scope, lambda request: _refusal(request, size)):
                    await _send(refusal, send)
                    return {"type": "http.disconnect"}
                allowed = max(declared, 2 * received)
            message = await receive()
            received += len(message.get("body", b""))
            if not message.get("more_body"):  # Django goes on listening, for the client to hang up
                allowed = max(allowed, received)
            return message

        try:
            await self.application(scope, guarded, send)
        except OSError as error:  # from the spooling, which comes before Django's own handlers
            if not is_disk_full(error):
                raise
            await _send(await _in_language(scope, refusals.disk_is_full), send)


def _refusal(request: ASGIRequest, size: int) -> HttpResponse | None:
    try:
        is_known = _is_signed_in(request)
    except DATABASE_DOWN:
        return refusals.server_error(request)
    if not is_known:
        cure = _("Only someone who is signed in, or has an API token, may send so much.")
        return refusals.refuse(request, 401, _("Sign in first"), cure)
    if request.content_type != "multipart/form-data" or size > settings.DATA_UPLOAD_MAX_NUMBER_FILES * MAX_BYTES:
        return refusals.too_large(request)
    return None if has_room(size) else refusals.disk_is_full(request)


def _is_signed_in(request: ASGIRequest) -> bool:
    request.session = SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
    return bool(ANY_ACCOUNT(request) or get_user(request).is_authenticated)


@database_sync_to_async
def _in_language(scope: Scope, answer: Callable[[ASGIRequest], HttpResponse | None]) -> HttpResponse | None:
    request = ASGIRequest(scope, BytesIO())
    with translation.override(translation.get_language_from_request(request)):
        return answer(request)


async def _send(response: HttpResponse, send: Any) -> None:
    headers = [(name.encode(), value.encode()) for name, value in response.items()]
    await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
    await send({"type": "http.response.body", "body": response.content})
