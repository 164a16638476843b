"""From blocks back to Markdown."""

from collections.abc import Callable, Iterable
from itertools import pairwise

from research.drafts.draft import Block, Sentence
from research.drafts.parse import cells
from research.text.sentences import space_after

Spell = Callable[[Sentence], str]


def _bare(sentence: Sentence) -> str:
    return sentence.text


def write_blocks(blocks: Iterable[Block], spell: Spell = _bare) -> str:
    """`spell` writes one claim, with whatever markers the caller wants after it."""
    written = ""
    for before, block in pairwise([None, *blocks]):
        assert block is not None
        if before:
            written += "\n" if before.kind == block.kind == "item" else "\n\n"
        written += write_block(block, spell)
    return written


def write_block(block: Block, spell: Spell = _bare) -> str:
    first = block.sentences[0].text
    if block.kind == "heading":
        return f"{'#' * block.depth} {first}"
    if block.kind == "code":
        fence = "```"
        while fence in first:
            fence += "`"
        return f"{fence}{block.marker}\n{first}\n{fence}"
    if block.kind == "table":
        rows = [first, " | ".join("---" for _ in cells(first)), *map(spell, block.claims)]
        return "\n".join(f"| {row} |" for row in rows)
    text = "".join(spell(sentence) + space_after(sentence.text) for sentence in block.sentences).rstrip()
    prefixes = {"item": f"{'    ' * block.depth}{block.marker} ", "quote": "> "}
    return prefixes.get(block.kind, "") + text
