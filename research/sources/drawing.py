"""Draws one page of an original, in a child process, since a file may crash or hang whatever opens it."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import psutil

from research.sources.children import import_path

CHILD = (sys.executable, "-P", "-m", "research.sources.drawing")
MAX_SECONDS = 30
MAX_MEMORY_BYTES = 1024**3
_LONGEST_SIDE = 2000  # pixels
_POLL_SECONDS = 0.05
_turns = threading.BoundedSemaphore(2)


class Original(NamedTuple):
    path: Path
    name: str
    member: str = ""  # the file meant, if the original is an archive or a mail


class NotDrawn(Exception):
    """The file has no such page, or took too much, or too many others are being drawn."""


def draw_page(original: Original, page: int) -> bytes:
    """A page of a PDF or a frame of an image, counted from 1, as a JPEG."""
    if not _turns.acquire(timeout=MAX_SECONDS):
        raise NotDrawn
    try:
        return _in_child([str(original.path), original.name, original.member, page])
    finally:
        _turns.release()


def _in_child(request: list[object]) -> bytes:
    environment = os.environ | import_path()
    with TemporaryFile() as reply:
        command, nowhere = [*CHILD, json.dumps(request)], subprocess.DEVNULL
        with subprocess.Popen(command, stdin=nowhere, stdout=reply, stderr=nowhere, env=environment) as child:
            _watch(child)
            child.kill()
        if child.returncode:
            raise NotDrawn
        reply.seek(0)
        return reply.read()


def _watch(child: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + MAX_SECONDS
    with suppress(psutil.NoSuchProcess):
        while child.poll() is None and time.monotonic() < deadline:
            if psutil.Process(child.pid).memory_info().rss > MAX_MEMORY_BYTES:
                return
            time.sleep(_POLL_SECONDS)


def _picture(data: bytes, page: int) -> bytes:
    import pypdfium2
    from PIL import Image, ImageOps, UnidentifiedImageError

    try:
        frames = Image.open(BytesIO(data))
    except UnidentifiedImageError:
        document = pypdfium2.PdfDocument(data)
        document.init_forms()
        sheet = document[page - 1]
        picture = sheet.render(scale=_LONGEST_SIDE / max(sheet.get_size())).to_pil()
    else:
        frames.seek(page - 1)
        picture = ImageOps.exif_transpose(frames)
        if picture.mode.startswith("I"):  # sixteen bits, which a plain conversion would turn white
            picture = picture.convert("I").point(lambda value: value / 256)
    picture = picture.convert("RGBA")
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    paper = Image.new("RGB", picture.size, "white")
    paper.paste(picture, mask=picture)
    paper.save(file := BytesIO(), "JPEG", quality=85)
    return file.getvalue()


def _serve() -> None:
    import faulthandler

    from research.sources.readers import member_bytes

    faulthandler.dump_traceback_later(MAX_SECONDS + 5, exit=True)  # in case the parent was killed
    with os.fdopen(os.dup(1), "wb") as output:
        os.dup2(2, 1)  # what a library prints must not reach the reply
        path, name, member, page = json.loads(sys.argv[1])
        output.write(_picture(member_bytes(Path(path).read_bytes(), name, member), page))


if __name__ == "__main__":
    _serve()
