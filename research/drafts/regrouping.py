"""A rewrite may move, merge and drop sections. They keep what ids they can, and the work of people keeps a place."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from research.drafts.align import new_id, pair_texts
from research.drafts.draft import SUMMARY_ID, Block, Section, Sentence
from research.drafts.locks import restore
from research.text.words import similarity

_SAME_TITLE, _SAME_CLAIM = 0.6, 0.7


def identified(old: Sequence[Section], new: Sequence[Section], seed: str) -> list[Section]:
    """A new section continues the old one of its title, or else the one that has most of its quotes."""
    ids = {j: old[i].id for j, i in pair_texts([s.title for s in old], [s.title for s in new], _SAME_TITLE).items()}
    for place, section in enumerate(new):
        free = (each for each in old if each.id not in ids.values() and (each.id != SUMMARY_ID or not place))
        shared = [(len(_quotes(each) & _quotes(section)), each.id) for each in free]
        if place not in ids and any(count for count, _ in shared):
            ids[place] = max(shared, key=lambda pair: (pair[1] == SUMMARY_ID and pair[0] > 0, pair[0]))[1]
    return [replace(section, id=ids.get(place) or new_id("part", seed, place)) for place, section in enumerate(new)]


def with_peoples_work(old: Sequence[Section], new: Sequence[Section]) -> list[Section]:
    """Locked blocks and people's sentences stand as they were: where the rewrite put them, or else near their place."""
    blocks = [block for section in old for block in section.blocks]
    unplaced = [block for block in blocks if block.locked]
    locked_ids = {block.id for block in unplaced}
    locked = {sentence.id: sentence.text for block in unplaced for sentence in block.sentences}
    own = {claim.id: (claim, block) for block in blocks if not block.locked for claim in block.claims if claim.author}

    def allowed(sentence: Sentence, block: Block) -> Sentence | None:
        if sentence.id in own:
            claim, was = own[sentence.id]
            return claim if _form(block) == _form(was) else None
        is_copy = sentence.id in locked or any(similarity(sentence.text, t) >= _SAME_CLAIM for t in locked.values())
        return None if is_copy else sentence

    def placed(block: Block) -> Iterator[Block]:
        ids = {sentence.id for sentence in block.sentences}
        for original in [each for each in unplaced if any(sentence.id in ids for sentence in each.sentences)]:
            unplaced.remove(original)
            yield original
        rest, first = block.map_claims(lambda claim: allowed(claim, block)), block.sentences[0]
        if rest.is_empty or (not rest.claims and first.id in locked):
            return
        if first not in block.claims and (first.id in locked or first.id in own):  # a heading took a person's id
            rest = replace(rest, sentences=(replace(first, id=new_id("s", first.id, first.text)), *rest.claims))
        yield replace(rest, id=new_id("b", rest.id, rest.sentences)) if rest.id in locked_ids else rest

    sections = [replace(s, blocks=tuple(each for block in s.blocks for each in placed(block))) for s in new]
    missing = own.keys() - {claim.id for section in sections for claim in section.claims}
    for place, section in enumerate(old):
        for index, block in enumerate(section.blocks):
            if ids := missing & {claim.id for claim in block.claims}:
                home = _home(sections, section, block, place)
                sections[home] = restore(section, sections[home], ids)
            elif block in unplaced:
                home = _home(sections, section, block, place)
                there = sections[home].blocks
                sections[home] = replace(sections[home], blocks=(*there[:index], block, *there[index:]))
    return sections


def _home(sections: list[Section], was: Section, block: Block, place: int) -> int:
    """Its section comes back for it, if nothing continues either."""
    holders = (index for index, section in enumerate(sections) if any(b.id == block.id for b in section.blocks))
    heirs = (index for index, section in enumerate(sections) if section.id == was.id)
    if (home := next(holders, next(heirs, None))) is None:
        home = min(place, len(sections))
        sections.insert(home, replace(was, blocks=()))
    return home


def _form(block: Block) -> str:
    """A row means something only under its own headers."""
    return block.sentences[0].text if block.kind == "table" else ""


def _quotes(section: Section) -> set[str]:
    return {quote for claim in section.claims for quote in claim.cites}
