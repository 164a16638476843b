"""All the sockets of one process that watch one report: one subscription, and one trip to the database a change."""

import asyncio
import logging
import time
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, Protocol
from uuid import UUID

from channels.db import database_sync_to_async
from channels.layers import get_channel_layer
from django.http import Http404
from django.utils import translation

from research import events
from research.access import Access
from research.connections import DATABASE_DOWN

log = logging.getLogger(__name__)
_LOOK_ANYWAY_SECONDS = 10  # pushes can be lost
_RETRY_SECONDS = 1
_GATHER_SECONDS = 0.25  # minor changes that come faster than this go out as one
_MINOR_SHARE = 0.2  # of the time, at most, goes to minor changes; so a busy server shows fewer, and revisions at once
_LONGEST_COST = 0.2


class Reader(Protocol):
    language: str

    @property
    def credential(self) -> Hashable: ...
    def authorise(self) -> Access: ...
    def has_seen(self, access: Access) -> bool: ...
    def render(self, access: Access) -> dict[str, str]: ...
    def offer(self, access: Access, parts: dict[str, str]) -> None: ...
    async def query_streamed(self, event: dict[str, Any]) -> None: ...
    def dismiss(self, *, for_good: bool) -> None: ...


class Audience:
    _open: dict[UUID, "Audience"] = {}
    _next_minor_turn = 0.0

    def __init__(self, query_id: UUID) -> None:
        self.query_id = query_id
        self.readers: set[Reader] = set()
        self.newcomers: set[Reader] = set()
        self.is_stale = False  # for those who were here before
        self.cost = 0.0  # seconds that the last round took
        self.changed, self.urgent = asyncio.Event(), asyncio.Event()
        self.tasks = [asyncio.create_task(self._listen()), asyncio.create_task(self._serve())]

    @classmethod
    def join(cls, query_id: UUID, reader: Reader) -> "Audience":
        audience = cls._open[query_id] = cls._open.get(query_id) or cls(query_id)
        audience.readers.add(reader)
        audience.newcomers.add(reader)
        audience.changed.set()
        audience.urgent.set()
        return audience

    def leave(self, reader: Reader) -> None:
        self.readers.discard(reader)
        self.newcomers.discard(reader)
        if not self.readers and self._open.get(self.query_id) is self:
            del self._open[self.query_id]
            for task in self.tasks:
                task.cancel()

    def _wake(self, minor: bool = False) -> None:
        self.is_stale = True
        self.changed.set()
        if not minor:
            self.urgent.set()

    async def _listen(self) -> None:
        while True:
            try:
                await self._follow(get_channel_layer(), events.group_of(self.query_id))
            except Exception as error:  # Redis is away: look at the rows each second until it is back
                log.info("run=%s cannot be followed: %s", self.query_id, type(error).__name__)
            await asyncio.sleep(_RETRY_SECONDS)
            self._wake()

    async def _follow(self, layer: Any, group: str) -> None:
        channel = await layer.new_channel()
        try:
            await layer.group_add(group, channel)
            self._wake()  # for what changed before the subscription took hold
            while True:
                event = await layer.receive(channel)
                if event["type"] == "query.changed":
                    self._wake(event.get("minor", False))
                else:
                    for reader in list(self.readers):
                        await reader.query_streamed(event)
        finally:
            with suppress(Exception):
                await layer.group_discard(group, channel)

    async def _serve(self) -> None:
        next_look = 0.0
        while True:
            await _wait(self.changed, next_look - time.monotonic())
            if not self.urgent.is_set():
                await _wait(self.urgent, self._book_minor_turn())
            self.changed.clear()
            self.urgent.clear()
            if is_for_all := self.is_stale or time.monotonic() >= next_look:
                next_look = time.monotonic() + _LOOK_ANYWAY_SECONDS
            readers = list(self.readers if is_for_all else self.newcomers)
            self.is_stale, self.newcomers = False, set()
            try:
                await self._round(readers)
            except DATABASE_DOWN:
                await asyncio.sleep(_RETRY_SECONDS)
                self._wake()
            except Exception:
                log.exception("run=%s could not be shown", self.query_id)
                for reader in self.readers:
                    reader.dismiss(for_good=False)

    def _book_minor_turn(self) -> float:
        now = time.monotonic()
        turn = max(now + _GATHER_SECONDS, Audience._next_minor_turn)
        Audience._next_minor_turn = turn + min(self.cost, _LONGEST_COST) / _MINOR_SHARE
        return turn - now

    async def _round(self, readers: list[Reader]) -> None:
        shown = await database_sync_to_async(self._render)(readers)
        for reader in readers:
            if reader in shown:
                reader.offer(*shown[reader])
            else:
                reader.dismiss(for_good=True)

    def _render(self, readers: list[Reader]) -> dict[Reader, tuple[Access, dict[str, str]]]:
        """Each link and each session is checked anew, and rendered for, once, however many sockets it has open."""
        started, checked = time.monotonic(), {}
        for credential, reader in {reader.credential: reader for reader in readers}.items():
            with suppress(Http404):
                checked[credential] = reader, (newest := reader.authorise())
        # All see the same version, so that people with the same rights share a rendering too.
        allowed = {credential: replace(access, query=newest.query) for credential, (_, access) in checked.items()}

        @cache
        def parts(credential: Hashable, language: str) -> dict[str, str]:
            with translation.override(language):
                return checked[credential][0].render(allowed[credential])

        shown = {
            reader: (access, {} if reader.has_seen(access) else parts(reader.credential, reader.language))
            for reader in readers
            if (access := allowed.get(reader.credential))
        }
        self.cost = time.monotonic() - started
        return shown


async def _wait(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
