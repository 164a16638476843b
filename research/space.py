"""Whether the disk is full."""

import errno
import logging
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

log = logging.getLogger(__name__)
RESERVE = 5 * 2**20  # no work starts with less, so that work in hand can still be saved
_OF_FILES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# SQLite reports a quota, and want of room for its shared memory, as errors of writing.
_OF_SQLITE = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE)
_OF_POSTGRESQL = "53100"


def free_bytes() -> int:
    return shutil.disk_usage(settings.DATA_DIR).free


def has_room(size: int = 0) -> bool:
    return free_bytes() >= size + RESERVE


def is_disk_full(error: BaseException | None) -> bool:
    """Looks through whatever errors it has been wrapped in."""
    return error is not None and (
        getattr(error, "errno", None) in _OF_FILES
        or getattr(error, "sqlite_errorcode", None) in _OF_SQLITE
        or getattr(error, "sqlstate", None) == _OF_POSTGRESQL
        or is_disk_full(error.__cause__ or error.__context__)
    )


@contextmanager
def if_there_is_room(what: str) -> Iterator[None]:
    """For a write that must not keep a server from starting: people need it up to read, and to delete things."""
    try:
        yield
    except Exception as error:
        if not is_disk_full(error):
            raise
        log.warning("The disk is full, so %s could not be saved. Free some space, and start again.", what)
