"""Finds the machine's built-in model, starting it if need be, and queues for it."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from research.llm.builtin.status import Status, is_running, read_status, runs_elsewhere, this_container
from research.llm.endpoint import Endpoint
from research.llm.errors import ModelRefused
from research.text.messages import Message

_DEADLINE = 1800
_children: list[subprocess.Popen[bytes]] = []  # held, because a child lives as long as its input stays open


class RunsElsewhere(ModelRefused):
    """A worker leaves the job to the container that has the model, so that it is in memory only once."""


@contextmanager
def take_turn(folder: Path, wanted: str, say: Callable[[str], None]) -> Iterator[Endpoint]:
    """The model serves one call at a time. `say` gets progress while this waits, and may raise to give up."""
    folder.mkdir(parents=True, exist_ok=True)
    turn = FileLock(folder / "turn.lock")
    while not turn.is_locked:
        with suppress(Timeout):
            turn.acquire(timeout=1)
        if not turn.is_locked:
            say(
                read_status(folder).message
                or Message("builtin_in_use", "Waiting for the built-in model, which another run is using")
            )
    try:
        status = _await_ready(folder, wanted, say)
        say("")
        yield Endpoint(status.url, status.name, status.key, status.window, _DEADLINE, takes_effort=False)
    finally:
        turn.release()


def _await_ready(folder: Path, wanted: str, say: Callable[[str], None]) -> Status:
    child = None
    while True:
        if runs_elsewhere(folder):
            raise RunsElsewhere(
                Message(
                    "builtin_elsewhere",
                    "The built-in model is running in another container. Run this command in that one, or set a "
                    "model on the settings page.",
                )
            )
        running, status = is_running(folder), read_status(folder)
        if running and status.url and psutil.pid_exists(status.pid):
            if status.wanted != wanted:
                raise ModelRefused(
                    Message(
                        "builtin_differs",
                        "Another Redraft on this machine is running %(name)s as its built-in model. Stop that "
                        "one, or give "
                        "both the same REDRAFT_LOCAL_MODEL.",
                        name=status.name,
                    )
                )
            return status
        if child and child.poll() is not None:
            raise ModelRefused(
                read_status(folder).error
                or Message(
                    "builtin_stopped",
                    "The built-in model stopped while starting; %(log)s says why. Check REDRAFT_LOCAL_MODEL and "
                    "the free "
                    "memory, or set OPENAI_API_KEY.",
                    log=folder / "server.log",
                )
            )
        if not running and not child:
            child = _start(folder, wanted)
        elif status.message:
            say(status.message)
        time.sleep(0.25)


def _start(folder: Path, wanted: str) -> subprocess.Popen[bytes]:
    Status(container=this_container()).write(folder)
    command = [sys.executable, "-m", "research.llm.builtin.server", str(folder), wanted]
    with (folder / "server.log").open("wb") as log:
        child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log, start_new_session=True)
    _children[:] = [child]
    return child
