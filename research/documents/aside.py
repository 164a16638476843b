"""Does a file's heavy work in a child process, which has a core of its own and is stopped if it takes too much.

The child reaches the database as its parent does. It is told what to call, and answers with an empty line.
"""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pkgutil import resolve_name
from queue import Empty, SimpleQueue
from typing import IO, Self

import django
import psutil
from django.conf import settings
from django.db import connection

from research.connections import DATABASE_DOWN, release_connection
from research.sources.children import import_path
from research.sources.readers import limits
from research.sources.reading import Unreadable
from research.text.messages import Message

CHILD = (sys.executable, "-P", "-m", "research.documents.aside")
MOST_CPU_SECONDS = 600  # its own, so not a wait for a lock, nor for a reader, which has its own caps
_POLL_SECONDS = 0.05


class ChildDied(Exception):
    """It was killed, or lost the database, which may say nothing about the file."""


class Aside:
    """One child, which starts with the first call and serves the later ones too."""

    def __init__(self) -> None:
        self._child: psutil.Popen | None = None
        self._answers: SimpleQueue[bytes] = SimpleQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stop()

    def call(self, function: Callable[..., None], *arguments: str | int) -> None:
        """Raises Unreadable at a cap, and ChildDied."""
        if not settings.WORK_ASIDE or connection.in_atomic_block:  # a child would not see the transaction's rows
            return function(*arguments)
        release_connection()
        request = json.dumps([f"{function.__module__}:{function.__name__}", *arguments])
        try:
            self._await_answer(self._child or self._start(), request)
        except BaseException:
            self._stop()
            raise

    def _start(self) -> psutil.Popen:
        environment = os.environ | import_path()
        pipe = subprocess.PIPE
        # In a session of its own, Ctrl-C passes it by. It ends with its parent.
        self._child = psutil.Popen(CHILD, bufsize=0, stdin=pipe, stdout=pipe, env=environment, start_new_session=True)
        self._answers = SimpleQueue()
        threading.Thread(target=_relay, args=(self._child.stdout, self._answers), daemon=True).start()
        return self._child

    def _await_answer(self, child: psutil.Popen, request: str) -> None:
        with suppress(BrokenPipeError, psutil.NoSuchProcess):
            most_cpu = sum(child.cpu_times()[:2]) + MOST_CPU_SECONDS
            child.stdin.write(f"{request}\n".encode())
            while True:
                with suppress(Empty):
                    if self._answers.get(timeout=_POLL_SECONDS):
                        return
                    break
                _check_caps(child, most_cpu)
        raise ChildDied

    def _stop(self) -> None:
        if child := self._child:
            self._child = None
            _kill_family(child)
            child.stdin.close()
            child.wait()


def _check_caps(child: psutil.Process, most_cpu: float) -> None:
    if child.memory_info().rss > limits.MAX_MEMORY_BYTES:
        raise Unreadable(
            Message(
                "indexing_needs_memory",
                "Indexing the file needs more than %(size)s MB of memory. Split it into parts.",
                size=limits.MAX_MEMORY_BYTES // limits.MEGABYTE,
            )
        )
    if sum(child.cpu_times()[:2]) > most_cpu:
        raise Unreadable(
            Message(
                "indexing_too_slow",
                "Indexing the file took more than %(seconds)s seconds. Split it into parts.",
                seconds=MOST_CPU_SECONDS,
            )
        )


def _relay(pipe: IO[bytes], lines: SimpleQueue[bytes]) -> None:
    """Ends with an empty one."""
    with pipe:
        for line in pipe:
            lines.put(line)
    lines.put(b"")


def _kill_family(parent: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        for process in (*parent.children(recursive=True), parent):
            with suppress(psutil.NoSuchProcess):
                process.kill()


def _end_with_parent(requests: SimpleQueue[bytes]) -> None:
    _relay(os.fdopen(0, "rb"), requests)
    _kill_family(psutil.Process())


def _serve() -> None:
    answers = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)  # what a library prints must not pass for an answer
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_end_with_parent, args=(requests,), daemon=True).start()
    django.setup()
    settings.WORK_ASIDE = False
    with suppress(*DATABASE_DOWN):  # the parent reports an outage
        while request := requests.get():
            name, *arguments = json.loads(request)
            resolve_name(name)(*arguments)
            answers.write(b"\n")


if __name__ == "__main__":
    _serve()
