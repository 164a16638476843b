"""Keeps each file that was read, once by its hash, for as long as an upload or a report's source needs it."""

import logging
from hashlib import sha256
from pathlib import Path
from typing import IO

from django.conf import settings
from filelock import FileLock

from research.models import Source, Upload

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
