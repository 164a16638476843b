"""Keeps each file that was read, once by its hash, for as long as an upload or a report's source needs it."""

import logging
from collections.abc import AsyncIterator
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import IO

from asgiref.sync import sync_to_async
from django.conf import settings
from django.http import Http404, StreamingHttpResponse
from django.utils.http import content_disposition_header
from filelock import FileLock

from research.models import Source, Upload
from research.space import is_disk_full

log = logging.getLogger(__name__)
_CHUNK = 1 << 20


def original_path(digest: str) -> Path:
    return _folder() / digest


def has_original(digest: str) -> bool:
    return bool(digest) and original_path(digest).is_file()


def is_current(upload: Upload) -> bool:
    """False if the same bytes should be read afresh: older readers read them, or they were not kept."""
    if upload.state in Upload.PENDING:
        return True
    return upload.readers_version == Upload.READERS_VERSION and has_original(upload.digest)


def keep_original(upload: Upload, path: Path) -> None:
    """Call it once the upload is saved, or a purge may take the file. Without its original a text is still of use."""
    try:
        with path.open("rb") as file:
            keep_bytes(upload.digest, file)
    except OSError as error:
        if is_disk_full(error):  # the file waits for room, whole
            raise
        log.warning("upload=%s could not be kept: %s", upload.pk, error)


def keep_bytes(digest: str, file: IO[bytes]) -> bool:
    """Keeps nothing, and says so, if the bytes are not those that the digest names."""
    _folder().mkdir(parents=True, exist_ok=True)
    unfinished, found = _folder() / ".unfinished", sha256()
    with _lock():
        if has_original(digest):
            return True
        try:
            with unfinished.open("wb") as copy:
                while chunk := file.read(_CHUNK):
                    copy.write(chunk)
                    found.update(chunk)
            if found.hexdigest() == digest:
                unfinished.replace(original_path(digest))
        finally:
            unfinished.unlink(missing_ok=True)
    return found.hexdigest() == digest


def download(digest: str, name: str) -> StreamingHttpResponse:
    """Always to be saved, never shown, since an uploaded page could run its scripts as this site."""
    if not has_original(digest):
        raise Http404
    path, name = original_path(digest), " ".join(PurePosixPath(name).name.split())
    headers = {
        "Content-Disposition": content_disposition_header(as_attachment=True, filename=name),
        "Content-Length": path.stat().st_size,
        "Cache-Control": "private, no-store",
    }
    return StreamingHttpResponse(_chunks(path), content_type="application/octet-stream", headers=headers)


async def _chunks(path: Path) -> AsyncIterator[bytes]:
    """Under ASGI, Django would read a plain file whole before it sent any."""
    with path.open("rb") as file:
        while chunk := await sync_to_async(file.read, thread_sensitive=False)(_CHUNK):
            yield chunk


def needed_originals() -> set[str]:
    uploads = Upload.objects.exclude(state=Upload.State.REFUSED).order_by().values_list("digest", flat=True)
    sources = Source.objects.exclude(original="").order_by().values_list("original", flat=True)
    return {*uploads, *sources.distinct()} - {""}


def purge_originals() -> None:
    if not _folder().is_dir():
        return
    with _lock():
        for name in {file.name for file in _folder().iterdir()} - needed_originals():
            original_path(name).unlink(missing_ok=True)


def _folder() -> Path:
    return settings.DATA_DIR / "originals"


def _lock() -> FileLock:
    return FileLock(settings.DATA_DIR / "originals.lock")
