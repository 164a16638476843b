"""The one parser from Markdown to blocks and sentences."""

import re
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from research.drafts.draft import Block, BlockKind, Sentence
from research.drafts.markers import Marker, lift_markers
from research.text.inline import LINE_BREAK, VERBATIM
from research.text.sentences import sentence_spans, space_after

# Without "reference", a line such as "[1]: https://…" stays text and does not vanish.
_BLOCKS = MarkdownIt("js-default").disable(["reference", "inline"])
CELL_BORDER = re.compile(r"(?<!\\)\|")
_LINE_BREAK = re.compile(rf"({VERBATIM})| *{LINE_BREAK} *")


class RawBlock(NamedTuple):
    """A block before it is cut into sentences."""

    kind: BlockKind
    texts: tuple[str, ...]  # inline Markdown with its markers: a table's rows, or else one text
    lines: tuple[int, int]  # where it stands in the document
    marker: str = ""
    depth: int = 0


def split_blocks(markdown: str) -> list[RawBlock]:
    return list(_walk(SyntaxTreeNode(_BLOCKS.parse(markdown)), "paragraph", 0))


def parse_blocks(markdown: str) -> list[Block]:
    """Ids are empty, and `cites` and `premises` hold the markers' labels; the caller resolves both.

    A row's `cell_cites` and `cites` hold the labels of both kinds of marker.
    """
    blocks = (Block("", raw.kind, sentences_of(raw), raw.marker, raw.depth) for raw in split_blocks(markdown))
    return [block for block in blocks if block.sentences]


def cells(row: str) -> list[str]:
    """The cells of a table row's text, as inline Markdown in which "<br>" has become a line feed."""
    unescaped = (cell.replace("\\|", "|") for cell in CELL_BORDER.split(row))
    return [_LINE_BREAK.sub(lambda found: found[1] or "\n", cell).strip() for cell in unescaped]


def join_cells(row: Iterable[str]) -> str:
    return " | ".join(cell.replace("|", "\\|").replace("\n", "<br>") for cell in row)


def _walk(parent: SyntaxTreeNode, kind: BlockKind, depth: int) -> Iterator[RawBlock]:
    counter = count(1)
    for node in parent.children:
        lines = node.map or (0, 0)
        if node.type == "paragraph":
            yield RawBlock(kind, (_unwrap(node.children[0].content),), lines, depth=depth)
        elif node.type == "heading":
            yield RawBlock("heading", (_unwrap(node.children[0].content),), lines, depth=int(node.tag[1]))
        elif node.type in ("fence", "code_block"):
            yield RawBlock("code", (node.content.rstrip("\n"),), lines, node.info.strip(), depth)
        elif node.type == "table":
            rows = tuple(_row(row) for part in node.children for row in part.children)
            yield RawBlock("table", rows, lines, depth=depth)
        elif node.type == "blockquote":
            yield from _walk(node, "quote", depth)
        elif node.type in ("bullet_list", "ordered_list"):
            if _is_all_ones(node) and not _resumes(node):
                counter = count(1)
            for item in node.children:
                number = next(counter) if _is_all_ones(node) else item.info
                yield from _item(item, f"{number}." if number else "-", depth)


def _item(item: SyntaxTreeNode, marker: str, depth: int) -> Iterator[RawBlock]:
    for raw in _walk(item, "paragraph", depth + 1):
        if marker and raw.kind in ("paragraph", "heading"):
            raw, marker = raw._replace(kind="item", marker=marker, depth=depth), ""
        yield raw


def _is_all_ones(node: SyntaxTreeNode) -> bool:
    """Such a list leaves the counting to its reader."""
    return node.type == "ordered_list" and all(item.info == "1" for item in node.children)


def _resumes(ones: SyntaxTreeNode) -> bool:
    """Whether it goes on from a list of ones that a step's unindented code, bullets or remark cut short."""
    node, has_remark = ones.previous_sibling, False
    while node and node.type not in ("ordered_list", "heading", "hr"):
        has_remark |= node.type == "paragraph"
        node = node.previous_sibling
    return bool(node and _is_all_ones(node) and (not has_remark or len(node.children) == 1))


def _row(row: SyntaxTreeNode) -> str:
    return join_cells(cell.children[0].content for cell in row.children)


def _unwrap(text: str) -> str:
    lines = [line.strip() for line in text.split("\n")]
    return "".join(line + space_after(line) for line in lines).strip()


def sentences_of(raw: RawBlock) -> tuple[Sentence, ...]:
    if raw.kind == "code":
        return (Sentence("", raw.texts[0]),)
    if raw.kind == "table":
        return tuple(map(_row_sentence, raw.texts))
    if raw.kind == "heading":
        return (_sentence(*lift_markers(raw.texts[0])),)
    text, markers = lift_markers(raw.texts[0])
    spans = sentence_spans(text)
    # A marker belongs to the last sentence that began before it.
    owners = [max(0, sum(start < marker.position for start, _ in spans) - 1) for marker in markers]
    return tuple(
        _sentence(text[start:end], [marker for marker, owner in zip(markers, owners, strict=True) if owner == index])
        for index, (start, end) in enumerate(spans)
    )


def _row_sentence(row: str) -> Sentence:
    lifted = [lift_markers(cell) for cell in cells(row)]
    text = join_cells(cell.strip() for cell, _ in lifted)
    markers = [marker for _, own in lifted for marker in own]
    cell_cites = tuple(_labels(own) for _, own in lifted) if markers else ()
    premises = _labels(marker for marker in markers if marker.inferred)
    return Sentence("", text.strip(), _labels(markers), premises=premises, cell_cites=cell_cites)


def _sentence(text: str, markers: list[Marker]) -> Sentence:
    cites, premises = (_labels(m for m in markers if m.inferred == inferred) for inferred in (False, True))
    return Sentence("", text.strip(), cites, premises=premises)


def _labels(markers: Iterable[Marker]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(label for marker in markers for label in marker.labels))
