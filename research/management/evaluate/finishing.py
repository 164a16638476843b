"""Sees an evaluation's runs through to their end, working on them too in embedded mode."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Lock
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from research.connections import outwait, release_connection, share_connections
from research.engine import leases
from research.engine.forecast import forecast
from research.engine.worker import start_lookout, start_worker
from research.models import Pass, Status
from research.refusal import Refused
from research.runs import control

_OUTAGES = 10  # waited out in one run, each for a minute or as long as the provider asks
_LOOK_SECONDS = 0.2


class Finisher:
    """`alone` keeps this process to one run at a time, as `redraft ask` does. Otherwise it is an ordinary worker."""

    def __init__(self, say: Callable[[str], None], *, alone: bool) -> None:
        self.say, self.holds = say, alone and settings.EMBEDDED
        self._in_hand: set[UUID] = set()
        self._lock, self._has_worker, self._is_stopped = Lock(), False, False
        share_connections()  # before any other thread has one of its own, which the pool could not take back

    def __call__(self, query_id: UUID, arm: str) -> None:
        for _ in range(_OUTAGES):
            release_connection()
            self._take_up(query_id)
            ended = self._watch(query_id, arm)
            if ended.status != Status.PAUSED:
                self._in_hand.discard(query_id)
                return
            if not (ended.resume_at and ended.calls):
                break
            self.say(f"{arm}: {ended.error}")
            release_connection()
            time.sleep(max(0, (ended.resume_at - timezone.now()).total_seconds()))
        raise Refused(ended.error or "A run of the evaluation was paused.")

    def pause_all(self) -> None:
        with self._lock:
            self._is_stopped = True
            for query_id in list(self._in_hand):
                with suppress(Refused):
                    control.pause(query_id)

    def _take_up(self, query_id: UUID) -> None:
        with self._lock:
            self._in_hand.add(query_id)
            if self._is_stopped:
                control.pause(query_id)
                return
            pass_id = _latest_pass(query_id).pk
            if self.holds:
                leases.holdings.only_pass = pass_id
                leases.renew()
            if not self._has_worker:
                self._has_worker = True
                start_worker(pass_id if self.holds else None) if settings.EMBEDDED else start_lookout()
            with suppress(Refused):  # another worker has just finished it
                control.resume(query_id)

    def _watch(self, query_id: UUID, arm: str) -> Pass:
        seen = None
        while True:
            current = outwait(partial(_latest_pass, query_id))
            if current.status not in (Status.QUEUED, Status.RUNNING):
                return current
            if seen != (seen := (current.notice, current.calls, current.searches)):
                ahead = outwait(partial(forecast, current))
                self.say(f"{arm}: {current.notice or f'{ahead.answered} of {ahead.questions} searches answered'}")
            release_connection()
            time.sleep(_LOOK_SECONDS)


def _latest_pass(query_id: UUID) -> Pass:
    return Pass.objects.filter(query=query_id).latest("pk")
