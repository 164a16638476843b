"""From a file's bytes to its text. Readers are imported on first use, as some of their libraries load slowly."""

from dataclasses import replace
from importlib import import_module
from pathlib import PurePath

from research.sources.readers.formats import SUFFIXES, Format, recognise
from research.sources.readers.limits import LONGEST_TITLE, check_length
from research.sources.readers.prose import one_line
from research.sources.reading import Reading, Unreadable
from research.text.messages import Message

__all__ = ["SUFFIXES", "read_bytes", "read_isolated"]
_IN_PROCESS_BYTES = 2_000_000  # a plain file up to this size is not worth the start of a process


def read_bytes(data: bytes, name: str) -> list[Reading]:
    """One reading, or one for each row of a corpus. A file with no title of its own takes its name."""
    return _read(data, name, recognise(data, name))


def read_isolated(data: bytes, name: str) -> list[Reading]:
    """Like `read_bytes`, but a parser that hangs, crashes or fills the memory only ends a child process."""
    found = recognise(data, name)
    if not found.is_risky and len(data) <= _IN_PROCESS_BYTES:
        return _read(data, name, found)
    from research.sources.readers.isolation import read_in_child

    return read_in_child(data, name)


def _read(data: bytes, name: str, found: Format) -> list[Reading]:
    reader = getattr(import_module(f"{__name__}.{found.module}"), f"read_{found.module}")
    try:
        result = reader(data)
    except Unreadable:
        raise
    except Exception as error:  # parsers answer damaged input with errors of every type
        raise Unreadable(
            Message("file_damaged", "This %(format)s file is damaged. Save or download it again.", format=found.label)
        ) from error
    readings = [result] if isinstance(result, Reading) else result
    if not any(reading.text for reading in readings):
        raise Unreadable(
            Message(
                "file_without_text",
                "This %(format)s file is empty: it holds no text. Check that it is the right file.",
                format=found.label,
            )
        )
    check_length(sum(len(reading.text) for reading in readings))
    return [replace(reading, title=_title(reading, name)) for reading in readings]


def _title(reading: Reading, name: str) -> str:
    return one_line(reading.title or reading.external_id or PurePath(name).name)[:LONGEST_TITLE]
