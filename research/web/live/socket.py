"""Pushes the page's own parts to a reader, whose access is checked again for every push."""

import asyncio
import re
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.security.websocket import WebsocketDenier
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db.models import Exists
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.html import format_html

from research.access import Access, access_to
from research.models import User
from research.web.live.audience import Audience
from research.web.live.parts import render_parts

CLOSED_TO_READER = 4403
_TRY_AGAIN_LATER = 1013  # the page connects anew, and polls meanwhile
_PLAN_TEXT = re.compile(r'"(title|goal)"\s*:\s*"((?:[^"\\]|\\.)*)')


class SameOrigin:
    """Refuses a socket that another site's page opened."""

    def __init__(self, application: Callable[..., Any]) -> None:
        self.application = application

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> Any:
        headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
        origin = headers.get(b"origin", "")
        is_ours = origin and (
            origin in settings.CSRF_TRUSTED_ORIGINS or urlsplit(origin).netloc == headers.get(b"host")
        )
        return await (self.application if is_ours else WebsocketDenier.as_asgi())(scope, receive, send)


class ReportSocket(AsyncWebsocketConsumer):
    channel_layer_alias = ""  # its audience listens for it
    audience: Audience | None = None

    @property
    def credential(self) -> Hashable:
        """Sockets for which this is equal get the same answer from `authorise`."""
        user = self.scope["user"]
        return self.scope["session"].session_key, user.pk, user.password

    def authorise(self) -> Access:
        """Raises Http404 for someone who may not, or may no longer, watch."""
        return access_to(self._still_signed_in(), self.scope["url_route"]["kwargs"]["query_id"])

    def _still_signed_in(self) -> User:
        """A session ends by signing out, by age, by a new password and with its account. One query tells."""
        user = self.scope["user"]
        if not user.is_authenticated:
            raise Http404
        session = Session.objects.filter(pk=self.scope["session"].session_key, expire_date__gt=timezone.now())
        return get_object_or_404(User, Exists(session), pk=user.pk, password=user.password, is_active=True)

    def render(self, access: Access) -> dict[str, str]:
        return render_parts(access)

    async def connect(self) -> None:
        try:
            access = await database_sync_to_async(self.authorise)()
        except Http404:
            await self.close()
            return
        wanted = self.scope["query_string"].decode("latin-1").removeprefix("language=")
        self.language = wanted if wanted in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE
        self.sent: dict[str, str] = {}
        self.streamed: dict[str, str] = {}
        self.seen: tuple[int, int, frozenset[str]] | None = None
        # What waits to go out. Newer replaces older, so a slow reader holds up nobody and piles nothing up.
        self.due_parts: dict[str, str] = {}
        self.due_streams: dict[str, str] = {}
        self.close_code: int | None = None
        self.due = asyncio.Event()
        await self.accept()
        self.sender = asyncio.create_task(self._keep_sending())
        self.audience = Audience.join(access.query.pk, self)

    async def __call__(self, *arguments: Any) -> None:
        try:
            await super().__call__(*arguments)
        finally:  # `disconnect` is skipped when the consumer fails or is cancelled
            if self.audience:
                self.audience.leave(self)
                self.sender.cancel()

    def has_seen(self, access: Access) -> bool:
        return self.seen == (access.query.version, access.role, access.closed)

    def offer(self, access: Access, parts: dict[str, str]) -> None:
        self.seen = (access.query.version, access.role, access.closed)
        if any(self.due_parts.get(name, self.sent.get(name)) != html for name, html in parts.items()):
            self.due_parts |= parts
            self.due.set()

    async def query_streamed(self, event: dict[str, Any]) -> None:
        self.due_streams |= event["parts"]
        self.due.set()

    def dismiss(self, *, for_good: bool) -> None:
        self.close_code = CLOSED_TO_READER if for_good else _TRY_AGAIN_LATER
        self.due.set()

    async def _keep_sending(self) -> None:
        with suppress(OSError, RuntimeError):  # the reader left in mid-send
            while await self.due.wait() and not self.close_code:
                self.due.clear()
                for html in filter(None, self._take_due()):
                    await self.send(html)
            await self.close(self.close_code)

    def _take_due(self) -> tuple[str, str]:
        """Two messages, as a part and the text streamed into it hold the same id."""
        parts, streams, self.due_parts, self.due_streams = self.due_parts, self.due_streams, {}, {}
        fresh = "".join(html for name, html in parts.items() if html.strip() and self.sent.get(name) != html)
        self.sent |= parts
        self.streamed |= streams
        return fresh, self._streamed_html(self.streamed if fresh else streams)  # a part may open a new place

    def _streamed_html(self, parts: dict[str, str]) -> str:
        """Only for the places that the reader's page has open for streamed text."""
        html = ""
        for key, text in parts.items():
            place = "stream-" + key.replace("/", "-")
            if any(f'id="{place}"' in part for part in self.sent.values()):
                if key.startswith("plan"):
                    text = "".join(
                        ("\n" if kind == "title" else ": ") + said for kind, said in _PLAN_TEXT.findall(text)
                    )
                html += format_html('<div id="{}" hx-swap-oob="innerHTML">{}</div>', place, text.strip())
        return html
