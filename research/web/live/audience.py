"""All the sockets of one process that watch one report: one subscription, and one trip to the database a change."""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any, Protocol
from uuid import UUID

from channels.db import database_sync_to_async
from channels.layers import get_channel_layer
from django.http import Http404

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
    def authorise(self) -> Access: ...
    def parts_for(self, access: Access) -> dict[str, str]: ...
    def offer(self, access: Access, parts: dict[str, str]) -> None: ...
    async def query_streamed(self, event: dict[str, Any]) -> None: ...
    def dismiss(self, *, for_good: bool) -> None: ...


class Audience:
    _open: dict[UUID, "Audience"] = {}
    _next_minor_turn = 0.0

    def __init__(self, query_id: UUID) -> None:
        self.query_id = query_id
        self.readers: set[Reader] = set()
        self.cost = 0.0  # seconds that the last round took
        self.changed, self.urgent = asyncio.Event(), asyncio.Event()
        self.tasks = [asyncio.create_task(self._listen()), asyncio.create_task(self._serve())]

    @classmethod
    def join(cls, query_id: UUID, reader: Reader) -> "Audience":
        audience = cls._open[query_id] = cls._open.get(query_id) or cls(query_id)
        audience.readers.add(reader)
        audience._wake()
        return audience

    def leave(self, reader: Reader) -> None:
        self.readers.discard(reader)
        if not self.readers and self._open.get(self.query_id) is self:
            del self._open[self.query_id]
            for task in self.tasks:
                task.cancel()

    def _wake(self, minor: bool = False) -> None:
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
        while True:
            await _wait(self.changed, _LOOK_ANYWAY_SECONDS)
            if not self.urgent.is_set():
                await _wait(self.urgent, self._book_minor_turn())
            self.changed.clear()
            self.urgent.clear()
            try:
                await self._round()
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

    async def _round(self) -> None:
        readers = list(self.readers)
        shown = await database_sync_to_async(self._render)(readers)
        for reader in readers:
            if reader in shown:
                reader.offer(*shown[reader])
            else:
                reader.dismiss(for_good=True)

    def _render(self, readers: list[Reader]) -> dict[Reader, tuple[Access, dict[str, str]]]:
        """Each reader's access is checked anew. All see the same version, so readers of one role share a rendering."""
        started, allowed = time.monotonic(), {}
        for reader in readers:
            with suppress(Http404):
                allowed[reader] = newest = reader.authorise()
        allowed = {reader: replace(access, query=newest.query) for reader, access in allowed.items()}
        shown = {reader: (access, reader.parts_for(access)) for reader, access in allowed.items()}
        self.cost = time.monotonic() - started
        return shown


async def _wait(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
