"""The work of people stays through a rewrite, whatever the model wrote."""

from collections.abc import Collection
from dataclasses import replace

from research.drafts.align import new_id
from research.drafts.draft import Block, Section, Sentence
from research.text.words import similarity

_SAME_CLAIM = 0.7


def keep_peoples_work(base: Section, new: Section, struck: Collection[str]) -> Section:
    """Locked blocks and people's sentences stay as they were, and what a person deleted stays out."""
    locked = [block for block in base.blocks if block.locked]
    locked_claims = [sentence for block in locked for sentence in block.sentences]
    locked_ids = {sentence.id for sentence in locked_claims}
    barred = [*struck, *(sentence.text for sentence in locked_claims)]
    own = {claim.id: claim for claim in base.claims if claim.author and claim.id not in locked_ids}

    def allowed(claim: Sentence) -> Sentence | None:
        if claim.id in own:
            return own[claim.id]
        is_barred = claim.id in locked_ids or any(similarity(claim.text, text) >= _SAME_CLAIM for text in barred)
        return None if is_barred else claim

    new = new.map_claims(allowed)
    blocks = [block for block in new.blocks if block.claims or block.sentences[0].id not in locked_ids]
    for block in locked:
        blocks = [replace(b, id=new_id("b", b.id, b.sentences)) if b.id == block.id else b for b in blocks]
        blocks.insert(base.blocks.index(block), block)
    present = {claim.id for claim in new.claims}
    return restore(base, replace(new, blocks=tuple(blocks)), own.keys() - present)


def restore(base: Section, new: Section, sentence_ids: Collection[str]) -> Section:
    """Puts sentences of `base` back, each as near to its old place as `new` allows."""
    blocks = list(new.blocks)
    for position, old in enumerate(base.blocks):
        if not any(claim.id in sentence_ids for claim in old.claims):
            continue
        home = next((index for index, block in enumerate(blocks) if _continues(block, old)), None)
        if home is not None:
            blocks[home] = _reinsert(old, blocks[home], sentence_ids)
            continue
        remnant = old.map_claims(lambda claim: claim if claim.id in sentence_ids else None)
        if any(block.id == old.id for block in blocks):
            remnant = _renamed(remnant)
        blocks.insert(position, remnant)
    return replace(new, blocks=tuple(blocks))


def _continues(block: Block, old: Block) -> bool:
    same_columns = block.kind != "table" or block.sentences[0].text == old.sentences[0].text
    return block.id == old.id and block.kind == old.kind and same_columns


def _renamed(block: Block) -> Block:
    header = [replace(row, id=new_id("s", row.id, block)) for row in block.sentences if row not in block.claims]
    return replace(block, id=new_id("b", block), sentences=(*header, *block.claims))


def _reinsert(old: Block, block: Block, sentence_ids: Collection[str]) -> Block:
    sentences = list(block.sentences)
    at = len(block.sentences) - len(block.claims)
    for claim in old.claims:
        if claim.id in sentence_ids:
            sentences.insert(at, claim)
        at = next((index + 1 for index, sentence in enumerate(sentences) if sentence.id == claim.id), at)
    return replace(block, sentences=tuple(sentences))
