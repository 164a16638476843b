"""Reads a file in a child process that is stopped when it takes too long or too much memory.

The child writes a line of JSON as it begins each part and as it ends it. If it dies on a file within an archive, a new
child goes on with the next one.
"""

import faulthandler
import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from tempfile import TemporaryFile
from typing import IO, Any

import psutil

from research.sources.children import import_path
from research.sources.readers import limits, pace
from research.sources.readers.parts import Part, Walk, gathered
from research.sources.reading import Reading, Region, Unreadable
from research.text.messages import Message, from_json, to_json

CHILD = (sys.executable, "-P", "-m", "research.sources.readers.isolation")
_POLL_SECONDS = 0.05
_STOP_SIGNALS = (1, 2, 9, 15)  # HUP, INT, KILL and TERM, not all of which have a name on Windows
_RESTARTS = 2
_CRASHED = Message("reader_crashed", "The reader crashed on this file, which is probably damaged. Save it again.")


class _Stopped(Unreadable):
    """By Ctrl-C, a service manager or a lack of memory, which says nothing about the file."""


@dataclass
class _Progress:
    seconds: float
    began: float = field(default_factory=time.monotonic)
    parts: list[Part] = field(default_factory=list)
    current: str = ""
    refusal: str = ""
    is_whole: bool = False

    @property
    def seconds_left(self) -> float:
        return self.began + self.seconds - time.monotonic()


def read_in_child(data: bytes, name: str, seconds: float | None = None) -> list[Reading]:
    progress = _Progress(seconds or limits.MAX_TOTAL_SECONDS)
    stops = 0
    while not progress.is_whole:
        try:
            _run(data, name, progress)
        except Unreadable as failure:
            stops += isinstance(failure, _Stopped)
            if not isinstance(failure, _Stopped) or stops > _RESTARTS:
                _give_up_part(progress, failure)
                stops = 0
    if progress.refusal:
        raise Unreadable(progress.refusal)
    return gathered(progress.parts)


def _give_up_part(progress: _Progress, failure: Unreadable) -> None:
    if not progress.current:
        raise failure
    cause = str(failure)
    if progress.seconds_left <= 0:
        progress.is_whole = True
        cause = Message(
            "reader_out_of_time",
            "Reading stopped here after %(seconds)s seconds, so the files after it were not read either."
            " Unpack them, and add them as a folder.",
            seconds=round(progress.seconds),
        )
    progress.parts.append(Part(progress.current, [], cause))


def _run(data: bytes, name: str, progress: _Progress) -> None:
    done = [part.path for part in progress.parts if not part.refusal]
    failed = [part.path for part in progress.parts if part.refusal]
    progress.current = ""
    with TemporaryFile() as request, TemporaryFile() as reply:
        request.writelines([json.dumps([name, done, failed, progress.seconds_left]).encode(), b"\n", data])
        request.seek(0)
        environment = os.environ | import_path()
        environment["MALLOC_MMAP_THRESHOLD_"] = "1000000"  # or glibc keeps OCR's large buffers after they are freed
        with subprocess.Popen(CHILD, stdin=request, stdout=reply, stderr=subprocess.DEVNULL, env=environment) as child:
            try:
                _watch(child, reply, progress)
            finally:
                child.kill()
                child.wait()
                _take(reply, progress)
    if not progress.is_whole:
        raise Unreadable(_CRASHED)


def _watch(child: subprocess.Popen[bytes], reply: IO[bytes], progress: _Progress) -> None:
    written, last_step = 0, time.monotonic()
    while progress.seconds_left > 0 and time.monotonic() - last_step < limits.MAX_SECONDS:
        with suppress(subprocess.TimeoutExpired):
            if -child.wait(_POLL_SECONDS) in _STOP_SIGNALS:
                raise _Stopped(
                    Message(
                        "reader_stopped",
                        "The reader was stopped each time it began. Check the machine's memory, and add it again.",
                    )
                )
            return
        if (size := os.fstat(reply.fileno()).st_size) > written:
            written, last_step = size, time.monotonic()
        # Memory in use, not address space, of which OCR reserves far more than it touches.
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
            seconds=limits.MAX_SECONDS if progress.seconds_left > 0 else round(progress.seconds),
        )
    )


def _take(reply: IO[bytes], progress: _Progress) -> None:
    reply.seek(0)
    for line in reply:
        match json.loads(line) if line.endswith(b"\n") else None:
            case {"begins": path}:
                progress.current = path
            case {"path": path, "readings": readings, "refusal": refusal}:
                progress.parts.append(Part(path, [_revive(fields) for fields in readings], from_json(refusal)))
            case {"ends": refusal}:
                progress.is_whole, progress.refusal = True, from_json(refusal)


def _revive(fields: dict[str, Any]) -> Reading:
    regions = (Region(*region)._replace(run=tuple(region[-1])) for region in fields["regions"])
    fields |= {
        "published": date.fromisoformat(fields["published"]) if fields["published"] else None,
        "page_starts": tuple(fields["page_starts"]),
        "links": tuple(map(tuple, fields["links"])),
        "regions": tuple(region._replace(box=(*region.box,)) if region.box else region for region in regions),
        "gaps": tuple(map(from_json, fields["gaps"])),
    }
    return Reading(**fields)


def _plain(value: Any) -> Any:
    """Dates, and NumPy's numbers."""
    return value.isoformat() if isinstance(value, date) else value.item()


def _serve() -> None:
    output = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # what a library prints, in Python or in C, must not reach the reply
    parent = psutil.Process().parent()

    def send(**line: Any) -> None:
        # Both end a child whose parent was killed and so can no longer stop it.
        faulthandler.dump_traceback_later(limits.MAX_SECONDS + 5, exit=True)
        if parent is None or not parent.is_running():
            os._exit(1)
        print(json.dumps(line, default=_plain), file=output, flush=True)

    name, done, failed, seconds = json.loads(sys.stdin.buffer.readline())
    pace.begin(seconds, send)
    pace.step()
    length = 0
    try:
        for part in Walk(set(done), set(failed), lambda path: send(begins=path)).parts(sys.stdin.buffer.read(), name):
            limits.check_length(length := length + sum(len(one.text) for one in part.readings))
            readings = [vars(one) | {"gaps": [*map(to_json, one.gaps)]} for one in part.readings]
            send(path=part.path, readings=readings, refusal=to_json(part.refusal))
        send(ends="")
    except Unreadable as refusal:
        send(ends=to_json(str(refusal)))


if __name__ == "__main__":
    _serve()
