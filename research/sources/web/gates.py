"""Keeps searches away from a provider that refuses them, since asking on makes a block last longer."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import time

from research.sources.web.providers.base import Busy, Unreachable
from research.text.messages import Message, joined

SHORT_RESTS: tuple[float, ...] = (2, 20)  # seconds, after the first and the second refusal in a row
BLOCKED_REST, OUTAGE_REST, LONGEST_REST = 3600, 300, 86_400
_IN_FLIGHT = 3
_IDLE_SECONDS = 60


class Gate:
    """One provider's state in this process. Thread-safe."""

    def __init__(self, title: str, most_in_flight: int) -> None:
        self.title, self._most = title, most_in_flight
        self._changed = threading.Condition()
        self._in_flight = self._answered = self._refusals = 0
        self._last_answer = self._until = self._unreachable_until = 0.0
        self._cause = ""
        self._is_shared = False

    @property
    def rest(self) -> float:
        """The seconds for which it is still left alone."""
        return max(0, self._until - time())

    @contextmanager
    def passage(self, wait_turn: Callable[[], None], interval: float = 0) -> Iterator[None]:
        """Holds one search. Raises Busy, with nothing sent, while the provider rests."""
        with self._changed:
            self._changed.wait_for(lambda: self.rest or self._in_flight < self._room())
            self._expect_open()
            self._in_flight += 1
            refusals = self._refusals
        try:
            wait_turn()
            if self._refusals > refusals:  # while this one waited
                raise self._resting()
            try:
                yield
            except Busy as busy:
                raise self._note_refusal(busy) from None
            except Unreachable:  # those queued behind it need not each wait a turn to learn the same
                self._unreachable_until = time() + interval
                raise
            self._note_answer(refusals)
        finally:
            with self._changed:
                self._in_flight -= 1
                self._changed.notify_all()

    def share(self, until: float) -> float:
        """Takes the end of the long rest that all processes know of, or 0. Gives a new one to tell them of, or 0."""
        with self._changed:
            if self.rest and self._refusals > len(SHORT_RESTS) and not self._is_shared:
                self._is_shared = True
                return self._until
            if until or self._is_shared:
                self._until, self._is_shared = until, bool(until)
                self._refusals = max(self._refusals, len(SHORT_RESTS) + 1)
            return 0

    def _room(self) -> int:
        """Few at first and more as answers come, so that a provider which blocks early meets no crowd."""
        if time() - self._last_answer > _IDLE_SECONDS:
            self._answered = 0
        return 1 if self._refusals else min(self._most, _IN_FLIGHT * max(1, self._answered - _IN_FLIGHT))

    def _note_answer(self, refusals_before: int) -> None:
        with self._changed:
            self._answered, self._last_answer = self._answered + 1, time()
            if self._refusals == refusals_before:  # an answer to an earlier search says nothing of a later refusal
                self._refusals = 0

    def _note_refusal(self, busy: Busy) -> Busy:
        with self._changed:
            long = BLOCKED_REST if busy.is_block and not busy.retry_after else OUTAGE_REST
            rest = (*SHORT_RESTS, long)[min(self._refusals, len(SHORT_RESTS))]
            self._until = max(self._until, time() + min(LONGEST_REST, max(rest, busy.retry_after)))
            self._refusals, self._answered, self._cause, self._is_shared = self._refusals + 1, 0, str(busy), False
            return self._resting()

    def _expect_open(self) -> None:
        if time() < self._unreachable_until:
            raise Unreachable(self.title)
        if self.rest:
            raise self._resting()

    def _resting(self) -> Busy:
        resting = Message("search_resting", "%(name)s refused several searches, so it is left alone.", name=self.title)
        is_long = self._refusals > len(SHORT_RESTS)
        return Busy(joined(self._cause, resting if is_long else ""), self.rest)
