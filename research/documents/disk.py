"""Finds and reads the files that a person names on the command line."""

import os
from pathlib import Path
from typing import NamedTuple

from research.sources.readers import SUFFIXES
from research.sources.readers.limits import check_size
from research.sources.reading import Unreadable
from research.text.messages import Message

_HIDDEN = (".", "~$")  # the second is how Word and Excel mark a file as open
_NAMED_IN_A_NOTE = 5


class Listing(NamedTuple):
    files: dict[str, Path]  # by their names within the folder
    notes: list[str]  # on what was left out


def list_files(path: Path) -> Listing:
    if not path.is_dir():
        return Listing({_shown(path.name): path}, [])
    found: dict[str, Path] = {}
    errors: list[OSError] = []
    for folder, subfolders, names in os.walk(path, onerror=errors.append):
        subfolders[:] = [name for name in subfolders if not name.startswith(_HIDDEN)]
        paths = (Path(folder, name) for name in names if not name.startswith(_HIDDEN))
        found |= {_shown(file.relative_to(path).as_posix()): file for file in paths}
    files = {name: found[name] for name in sorted(found) if found[name].suffix.lower() in SUFFIXES}
    notes = [f"Skipped {_shown(error.filename)}: {_cannot_open(error)}" for error in errors]
    return Listing(files, notes + _unsupported(sorted(found.keys() - files.keys())))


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


def _unsupported(names: list[str]) -> list[str]:
    if not names:
        return []
    more = f" and {len(names) - _NAMED_IN_A_NOTE} more" if len(names) > _NAMED_IN_A_NOTE else ""
    return [f"Skipped {', '.join(names[:_NAMED_IN_A_NOTE])}{more}: not of a supported type ({' '.join(SUFFIXES)})."]


def _shown(name: str) -> str:
    """A name that is not valid UTF-8 cannot go into a database as it is."""
    return os.fsencode(name).decode(errors="backslashreplace")
