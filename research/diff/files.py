"""A Markdown file as the flat list of blocks that a comparison lines up."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from research.diff.entries import Entry, Line, lines_of
from research.diff.references import Reference, references_by_block
from research.drafts.draft import Block, Sentence
from research.drafts.markers import lift_markers
from research.drafts.parse import RawBlock, sentences_of, split_blocks

# As exports write a citation: [[3, p. 4]](#references)
_LINKED_MARKER = re.compile(r"\[\\?\[(\d{1,4})(?:, pp?\. [\d, ]+)?\\?\]\]\([^)\s]*\)")


def file_entries(markdown: str) -> Iterator[Entry]:
    lines = re.split(r"\r\n?|\n", markdown.removeprefix("\ufeff"))
    blocks = list(_with_rules(split_blocks(_LINKED_MARKER.sub(r"[\1]", "\n".join(lines))), lines))
    texts = [_source(lines, *block.lines) for block in blocks]
    listed = list(references_by_block(blocks, texts))
    sources = {reference.number: reference.source for found in listed for reference in found}
    section = ""
    for is_list, group in groupby(range(len(blocks)), lambda place: bool(listed[place])):
        places = list(group)
        if is_list:
            source = _source(lines, blocks[places[0]].lines[0], blocks[places[-1]].lines[1])
            yield _reference_list([reference for place in places for reference in listed[place]], source, section)
            continue
        for place in places:
            block = _block(blocks[place])
            section = block.sentences[0].text if block.kind == "heading" else section
            yield Entry(block, texts[place], lines_of(block, lambda label: sources.get(label, label), str), section)


def _with_rules(blocks: Sequence[RawBlock], lines: Sequence[str]) -> Iterator[RawBlock]:
    """Adds the lines that the parser passes over, such as "---", so that nothing of the file is lost."""
    starts = [block.lines[0] for block in blocks] + [len(lines)]
    read = 0
    for place, start in enumerate(starts):
        for number in range(read, start):
            if lines[number].strip():
                yield RawBlock("paragraph", (lines[number].strip(),), (number, number + 1))
        if place < len(blocks):
            read = blocks[place].lines[1]
            while read < starts[place + 1] and set(lines[read].strip()) == {">"}:
                read += 1
            yield blocks[place]._replace(lines=(start, read))


def _source(lines: Sequence[str], start: int, end: int) -> str:
    return "\n".join(lines[start:end]).rstrip("\n")


def _block(raw: RawBlock) -> Block:
    sentences = sentences_of(raw)
    if not sentences:  # nothing but citations
        labels = tuple(label for marker in lift_markers(raw.texts[0])[1] for label in marker.labels)
        sentences = (Sentence("", "", labels),)
    return Block("", raw.kind, sentences, raw.marker, raw.depth)


def _reference_list(references: Sequence[Reference], source: str, section: str) -> Entry:
    """The list is one block, so that putting it in another order moves nothing."""
    sentences = tuple(Sentence("", entry.text, (entry.number,) if entry.number else ()) for entry in references)
    lines = tuple(Line(sentence, "paragraph", ()) for sentence in sentences)
    return Entry(Block("", "paragraph", sentences), source, lines, section, is_references=True)
