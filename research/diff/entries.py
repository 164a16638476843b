"""A draft as the flat list of blocks that a comparison lines up."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property

from research.diff.comparison import Citation
from research.diff.likeness import Wording, wording
from research.drafts.draft import Block, Draft, Sentence
from research.drafts.parse import cells
from research.drafts.write import write_block
from research.text.inline import literal

SourceKey = Callable[[str], Hashable]


@dataclass(frozen=True)
class Line:
    """A sentence, a table's row or a whole code block."""

    sentence: Sentence
    kind: str
    citations: tuple[Citation, ...]

    @cached_property
    def identity(self) -> Hashable:
        text = self.sentence.text if self.kind == "code" else " ".join(self.sentence.text.split())
        return text, frozenset(citation.identity for citation in self.citations)


@dataclass(frozen=True)
class Entry:
    block: Block
    markdown: str
    lines: tuple[Line, ...]
    section: str
    is_references: bool = False

    @property
    def family(self) -> str:
        """Only blocks of one family can be versions of each other."""
        if self.is_references:
            return "references"
        return self.block.kind if self.block.kind in ("table", "code") else "prose"

    @property
    def identity(self) -> Hashable:
        """Equal for blocks that differ only in how their citations and list items are numbered."""
        lines = [line.identity for line in self.lines]
        if self.is_references:
            return frozenset(lines)
        marker = self.block.marker[:1].isdigit() if self.block.kind == "item" else self.block.marker
        return self.block.kind, self.block.depth, marker, tuple(lines)

    @cached_property
    def wording(self) -> Wording:
        return wording(" ".join(line.sentence.text for line in self.lines))


def lines_of(block: Block, source_key: SourceKey, number: Callable[[str], str]) -> tuple[Line, ...]:
    return tuple(Line(s, block.kind, tuple(_citations(s, block, source_key, number))) for s in block.sentences)


def draft_entries(draft: Draft, source_key: SourceKey) -> Iterator[Entry]:
    numbers: dict[Hashable, str] = {}

    def number(quote_id: str) -> str:
        return numbers.setdefault(source_key(quote_id), str(len(numbers) + 1))

    def marks(cites: tuple[str, ...]) -> str:
        return "".join(f"[{label}]" for label in dict.fromkeys(map(number, cites)))

    for section in draft.sections:
        title = Block(section.id, "heading", (Sentence(section.id, literal(section.title)),), depth=2)
        for block in (title, *section.blocks) if section.title else section.blocks:
            if block.sentences:
                yield Entry(block, write_block(block, marks), lines_of(block, source_key, number), section.title)


def _citations(
    sentence: Sentence, block: Block, source_key: SourceKey, number: Callable[[str], str]
) -> Iterator[Citation]:
    width = len(cells(sentence.text)) if block.kind == "table" else 1
    for cell, cites in enumerate(sentence.cites_by_cell(width)):
        by_source: dict[Hashable, list[str]] = {}
        for cite in cites:
            by_source.setdefault(source_key(cite), []).append(cite)
        yield from (Citation(number(own[0]), source, tuple(own), cell=cell) for source, own in by_source.items())
