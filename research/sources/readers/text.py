"""Plain text, hard-wrapped or with a paragraph on each line."""

import re
from collections.abc import Iterator
from itertools import pairwise

from research.sources.readers.decoding import decode
from research.sources.readers.headers import described, fields_paragraph, split_headers
from research.sources.readers.prose import ENDS_SENTENCE, heading, unwrap
from research.sources.readers.table_scales import Block, with_scales
from research.sources.readers.text_tables import split_table
from research.sources.reading import Reading

_ITEM = re.compile(r"\s*(?:[-*•]|\d{1,2}[.)])\s")
_UNDERLINE = re.compile(r"\s*([-=~*_])\1{2,}\s*")
_WIDEST_WRAP = 132


def read_text(data: bytes) -> Reading:
    fields, body = split_headers(decode(data))
    return described([fields_paragraph(fields), *text_paragraphs(body)], fields)


def text_paragraphs(text: str) -> Iterator[str]:
    return with_scales(_blocks(text))


def _blocks(text: str) -> Iterator[Block]:
    for block in re.split(r"\n\s*\n|\f", text):
        lines, rows = split_table([line.rstrip() for line in block.splitlines() if line.strip()])
        if len(lines) > 1 and _UNDERLINE.fullmatch(lines[1]):
            yield heading(lines.pop(0))
        elif lines and (marked := re.fullmatch(r"#{1,6} (.{1,120})", lines[0])):
            yield heading(marked[1])
            del lines[0]
        yield from _unwrapped([line for line in lines if not _UNDERLINE.fullmatch(line)])
        yield rows


def _unwrapped(lines: list[str]) -> Iterator[str]:
    width = max(map(len, lines), default=0)
    paragraph = lines[:1]
    for before, line in pairwise(lines):
        if _ITEM.match(line) or not _wraps(before, line, width):
            yield unwrap(paragraph)
            paragraph = []
        paragraph.append(line)
    yield unwrap(paragraph)


def _wraps(before: str, line: str, width: int) -> bool:
    """A line was wrapped if its sentence goes on, or if the next word would not have fitted on it."""
    word = line.split()[0]
    if word[0].islower() and not before.endswith(ENDS_SENTENCE):
        return True
    is_full = len(before) + 1 + len(word) > 0.9 * width and len(before.encode()) >= 40
    return is_full and width <= _WIDEST_WRAP
