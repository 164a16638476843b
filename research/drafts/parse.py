"""The one parser from Markdown to blocks and sentences."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from research.drafts.draft import Block, BlockKind, Sentence
from research.drafts.markers import Marker, lift_markers
from research.text.sentences import sentence_spans, space_after

# Without "reference", a line such as "[1]: https://…" stays text and does not vanish.
_BLOCKS = MarkdownIt("js-default").disable(["reference", "inline"])
_CELL_BORDER = re.compile(r"(?<!\\)\|")


class RawBlock(NamedTuple):
    """A block before it is cut into sentences."""

    kind: BlockKind
    texts: tuple[str, ...]  # inline Markdown with its markers: a table's rows, or else one text
    lines: tuple[int, int]  # where it stands in the document
    marker: str = ""
    depth: int = 0


def split_blocks(markdown: str) -> list[RawBlock]:
    return list(_walk(SyntaxTreeNode(_BLOCKS.parse(markdown)), "paragraph", "", -1))


def parse_blocks(markdown: str) -> list[Block]:
    """Ids are empty, and `cites` and `premises` hold the markers' labels; the caller resolves both."""
    blocks = (Block("", raw.kind, sentences_of(raw), raw.marker, raw.depth) for raw in split_blocks(markdown))
    return [block for block in blocks if block.sentences]


def cells(row: str) -> list[str]:
    """The cells of a table row's text, as inline Markdown."""
    return [cell.strip().replace("\\|", "|") for cell in _CELL_BORDER.split(row)]


def join_cells(row: Iterable[str]) -> str:
    return " | ".join(cell.replace("|", "\\|") for cell in row)


def _walk(parent: SyntaxTreeNode, kind: BlockKind, marker: str, depth: int) -> Iterator[RawBlock]:
    for node in parent.children:
        lines = node.map or (0, 0)
        if node.type == "paragraph":
            yield RawBlock(kind, (_unwrap(node.children[0].content),), lines, marker, depth if marker else 0)
            if marker:
                kind, marker = "paragraph", ""
        elif node.type == "heading":
            yield RawBlock("heading", (_unwrap(node.children[0].content),), lines, depth=int(node.tag[1]))
        elif node.type in ("fence", "code_block"):
            yield RawBlock("code", (node.content.rstrip("\n"),), lines, node.info.strip())
        elif node.type == "table":
            yield RawBlock("table", tuple(_row(row) for part in node.children for row in part.children), lines)
        elif node.type == "list_item":
            yield from _walk(node, "item", f"{node.info}." if node.info else "-", depth + 1)
        elif node.type == "blockquote":
            yield from _walk(node, "quote", "", depth)
        else:
            yield from _walk(node, kind, "", depth)


def _row(row: SyntaxTreeNode) -> str:
    return join_cells(cell.children[0].content for cell in row.children)


def _unwrap(text: str) -> str:
    lines = [line.strip() for line in text.split("\n")]
    return "".join(line + space_after(line) for line in lines).strip()


def sentences_of(raw: RawBlock) -> tuple[Sentence, ...]:
    if raw.kind == "code":
        return (Sentence("", raw.texts[0]),)
    if raw.kind in ("table", "heading"):
        return tuple(_sentence(*lift_markers(text)) for text in raw.texts)
    text, markers = lift_markers(raw.texts[0])
    spans = sentence_spans(text)
    # A marker belongs to the last sentence that began before it.
    owners = [max(0, sum(start < marker.position for start, _ in spans) - 1) for marker in markers]
    return tuple(
        _sentence(text[start:end], [marker for marker, owner in zip(markers, owners, strict=True) if owner == index])
        for index, (start, end) in enumerate(spans)
    )


def _sentence(text: str, markers: list[Marker]) -> Sentence:
    def labels(inferred: bool) -> tuple[str, ...]:
        return tuple(dict.fromkeys(label for m in markers if m.inferred == inferred for label in m.labels))

    return Sentence("", text.strip(), cites=labels(False), premises=labels(True))
