"""ZIP archives. Their members are only ever held in memory, so a path in one can never name a place on disk."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO
from zipfile import ZipFile, ZipInfo

from research.sources.readers import limits
from research.sources.readers.clutter import is_clutter
from research.sources.readers.formats import CUT_SHORT, LOCKED
from research.sources.readers.members import Member
from research.sources.reading import Unreadable
from research.text.messages import Message

_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800


def list_archive(data: bytes) -> Iterator[Member]:
    archive = ZipFile(BytesIO(data))
    entries = [entry for entry in archive.infolist() if _is_wanted(entry)]
    if not entries:
        raise Unreadable(Message("archive_empty", "The archive holds no files. Check that it is the right one."))
    if all(entry.flag_bits & _ENCRYPTED for entry in entries):
        raise Unreadable(LOCKED)
    for entry in sorted(entries, key=lambda entry: entry.filename):
        yield Member(_path(entry), entry.file_size, partial(unpacked, archive, entry))


def unpacked(archive: ZipFile, entry: ZipInfo) -> bytes:
    limits.check_size(entry.file_size)
    if entry.flag_bits & _ENCRYPTED:
        raise Unreadable(LOCKED)
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)  # with no bound, an entry that lies about its size inflates in full
    except NotImplementedError as error:
        raise Unreadable(
            Message("archive_method", "It is compressed in a way that is not supported. Unpack it, and add the file.")
        ) from error
    except Exception as error:  # each decompressor has an error of its own
        raise Unreadable(CUT_SHORT) from error


def _is_wanted(entry: ZipInfo) -> bool:
    names = re.split(r"[/\\]", entry.filename)
    return bool(names[-1]) and not any(map(is_clutter, names))  # a folder's own entry ends in a slash


def _path(entry: ZipInfo) -> str:
    """macOS and Linux write UTF-8 without saying so."""
    path = entry.filename
    if not entry.flag_bits & _NAMED_IN_UTF8:
        with suppress(UnicodeError):
            path = path.encode("cp437").decode()
    return unicodedata.normalize("NFC", path)
