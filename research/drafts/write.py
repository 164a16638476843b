"""From blocks back to Markdown."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from textwrap import indent

from research.drafts.draft import Block, Sentence
from research.drafts.parse import cells, join_cells
from research.text.sentences import space_after

Marks = Callable[[tuple[str, ...]], str]  # the markers for one or more quote ids, such as "[3, 4]"

_INDENT = "    "
# Where a backslash keeps the start of a paragraph from being read as a list, heading, quote, rule or fence.
_BLOCK_START = re.compile(r"^(?:\d{1,9}(?=[.)](?: |$))|(?=>|#{1,6}(?: |$)|[-+*](?: |$)|-[- ]*$|~~~))")


def _unmarked(_: tuple[str, ...]) -> str:
    return ""


def write_blocks(blocks: Iterable[Block], marks: Marks = _unmarked) -> str:
    """Markers follow the sentence, or the table cell, that cites."""
    written, lists, follows_item = "", 0, False
    for block in blocks:
        is_item = block.kind == "item"
        # Indented below an item that has since gone, it would read as code.
        depth = 0 if block.kind == "heading" else min(block.depth, lists)
        if written:
            may_follow = depth < lists or block.marker in ("-", "1.")  # only these can interrupt their parent's text
            written += "\n" if is_item and follows_item and may_follow else "\n\n"
        text = write_block(replace(block, depth=0) if is_item else block, marks)
        written += indent(text, _INDENT * depth, lambda line: line != "\n")
        lists, follows_item = depth + is_item, is_item
    return written


def write_block(block: Block, marks: Marks = _unmarked) -> str:
    first = block.sentences[0].text
    if block.kind == "heading":
        return f"{'#' * block.depth} {first}"
    if block.kind == "code":
        fence = "```"
        while fence in first:
            fence += "`"
        return f"{fence}{block.marker}\n{first}\n{fence}"
    if block.kind == "table":
        rows = [first, " | ".join("---" for _ in cells(first)), *(_row(row, marks) for row in block.claims)]
        return "\n".join(f"| {row} |" for row in rows)
    text = "".join(_marked(s.text, s.cites, marks) + space_after(s.text) for s in block.sentences).rstrip()
    prefixes = {"item": f"{_INDENT * block.depth}{block.marker} ", "quote": "> "}
    return prefixes.get(block.kind, "") + _BLOCK_START.sub(r"\g<0>\\", text)


def _row(row: Sentence, marks: Marks) -> str:
    texts = cells(row.text)
    return join_cells(_marked(*cell, marks) for cell in zip(texts, row.cites_by_cell(len(texts)), strict=True))


def _marked(text: str, cites: tuple[str, ...], marks: Marks) -> str:
    return f"{text} {marks(cites)}".strip(" ") if cites else text
