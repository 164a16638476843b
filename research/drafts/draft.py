"""A draft as plain data: sections of blocks of sentences, each with an id that outlives revisions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Literal, Self

from research.text.messages import MessageText

SUMMARY_ID = "summary"

BlockKind = Literal["paragraph", "heading", "item", "quote", "table", "code"]


class State(StrEnum):
    UNVERIFIED = "unverified"
    UNCHECKED = "unchecked"
    SUPPORTED = "supported"
    DISPUTED = "disputed"
    DOUBTFUL = "doubtful"
    ANALYSIS = "analysis"
    ADVICE = "advice"


PASSED = (State.SUPPORTED, State.ANALYSIS, State.ADVICE)  # a sentence in any other state bears a warning


@dataclass(frozen=True)
class Sentence:
    """A sentence, or a table row. `text` is inline Markdown without citation markers."""

    id: str
    text: str
    cites: tuple[str, ...] = ()  # quote ids
    state: State = State.UNVERIFIED
    reason: MessageText = ""
    premises: tuple[str, ...] = ()  # ids of the sentences that an analysis follows from
    rivals: tuple[str, ...] = ()  # ids of quotes that contradict it
    author: str = ""  # the person who wrote it; empty for the model
    cell_cites: tuple[tuple[str, ...], ...] = ()  # of a table row: which of `cites` stand in each cell
    leans: bool = False  # it makes sense only after the sentence before it

    @property
    def is_grounded(self) -> bool:
        return self.state in (State.SUPPORTED, State.DISPUTED)

    @property
    def is_sound(self) -> bool:
        """Fit for an analysis to rest on."""
        return self.is_grounded or self.state == State.ANALYSIS

    @property
    def is_noise(self) -> bool:
        return self.state in (State.UNVERIFIED, State.DOUBTFUL)

    @property
    def can_be_checked(self) -> bool:
        """It has grounds to be held against, or the judge is to say whether it needs any."""
        return bool(self.cites or self.premises) or self.state in (State.ADVICE, State.UNCHECKED)

    def cites_by_cell(self, width: int) -> tuple[tuple[str, ...], ...]:
        """`cites`, spread over a row of `width` cells. Those that have no cell go in the last."""
        placed = [tuple(quote for quote in cell if quote in self.cites) for cell in self.cell_cites[:width]]
        placed += [()] * (width - len(placed))
        placed[-1] += tuple(quote for quote in self.cites if not any(quote in cell for cell in placed))
        return tuple(placed)


@dataclass(frozen=True)
class Block:
    """A list item is a block of its own. A table is one block whose sentences are its rows, header first."""

    id: str
    kind: BlockKind
    sentences: tuple[Sentence, ...]
    marker: str = ""  # an item's "-" or "3.", or a code block's language
    depth: int = 0  # a heading's level; of any other block, how many list items it stands within
    locked: bool = False

    @property
    def claims(self) -> tuple[Sentence, ...]:
        """The sentences that can be true or false, and so have a state."""
        if self.kind in ("heading", "code"):
            return ()
        return self.sentences[1:] if self.kind == "table" else self.sentences

    def map_claims(self, change: Callable[[Sentence], Sentence | None]) -> Self:
        fixed = self.sentences[: len(self.sentences) - len(self.claims)]
        return replace(self, sentences=fixed + tuple(filter(None, map(change, self.claims))))

    @property
    def is_empty(self) -> bool:
        return not self.claims and self.kind not in ("heading", "code")


@dataclass(frozen=True)
class Section:
    id: str
    title: str
    blocks: tuple[Block, ...] = ()

    @property
    def claims(self) -> list[Sentence]:
        return [sentence for block in self.blocks for sentence in block.claims]

    @property
    def lead_ins(self) -> dict[str, str]:
        """By id, the text that a reader has just read. For a table's rows, that is what came before the table."""
        found, last = {}, ""
        for block in self.blocks:
            for sentence in block.sentences:
                found[sentence.id] = last
                last = last if block.kind == "table" else sentence.text
            last = block.sentences[-1].text
        return found

    def map_claims(self, change: Callable[[Sentence], Sentence | None]) -> Self:
        """Replaces each claim by what `change` returns; None removes it, and a block that this empties."""
        blocks = (block.map_claims(change) for block in self.blocks)
        return replace(self, blocks=tuple(block for block in blocks if not block.is_empty))


@dataclass(frozen=True)
class Draft:
    sections: tuple[Section, ...] = ()
    struck: tuple[str, ...] = ()  # sentences that a person deleted, which the model may not bring back
    open_questions: tuple[str, ...] = ()
    # A translation's. They belong to the draft, so that undoing it brings back the query's own.
    language: str = ""
    title: str = ""

    @property
    def blocks(self) -> Iterator[Block]:
        return (block for section in self.sections for block in section.blocks)

    @property
    def claims(self) -> list[Sentence]:
        return [sentence for block in self.blocks for sentence in block.claims]

    def claim(self, sentence_id: str) -> Sentence | None:
        return next((claim for claim in self.claims if claim.id == sentence_id), None)

    def section(self, section_id: str) -> Section | None:
        return next((section for section in self.sections if section.id == section_id), None)

    def with_section(self, new: Section) -> Self:
        """Replaces the section of that id. A new one goes last, except for the summary, which leads."""
        if self.section(new.id):
            return replace(self, sections=tuple(new if old.id == new.id else old for old in self.sections))
        return replace(self, sections=(new, *self.sections) if new.id == SUMMARY_ID else (*self.sections, new))

    def map_claims(self, change: Callable[[Sentence], Sentence | None]) -> Self:
        return replace(self, sections=tuple(section.map_claims(change) for section in self.sections))
