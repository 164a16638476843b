"""Reads a file, and each file within it as a part of its own, so that a bad one costs only itself."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import PurePath
from typing import Any, NamedTuple

from research.sources.readers import limits
from research.sources.readers.formats import ARCHIVE, Format, recognise
from research.sources.readers.members import Member, named_apart
from research.sources.readers.prose import one_line
from research.sources.reading import Reading, Unreadable
from research.text.messages import Message, joined

_CAUSES_IN_A_REFUSAL = 3


class Part(NamedTuple):
    path: str  # empty for the outermost file; "mail/offer.eml/terms.pdf" for a file within a file within it
    readings: list[Reading]
    refusal: str = ""


@dataclass
class Walk:
    """One pass through a file. `done` and `failed` let it go on where an earlier process died."""

    done: Collection[str] = ()
    failed: Collection[str] = ()
    announce: Callable[[str], None] = lambda path: None
    members: int = 0
    size: int = 0

    def parts(self, data: bytes, name: str, path: str = "", depth: int = 0) -> Iterator[Part]:
        found = recognise(data, name)
        members = self._admitted(_members(data, found), depth)
        if found != ARCHIVE and path not in self.done:
            yield Part(path, [_placed(reading, name, path) for reading in _readings(data, found)])
        for member in members:
            inner = f"{path}/{member.path}" if path else member.path
            if inner not in self.failed:
                self.announce(inner)
                try:
                    yield from self.parts(member.load(), member.path, inner, depth + 1)
                except Unreadable as refusal:
                    yield Part(inner, [], str(refusal))

    def _admitted(self, members: list[Member], depth: int) -> list[Member]:
        """The limits hold for the outermost file as a whole, or nesting would multiply them."""
        count, size = self.members + len(members), self.size + sum(member.size for member in members)
        if members:
            limits.check_depth(depth + 1)
            limits.check_members(count)
            limits.check_expansion(size)
        self.members, self.size = count, size
        return members


def gathered(parts: Iterable[Part]) -> list[Reading]:
    """The files that were not read become gaps of the first reading."""
    readings: list[Reading] = []
    gaps = []
    length = 0
    for part in parts:
        readings += part.readings
        limits.check_length(length := length + sum(len(reading.text) for reading in part.readings))
        if part.refusal:
            gaps.append(
                Message("member_unread", "%(path)s was not read: %(cause)s", path=part.path, cause=part.refusal)
            )
    if not readings:
        nothing = Message("archive_unread", "No file in this archive could be read.")
        raise Unreadable(joined(nothing, *gaps[:_CAUSES_IN_A_REFUSAL]))
    return [replace(readings[0], gaps=(*readings[0].gaps, *gaps)), *readings[1:]]


def member_bytes(data: bytes, name: str, path: str) -> bytes:
    """The file that a reading with this `external_id` came from. For a corpus row, that is the corpus."""
    found = recognise(data, name)
    if not path or not found.holds_files:
        return data
    members = _members(data, found)
    for member in sorted(members, key=lambda member: -len(member.path)):
        if path == member.path:
            return member.load()
        if path.startswith((f"{member.path}/", f"{member.path}#")):
            return member_bytes(member.load(), member.path, path[len(member.path) + 1 :])
    raise Unreadable(Message("member_missing", "The file no longer holds %(path)s. Add it again.", path=path))


def _members(data: bytes, found: Format) -> list[Member]:
    if not found.holds_files:
        return []
    with _as_damage(found):
        return named_apart(_function("list", found)(data))


def _readings(data: bytes, found: Format) -> list[Reading]:
    read = _function("read", found)
    with _as_damage(found):
        result = read(data)
    readings = [result] if isinstance(result, Reading) else result
    if not any(reading.text for reading in readings):
        empty = Message(
            "file_without_text",
            "This %(format)s file is empty: it holds no text. Check that it is the right file.",
            format=found.label,
        )
        raise Unreadable(joined(empty, *(gap for reading in readings for gap in reading.gaps)))
    limits.check_length(sum(len(reading.text) for reading in readings))
    return readings


def _function(verb: str, found: Format) -> Callable[[bytes], Any]:
    return getattr(import_module(f"{__package__}.{found.module}"), f"{verb}_{found.module}")


@contextmanager
def _as_damage(found: Format) -> Iterator[None]:
    try:
        yield
    except Unreadable:
        raise
    except RecursionError as error:
        raise Unreadable(limits.TOO_INTRICATE) from error
    except Exception as error:  # parsers answer damaged input with errors of every type
        raise Unreadable(
            Message("file_damaged", "This %(format)s file is damaged. Save or download it again.", format=found.label)
        ) from error


def _placed(reading: Reading, name: str, path: str) -> Reading:
    title = one_line(reading.title or reading.external_id or PurePath(name).name)[: limits.LONGEST_TITLE]
    return replace(reading, title=title, external_id="#".join(filter(None, (path, reading.external_id))))
