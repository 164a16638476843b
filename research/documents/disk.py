"""Finds and reads the files that a person names on the command line."""

import os
from collections import deque
from pathlib import Path
from stat import S_ISDIR
from typing import NamedTuple

from research.sources.readers import SUFFIXES
from research.sources.readers.clutter import is_clutter
from research.sources.readers.limits import check_size
from research.sources.reading import Unreadable
from research.text.messages import Message

UNSUPPORTED = Message("type_not_read", "Files of this type are not read. Save it as PDF, Word, Excel or text.")
_LINK_ABOVE = Message(
    "link_above", "It links to a folder that holds this one, and was left out. To read that folder, name it instead."
)


class Listing(NamedTuple):
    files: dict[str, Path]  # by their names within the folder
    left_out: dict[str, str]  # why, by name
    twins: dict[str, str]  # links to a folder that is read under another name


def list_files(path: Path) -> Listing:
    """Follows links to folders, and reads each folder once, under its own name if it has one here."""
    if not path.is_dir():
        return Listing({_shown(path.name): path}, {}, {})
    listing, root = Listing({}, {}, {}), path.resolve()
    seen: dict[Path, str] = {}
    folders = deque([path])
    while folders:
        folder = folders.popleft()
        name, real = _shown(folder.relative_to(path).as_posix()), folder.resolve()
        if real in seen:
            listing.twins[name] = seen[real]
        elif real in root.parents:
            listing.left_out[name] = _LINK_ABOVE
        else:
            seen[real] = name
            for inner in _enter(folder, path, listing):
                (folders.append if inner.is_symlink() else folders.appendleft)(inner)
    return listing._replace(files=dict(sorted(listing.files.items())))


def _enter(folder: Path, root: Path, listing: Listing) -> list[Path]:
    """Lists its files, and gives its folders."""
    try:
        entries = sorted(entry for entry in folder.iterdir() if not is_clutter(entry.name))
    except OSError as error:
        listing.left_out[_shown(folder.relative_to(root).as_posix())] = _cannot_open(error)
        return []
    folders = []
    for entry in entries:
        name = _shown(entry.relative_to(root).as_posix())
        try:
            if S_ISDIR(entry.stat().st_mode):
                folders.append(entry)
            elif entry.suffix.lower() in SUFFIXES:
                listing.files[name] = entry
            else:
                listing.left_out[name] = UNSUPPORTED
        except OSError as error:  # such as a link to a drive that is not there
            listing.left_out[name] = _cannot_open(error)
    return folders


def load(path: Path) -> bytes:
    """An oversized file is refused by its size, without loading it."""
    try:
        check_size(path.stat().st_size)
        if not path.is_file():
            raise Unreadable(Message("not_a_file", "It is a folder or a device, not a file. Name a file."))
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(_cannot_open(error)) from error


def _cannot_open(error: OSError) -> str:
    return Message(
        "file_not_opened", "It cannot be opened (%(cause)s). Check the path and its permissions.", cause=error.strerror
    )


def _shown(name: str) -> str:
    """A name that is not valid UTF-8 cannot go into a database as it is."""
    return os.fsencode(name).decode(errors="backslashreplace")
