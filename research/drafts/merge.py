"""Lays a person's change over a section that may have moved on meanwhile, and loses neither text."""

from collections.abc import Sequence
from dataclasses import replace

from research.drafts.align import new_id
from research.drafts.draft import Block, Section, Sentence
from research.drafts.locks import restore


def merge(section: Section, base: Sequence[Block], changed: Sequence[Block], preceding: Sequence[str]) -> Section:
    """The person turned `base`, which followed `preceding`, into `changed`. What both changed stays twice."""
    shapes = {block.id: _shape(block) for block in base}
    homes = tuple(block for block in section.blocks if shapes.get(block.id) == _shape(block))
    was = {claim.id: claim for block in base for claim in block.claims}
    now = {claim.id: claim for claim in section.claims}
    at_home = {claim.id for block in homes for claim in block.claims}
    wanted = {claim.id: claim for block in changed for claim in block.claims}
    untouched = {id_ for id_, claim in wanted.items() if says_the_same(claim, was.get(id_), now.get(id_))}
    outgoing = {id_ for id_ in was.keys() - untouched if id_ in now and now[id_].text == was[id_].text}

    def settle(claim: Sentence) -> Sentence | None:
        if claim.id in untouched:
            return now[claim.id] if claim.id in at_home else None
        is_contested = claim.id in now and claim.id not in outgoing
        return replace(claim, id=new_id("s", claim.id, claim.text, sorted(now))) if is_contested else claim

    mine = replace(section, blocks=_relocked(changed, homes)).map_claims(settle)
    both = restore(replace(section, blocks=homes), mine, at_home - untouched - outgoing)
    place = _place(section, homes, was, preceding)
    head, tail = (
        replace(section, blocks=tuple(block for block in side if block not in homes))
        .map_claims(lambda claim: None if claim.id in outgoing else claim)
        .blocks
        for side in (section.blocks[:place], section.blocks[place:])
    )
    return replace(section, blocks=(*head, *_apart_from(both.blocks, (*head, *tail)), *tail))


def says_the_same(claim: Sentence, *others: Sentence | None) -> bool:
    return any(other and _said(other) == _said(claim) for other in others)


def _said(claim: Sentence) -> tuple[object, ...]:
    return claim.text, claim.cites, claim.cell_cites


def _frame(block: Block) -> tuple[Sentence, ...]:
    """What a block holds besides claims: a heading, code, or a table's header."""
    return block.sentences[: len(block.sentences) - len(block.claims)]


def _shape(block: Block) -> tuple[str, ...]:
    return block.kind, *(sentence.text for sentence in _frame(block))


def _relocked(blocks: Sequence[Block], homes: Sequence[Block]) -> tuple[Block, ...]:
    """The present lock holds. Only a lock can keep a person's heading or code from the model."""
    locked = any(home.locked for home in homes)
    return tuple(replace(block, locked=locked or any(line.author for line in _frame(block))) for block in blocks)


def _place(section: Section, homes: Sequence[Block], was: dict[str, Sentence], preceding: Sequence[str]) -> int:
    if homes:
        return section.blocks.index(homes[0])
    heirs = [index for index, block in enumerate(section.blocks) if any(claim.id in was for claim in block.claims)]
    earlier = [index for index, block in enumerate(section.blocks) if block.id in preceding]
    return max(heirs or earlier, default=-1) + 1


def _apart_from(blocks: Sequence[Block], others: Sequence[Block]) -> list[Block]:
    """Renames what would share an id with another block, and leaves out a heading that is there already."""
    kept: list[Block] = []
    for block in blocks:
        if not block.claims and block in others:
            continue
        taken = sorted(id_ for other in (*others, *kept) for id_ in (other.id, *(s.id for s in other.sentences)))
        frame = [replace(s, id=new_id("s", s.id, taken)) if s.id in taken else s for s in _frame(block)]
        block_id = new_id("b", block.id, taken) if block.id in taken else block.id
        kept.append(replace(block, id=block_id, sentences=(*frame, *block.claims)))
    return kept
