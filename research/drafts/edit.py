"""What a person does to a draft by hand: edit a paragraph, or lock it."""

from collections.abc import Mapping
from dataclasses import replace

from research.drafts.align import carry_ids
from research.drafts.draft import Block, Draft, Section, Sentence, State
from research.drafts.losses import Loss
from research.drafts.merge import merge
from research.drafts.parse import parse_blocks
from research.drafts.write import write_block
from research.text.messages import Message
from research.text.words import overlap, printable_lines, similarity

UNSOURCED = Message("unsourced", "A person wrote it, and named no source.")
_STILL_SAID = 0.7

Quotes = tuple[str, ...]
Numbers = Mapping[str, int]  # by quote id, the number that the reader sees


class UnknownSource(Exception):
    """A marker names a number that the draft has no source for."""


def locate(draft: Draft, block_id: str) -> tuple[Section, Block] | None:
    return next(((s, block) for s in draft.sections for block in s.blocks if block.id == block_id), None)


def editable_text(block: Block, numbers: Numbers) -> str:
    def marks(cites: tuple[str, ...]) -> str:
        return f"[{', '.join(map(str, sorted({numbers[quote] for quote in cites})))}]"

    # Indented, a list item on its own would read as code.
    return write_block(replace(block, depth=0) if block.kind == "item" else block, marks)


def edit(draft: Draft, seen: Draft, block_id: str, text: str, numbers: Numbers, author: str) -> Draft:
    """Changes `draft` as the person changed one block of `seen`, which may be an earlier revision."""
    found = locate(seen, block_id)
    assert found is not None
    section, block = found
    text = printable_lines(text)
    if text == editable_text(block, numbers):
        return draft
    before = {sentence.id: sentence for sentence in block.sentences}

    def sign(typed: Block) -> Block:
        sentences = tuple(
            _signed(s, before.get(s.id), seen, numbers, author, is_claim=s in typed.claims) for s in typed.sentences
        )
        depth = typed.depth + (block.depth if typed.kind == block.kind != "heading" else 0)
        return replace(typed, sentences=sentences, depth=depth)

    typed = [sign(each) for each in carry_ids([block], parse_blocks(text), repr((block, text)))]
    current = draft.section(section.id) or replace(section, blocks=())
    return with_strikes(draft, draft.with_section(merge(current, [block], typed, ids_before(section, block))))


def set_lock(draft: Draft, block_id: str, *, locked: bool) -> Draft:
    def relock(section: Section) -> Section:
        return replace(
            section, blocks=tuple(replace(b, locked=locked) if b.id == block_id else b for b in section.blocks)
        )

    return replace(draft, sections=tuple(map(relock, draft.sections)))


def ids_before(section: Section, block: Block) -> list[str]:
    return [earlier.id for earlier in section.blocks[: section.blocks.index(block)]]


def with_strikes(before: Draft, after: Draft) -> Draft:
    """Bars the model from bringing back what the person removed, and lifts the bar from what they put back."""
    texts = [claim.text for claim in after.claims]
    removed = [c.text for c in _removed(before, after) if all(similarity(c.text, t) < _STILL_SAID for t in texts)]
    return replace(after, struck=tuple(text for text in dict.fromkeys([*before.struck, *removed]) if text not in texts))


def losses(before: Draft, after: Draft) -> list[Loss]:
    return [Loss(sentence_id=c.id, text=c.text, reason="person") for c in _removed(before, after) if c.is_grounded]


def _removed(before: Draft, after: Draft) -> list[Sentence]:
    kept = {claim.id for claim in after.claims}
    return [claim for claim in before.claims if claim.id not in kept]


def _signed(
    typed: Sentence, old: Sentence | None, seen: Draft, numbers: Numbers, author: str, *, is_claim: bool
) -> Sentence:
    """A sentence keeps its citations unless its markers name others. If it changed, it awaits the check."""
    cites, cell_cites = (old.cites, old.cell_cites) if old else ((), ())
    if is_claim and (typed.cites or typed.premises):
        labels = typed.cell_cites or ((*typed.cites, *typed.premises),)
        had = old.cites_by_cell(len(labels)) if old else ((),) * len(labels)
        placed = tuple(_cited(*cell, typed, cites, seen, numbers) for cell in zip(labels, had, strict=True))
        if placed != had:
            cites = tuple(dict.fromkeys(quote for cell in placed for quote in cell))
            cell_cites = placed if typed.cell_cites else ()
    if old and (old.text, old.cites, old.cell_cites) == (typed.text, cites, cell_cites):
        return old
    premises = old.premises if old and old.cites == cites else ()
    if is_claim and (cites or (old and old.can_be_checked)):
        unchecked = Sentence(typed.id, typed.text, cites, State.UNCHECKED, premises=premises, author=author)
        return replace(unchecked, cell_cites=cell_cites)
    return Sentence(typed.id, typed.text, reason=UNSOURCED, author=author)


def _cited(labels: tuple[str, ...], had: Quotes, typed: Sentence, own: Quotes, seen: Draft, numbers: Numbers) -> Quotes:
    """The quotes for the markers of a sentence or a cell, which cited `had` before."""
    if set(labels) == {str(numbers[quote]) for quote in had}:
        return had
    return tuple(quote for label in labels for quote in _quotes_for(label, typed, (had, own), seen, numbers))


def _quotes_for(label: str, typed: Sentence, own: tuple[Quotes, ...], seen: Draft, numbers: Numbers) -> list[str]:
    """That source's quotes behind the sentence itself, or else behind the sentence most like it."""
    alike = sorted(seen.claims, key=lambda claim: (-overlap(typed.text, claim.text), bool(claim.premises)))
    for cites in (*own, *(claim.cites for claim in alike), *(claim.rivals for claim in alike)):
        if quotes := [quote for quote in cites if str(numbers[quote]) == label]:
            return quotes
    raise UnknownSource(label)
