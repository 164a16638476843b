"""From a file's bytes to its text. Readers are imported on first use, as some of their libraries load slowly."""

from research.sources.readers.formats import SUFFIXES, is_binary, recognise
from research.sources.readers.limits import check_size
from research.sources.readers.parts import Walk, gathered, member_bytes
from research.sources.reading import Reading

__all__ = ["SUFFIXES", "member_bytes", "read_bytes", "read_isolated"]
_IN_PROCESS_BYTES = 2_000_000  # a plain file up to this size is not worth the start of a process


def read_bytes(data: bytes, name: str) -> list[Reading]:
    """One reading, or one for each row of a corpus or file within. A file with no title of its own takes its name."""
    return gathered(Walk().parts(data, name))


def read_isolated(data: bytes, name: str, seconds: float | None = None) -> list[Reading]:
    """Like `read_bytes`, but a parser that hangs, crashes or fills the memory only ends a child process.

    `seconds` lowers the time allowed for the whole file.
    """
    check_size(len(data))
    if len(data) <= _IN_PROCESS_BYTES and not is_binary(data) and not recognise(data, name).is_risky:
        return read_bytes(data, name)
    from research.sources.readers.isolation import read_in_child

    return read_in_child(data, name, seconds)
