"""A file within an archive or a mail."""

from collections.abc import Callable, Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from research.sources.readers.prose import one_line

_LONGEST_PATH = 200


class Member(NamedTuple):
    path: str
    size: int
    load: Callable[[], bytes]  # may raise Unreadable


def held(path: str, content: bytes) -> Member:
    return Member(path, len(content), lambda: content)


def named_apart(members: Iterable[Member]) -> list[Member]:
    """Paths that can be shown, that never climb out of a folder, and of which no two are the same."""
    found: dict[str, Member] = {}
    repeats: dict[PurePosixPath, int] = {}
    for member in members:
        steps = one_line(member.path).replace("\\", "/")[-_LONGEST_PATH:].split("/")
        wanted = PurePosixPath("/".join(step for step in steps if step.strip(". ")) or "unnamed")
        path = str(wanted)
        while path in found:
            repeats[wanted] = repeats.get(wanted, 1) + 1
            path = str(wanted.with_stem(f"{wanted.stem} ({repeats[wanted]})"))
        found[path] = member._replace(path=path)
    return list(found.values())
