"""Lets a reader with long work, such as OCR, show that it is not stuck, and stop before its time is up."""

import math
import time
from collections.abc import Callable

_deadline = math.inf
_listeners: list[Callable[[], None]] = []


def begin(seconds: float, on_step: Callable[[], None]) -> None:
    """For the child process, which reads one file and ends."""
    global _deadline
    _deadline = time.monotonic() + seconds
    _listeners.append(on_step)


def step() -> None:
    """Starts the time for one step anew."""
    for listener in _listeners:
        listener()


def seconds_left() -> float:
    return _deadline - time.monotonic()
