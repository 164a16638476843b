"""RTF's syntax: groups in braces, which hold control words, bytes of text and other groups."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from research.sources.readers.formats import CUT_SHORT
from research.sources.reading import Unreadable

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?|\\'(?P<hex>[\da-fA-F]{2})|\\(?P<escaped>[\\{}])"
    rb"|\\(?P<sign>.)|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)


class Word(NamedTuple):
    name: str
    number: int = 1


class Group(list["Group | Word | bytearray"]):
    @property
    def kind(self) -> str:
        """A star before it means that a program which does not know the kind passes over the group."""
        return next((one.name for one in self[:2] if isinstance(one, Word) and one.name != "*"), "")

    def within(self, *kinds: str) -> Iterator["Group"]:
        for one in self:
            if isinstance(one, Group):
                yield from [one] if one.kind in kinds else one.within(*kinds)

    def words(self) -> dict[str, int]:
        found: dict[str, int] = {}
        for one in self:
            found |= one.words() if isinstance(one, Group) else dict([one]) if isinstance(one, Word) else {}
        return found


def parse_rtf(data: bytes) -> Group:
    stack, position = [Group()], data.index(b"{") + 1
    while token := _TOKEN.search(data, position):
        position, group = token.end(), stack[-1]
        if token["brace"] == b"{":
            group.append(inner := Group())
            stack.append(inner)
        elif token["brace"]:
            if len(stack) > 1:  # some programs close a group too many, and go on
                stack.pop()
            elif data.find(b"}", position) < 0:
                return group
        elif token["word"] == b"bin":
            position += max(int(token["number"] or 0), 0)
        elif name := token["word"] or token["sign"]:
            group.append(Word(name.decode("latin-1"), int(token["number"] or 1)))
        else:
            text = bytes.fromhex(token["hex"].decode()) if token["hex"] else token["escaped"] or token["text"]
            if group and isinstance(last := group[-1], bytearray):  # a letter may take two bytes
                last += text
            else:
                group.append(bytearray(text))
    if not data.rstrip(b"\0 \r\n").endswith(b"}"):
        raise Unreadable(CUT_SHORT)
    return stack[0]
