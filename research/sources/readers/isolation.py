"""Reads a file in a child process that is stopped when it takes too long or too much memory."""

import faulthandler
import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import asdict
from datetime import date
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import psutil

from research.sources.readers import limits, read_bytes
from research.sources.reading import Reading, Unreadable
from research.text.messages import Message, from_json, to_json

CHILD = (sys.executable, "-P", "-m", "research.sources.readers.isolation")
_POLL_SECONDS = 0.05
_STOP_SIGNALS = (1, 2, 9, 15)  # HUP, INT, KILL and TERM, not all of which have a name on Windows
_RESTARTS = 2


class _Stopped(Unreadable):
    """By Ctrl-C, a service manager or a lack of memory, which says nothing about the file."""


def read_in_child(data: bytes, name: str) -> list[Reading]:
    for _ in range(_RESTARTS):
        with suppress(_Stopped):
            return _read_once(data, name)
    return _read_once(data, name)


def _read_once(data: bytes, name: str) -> list[Reading]:
    with TemporaryFile() as request:
        request.write(json.dumps(name).encode() + b"\n" + data)
        request.seek(0)
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[3]), *sys.path[1:]])}
        with subprocess.Popen(
            CHILD, stdin=request, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment
        ) as child:
            try:
                reply = json.loads(_watch(child))
            finally:
                child.kill()
    if "refusal" in reply:
        raise Unreadable(from_json(reply["refusal"]))
    return [_revive(**fields) for fields in reply["readings"]]


def _watch(child: subprocess.Popen[bytes]) -> bytes:
    deadline = time.monotonic() + limits.MAX_SECONDS
    while time.monotonic() < deadline:
        with suppress(subprocess.TimeoutExpired):
            output, _ = child.communicate(timeout=_POLL_SECONDS)
            if -child.returncode in _STOP_SIGNALS:
                raise _Stopped(
                    Message(
                        "reader_stopped",
                        "The reader was stopped each time it began. Check the machine's memory, and add it again.",
                    )
                )
            if child.returncode:
                raise Unreadable(
                    Message(
                        "reader_crashed", "The reader crashed on this file, which is probably damaged. Save it again."
                    )
                )
            return output
        with suppress(psutil.NoSuchProcess):
            if psutil.Process(child.pid).memory_info().rss > limits.MAX_MEMORY_BYTES:
                most = limits.MAX_MEMORY_BYTES // limits.MEGABYTE
                raise Unreadable(
                    Message(
                        "reader_needs_memory",
                        "Reading the file needs more than %(size)s MB of memory. Split it into parts.",
                        size=most,
                    )
                )
    raise Unreadable(
        Message(
            "reader_too_slow",
            "Reading the file took more than %(seconds)s seconds. Split it, or save it again.",
            seconds=limits.MAX_SECONDS,
        )
    )


def _revive(published: str | None, page_starts: list[int], links: list[list[str]], **fields: Any) -> Reading:
    return Reading(
        published=date.fromisoformat(published) if published else None,
        page_starts=(*page_starts,),
        links=tuple((label, url) for label, url in links),
        **fields,
    )


def _serve() -> None:
    # Ends a hung child whose parent was killed and so can no longer stop it.
    faulthandler.dump_traceback_later(limits.MAX_SECONDS + 5, exit=True)
    output, sys.stdout = sys.stdout, sys.stderr  # what a library prints must not reach the reply
    name = json.loads(sys.stdin.buffer.readline())
    try:
        reply: dict[str, Any] = {"readings": [asdict(one) for one in read_bytes(sys.stdin.buffer.read(), name)]}
    except Unreadable as refusal:
        reply = {"refusal": to_json(str(refusal))}
    output.write(json.dumps(reply, default=date.isoformat))
    output.flush()


if __name__ == "__main__":
    _serve()
