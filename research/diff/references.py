"""Finds a Markdown file's reference list, which says what each citation number stands for."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from research.drafts.parse import RawBlock
from research.text.languages import REFERENCE_TITLES

_NUMBERED_LINE = re.compile(r"^[ \t]*(?:[-*+] +)?\\?\[\^?(\d{1,4})\\?\]:?[ \t]*", re.MULTILINE)
_ADDRESS = re.compile(r"https?://[^\s<>]+")
_DAY_READ = re.compile(r"\d{4}-\d\d-\d\d")


class Reference(NamedTuple):
    number: str  # empty for a caption above the entries
    text: str

    @property
    def source(self) -> str:
        """Its address; a file has none, and goes by its description."""
        addresses = _ADDRESS.findall(self.text)
        return addresses[-1].rstrip(".,;)/") if addresses else _DAY_READ.sub("", self.text)


def references_by_block(blocks: Sequence[RawBlock], sources: Sequence[str]) -> Iterator[list[Reference]]:
    """For each block, given with its Markdown, the entries that it holds; most hold none."""
    in_list = False
    for block, source in zip(blocks, sources, strict=True):
        found = _references(block, source, in_list) if block.kind in ("paragraph", "item") else []
        yield found
        in_list = _is_title(block.texts[0]) or (in_list and block.kind != "heading")


def _references(block: RawBlock, source: str, in_list: bool) -> list[Reference]:
    caption, *parts = (" ".join(part.split()) for part in _NUMBERED_LINE.split(source))
    entries = [Reference(str(int(number)), text) for number, text in zip(parts[::2], parts[1::2], strict=True)]
    if entries and (in_list or _is_title(caption) or any(_ADDRESS.search(entry.text) for entry in entries)):
        return [Reference("", caption), *entries] if caption else entries
    if in_list and block.marker[:1].isdigit():
        return [Reference(str(int(block.marker[:-1])), block.texts[0])]
    return []


def _is_title(text: str) -> bool:
    return text.strip("*_:：#.0123456789 ").casefold() in REFERENCE_TITLES
