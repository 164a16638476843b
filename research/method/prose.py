"""Reads the Markdown that a model wrote. Links, images and reference lists of its own never get through."""

import re
from dataclasses import replace

from research.drafts.align import pair_texts
from research.drafts.draft import Block, Section
from research.drafts.markers import lift_markers
from research.drafts.parse import parse_blocks
from research.text.languages import LANGUAGES
from research.text.words import printable, similarity

_FENCED_WHOLE = re.compile(r"\A\s*```(?:markdown|md)?\n(.*)\n```\s*\Z", re.DOTALL)
_IMAGE = re.compile(r"!\[[^\]\n]*\]\([^)\n]*\)")
_LINK = re.compile(r"\[([^\]\n]*)\]\((?:[^()\s]|\([^()\s]*\))*(?: \"[^\"\n]*\")?\)")
_ADDRESS = re.compile(
    r"[ \t]*[(<]?(?:(?:https?|ftp)://|www\.|doi:\s*(?=10\.)|\b10\.\d{4,9}/)[!#-(*-;=?-\\^-~]*[/a-z0-9][)>]?",
    re.IGNORECASE,
)
_REFERENCE_TITLES = "|".join(["sources", "bibliography", "citations", *(x.references for x in LANGUAGES.values())])
_REFERENCE_LIST = re.compile(rf"^[#* ]*({_REFERENCE_TITLES})[:：* ]*$.*?(?=^#|\Z)", re.I | re.M | re.S)
_WORDY_MARKER = re.compile(r"\((?:see )?(?:findings?|facts?|sources?)? ?((?:\[[\d, ]+\][, ]*(?:and )?)+)\)", re.I)
_POINTER = re.compile(
    r",? (?:as (?:\w+ed|shown) (?:in|by)|(?:as )?per|according to)(?: the)?(?: fact| finding| statement)?"
    r"(?= \[[\d, ]+\][.,])"
)
_ECHOED_FACTS = re.compile(r"^Facts found by research:\n((?:- .*\n?)*)", re.M)
_SAME_TITLE = 0.6


def without_links(text: str) -> str:
    unlinked = _LINK.sub(lambda link: f"[{link[1]}]" if link[1].isdecimal() else link[1], _IMAGE.sub("", text))
    return _ADDRESS.sub("", printable(unlinked))


def one_line(text: str) -> str:
    """A title, question or fact as one plain line."""
    return " ".join(lift_markers(without_links(text))[0].split()).lstrip("#> ")


def read_sections(markdown: str, sections: list[Section]) -> list[Section]:
    """The given sections with the text written for them. One that was left out keeps the blocks that it had."""
    markdown = without_links(_FENCED_WHOLE.sub(r"\1", markdown))
    titles = {section.title.casefold() for section in sections}  # a report on energy may have "Sources"
    markdown = _REFERENCE_LIST.sub(lambda found: found[0] if found[1].casefold() in titles else "", markdown)
    markdown = _ECHOED_FACTS.sub(lambda echo: re.sub("(?m)^- ", "", echo[1]), _POINTER.sub("", markdown))
    blocks = parse_blocks(_WORDY_MARKER.sub(lambda found: "".join(re.findall(r"\[.*?\]", found[1])), markdown))
    bodies = {0: blocks} if len(sections) == 1 else _split_at_titles(blocks, sections)
    return [
        replace(section, blocks=_tidy(bodies.get(index, []), section.title) or section.blocks)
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


def _tidy(blocks: list[Block], title: str) -> tuple[Block, ...]:
    """Drops a repeated title and code, which nothing could check, and puts other headings below the section's."""

    def repeats_title(block: Block) -> bool:
        text = block.sentences[0].text
        is_label = len(block.sentences) == 1 and text[-1:] not in ".。" and similarity(text, title) >= _SAME_TITLE
        return is_label or block.kind == "heading"

    while blocks and repeats_title(blocks[0]):
        blocks = blocks[1:]
    kept = (block for block in blocks if block.kind != "code" and not block.is_empty)
    return tuple(replace(block, depth=3) if block.kind == "heading" else block for block in kept)
