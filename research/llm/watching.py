"""Waits for one reply, keeping its deadline and letting the caller look in, whether or not anything arrives."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from research.llm.endpoint import Endpoint
from research.llm.errors import ModelUnavailable
from research.llm.stream import Reception
from research.method.ports import BadReply
from research.text.messages import Message

_LOOK_EVERY = 0.2
QUIET_SECONDS = 10
_last_heard: dict[str, float] = {}  # by address: when it last sent words to any call of this process


@dataclass(frozen=True)
class Watcher:
    """Each may raise to stop the call."""

    see: Callable[[str], None] = lambda text: None  # five times a second, with the text so far
    say: Callable[[str], None] = lambda notice: None  # "" takes the notice back
    has_served_others: Callable[[float], bool] = lambda seconds: False  # other processes, within that time


class Watch:
    """A server that `may_queue` is not silent while it answers other calls, so the deadline waits for their end."""

    def __init__(self, endpoint: Endpoint, watcher: Watcher, *, may_queue: bool) -> None:
        self.reception = Reception()
        self._endpoint, self._watcher, self._may_queue = endpoint, watcher, may_queue
        self._heard = time.monotonic()
        self._begun: float | None = None
        self._is_quiet = False
        self._wake = threading.Event()

    def take(self, chunk: dict[str, Any]) -> None:
        had_text, length = bool(self.reception.raw), self.reception.length
        self.reception.add(chunk)
        if self.reception.length > length:
            self._heard = _last_heard[self._endpoint.base_url] = time.monotonic()
            self._begun = self._begun or self._heard
        if self.reception.raw and not had_text:
            self._wake.set()

    def await_end(self, request: Future[None]) -> None:
        request.add_done_callback(lambda _: self._wake.set())
        try:
            while not request.done():
                self._wake.wait(_LOOK_EVERY)
                self._wake.clear()
                self._look(request)
            request.result()
        finally:
            request.cancel()

    @property
    def is_in_a_queue(self) -> bool:
        return self._may_queue and not self._begun and _last_heard.get(self._endpoint.base_url, 0) > self._heard

    def _look(self, request: Future[None]) -> None:
        if self.reception.is_looping:
            raise BadReply(Message("reply_repeats", "The model kept repeating itself."))
        if not request.done():  # a reply that is whole has been paid for, so nothing stops it
            self._keep_time()
            self._watcher.see(self.reception.text)

    def _keep_time(self) -> None:
        now, deadline = time.monotonic(), self._endpoint.deadline
        seconds = f"{deadline:g}"
        anyone_heard = max(self._heard, _last_heard.get(self._endpoint.base_url, 0))
        if self._begun and now - self._begun > deadline:
            raise BadReply(
                Message("reply_too_slow", "The model had not finished after %(seconds)s seconds.", seconds=seconds)
            )
        if not self._begun and now - (anyone_heard if self._may_queue else self._heard) > deadline:
            if not (self._may_queue and self._watcher.has_served_others(deadline)):
                raise ModelUnavailable(
                    Message(
                        "model_silent",
                        "%(host)s sent no reply in %(seconds)s seconds. Check the server, or if it is only slow, "
                        "raise REDRAFT_CALL_SECONDS.",
                        host=self._endpoint.host,
                        seconds=seconds,
                    )
                )
            self._heard = now
        is_quiet = now - anyone_heard > QUIET_SECONDS
        if is_quiet != self._is_quiet:
            self._is_quiet = is_quiet
            notice = Message(
                "model_quiet",
                "Waiting for %(host)s, which is sending nothing. The model may be thinking, loading or busy.",
                host=self._endpoint.host,
            )
            self._watcher.say(notice if is_quiet else "")
