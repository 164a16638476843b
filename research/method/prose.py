"""Lays the Markdown that a model wrote into the sections that it was asked for."""

from dataclasses import replace

from research.drafts.align import pair_texts
from research.drafts.draft import Block, Section
from research.drafts.reply import read_markdown
from research.text.words import similarity

_SAME_TITLE = 0.6


def read_sections(markdown: str, sections: list[Section], evidence: str) -> list[Section]:
    """The given sections with the text written for them. One that was left out keeps the blocks that it had."""
    blocks = read_markdown(markdown, evidence)
    bodies = {0: blocks} if len(sections) == 1 else _split_at_titles(blocks, sections)
    return [
        replace(section, blocks=_below(section.title, bodies.get(index, [])) or section.blocks)
        for index, section in enumerate(sections)
    ]


def _split_at_titles(blocks: list[Block], sections: list[Section]) -> dict[int, list[Block]]:
    headings = [index for index, block in enumerate(blocks) if block.kind == "heading"]
    main = [index for index in headings if blocks[index].depth == 2]
    if len(main) == len(sections):
        starts = {position: section for section, position in enumerate(main)}
    else:
        named = pair_texts([s.title for s in sections], [blocks[index].sentences[0].text for index in headings])
        starts = {headings[heading]: section for heading, section in named.items()}
    bodies: dict[int, list[Block]] = {}
    current = 0
    for index, block in enumerate(blocks):
        if index in starts:
            current = starts[index]
        else:
            bodies.setdefault(current, []).append(block)
    return bodies


def _below(title: str, blocks: list[Block]) -> tuple[Block, ...]:
    """Drops a repeated title, and puts other headings below the section's."""

    def is_title(block: Block) -> bool:
        text = block.sentences[0].text
        if block.kind == "heading":
            return block.depth < 3 or similarity(text, title) >= _SAME_TITLE
        return len(block.sentences) == 1 and text.strip("*_: ").casefold() == title.casefold()

    while blocks and is_title(blocks[0]):
        blocks = blocks[1:]
    return tuple(
        replace(block, depth=3) if block.kind == "heading" else block for block in blocks if not block.is_empty
    )
