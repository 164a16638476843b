"""Takes from a writer's new section only what the evidence changed."""

import re
from collections.abc import Iterator
from dataclasses import replace

from research.drafts.align import new_id, pair_texts
from research.drafts.draft import SUMMARY_ID, Block, Section, Sentence, State
from research.drafts.grounds import is_stale, is_superseded
from research.text.words import similarity

_SAID_BEFORE = 0.8
_SAME_SUBJECT = 0.25
_FIGURE = re.compile(r"\d+")


def is_outdated(claim: Sentence) -> bool:
    return not claim.author and (is_stale(claim) or is_superseded(claim) or claim.state == State.UNVERIFIED)


def only_what_changed(key: str, news: set[str], base: Section, new: Section) -> Section:
    """The mended sentences and, after the rest, what the quotes in `news` add."""
    sound = {claim.id: claim for claim in new.claims if claim.is_sound or claim.state == State.ADVICE}
    locked = {claim.id for block in base.blocks if block.locked for claim in block.claims}

    def mend(claim: Sentence) -> Sentence:
        fresh = sound.get(claim.id)
        if not fresh or claim.author or claim.id in locked or (is_stale(claim) and not fresh.is_sound):
            return claim
        return fresh if is_outdated(claim) else claim

    mended = base.map_claims(mend)
    spare = [claim for claim in sound.values() if not any(_repeats(claim, kept) for kept in mended.claims)]
    if base.id == SUMMARY_ID:
        return _summary_with_stand_ins(mended, spare, locked) if any(c.is_sound for c in sound.values()) else mended
    rows = {claim.id for section in (base, new) for b in section.blocks if b.kind == "table" for claim in b.claims}
    additions = [claim for claim in spare if claim.is_sound and news.intersection(claim.cites)]
    wanting = [c for c in mended.claims if is_outdated(c) and c.is_noise and c.id not in locked | rows]
    offered = [claim for claim in additions if claim.id not in rows]
    pairs = pair_texts([c.text for c in wanting], [c.text for c in offered], _SAME_SUBJECT)
    stand_ins = {wanting[old].id: offered[place] for place, old in pairs.items()}
    mended = mended.map_claims(lambda c: replace(stand_ins[c.id], id=c.id) if c.id in stand_ins else c)
    added = [claim for claim in additions if claim.is_grounded and claim not in stand_ins.values()]
    return replace(mended, blocks=tuple(_with_additions(key, mended, new, added)))


def _repeats(claim: Sentence, kept: Sentence) -> bool:
    """A new row of a table is worded like the others, but for its figures."""
    has_no_other_figure = set(_FIGURE.findall(claim.text)) <= set(_FIGURE.findall(kept.text))
    is_alike = has_no_other_figure and similarity(claim.text, kept.text) >= _SAID_BEFORE
    return claim.text == kept.text or (is_alike and not is_outdated(kept))


def _with_additions(key: str, section: Section, new: Section, added: list[Sentence]) -> Iterator[Block]:
    """A row joins the table that has its header."""

    def renamed(sentence: Sentence) -> Sentence:
        return replace(sentence, id=new_id("s", key, sentence.id, sentence.text))

    tables: dict[str, list[Sentence]] = {}
    prose: list[Sentence] = []
    for block in new.blocks:
        if own := [renamed(claim) for claim in block.claims if claim in added]:
            header = block.sentences[0]
            (tables.setdefault(header.text, [renamed(header)]) if block.kind == "table" else prose).extend(own)
    for block in section.blocks:
        rows = tables.pop(block.sentences[0].text, []) if block.kind == "table" and not block.locked else []
        yield replace(block, sentences=(*block.sentences, *rows[1:]))
    yield from (Block(new_id("b", rows), "table", tuple(rows)) for rows in tables.values())
    if prose:
        yield Block(new_id("b", prose), "paragraph", tuple(prose))


def _summary_with_stand_ins(summary: Section, spare: list[Sentence], locked: set[str]) -> Section:
    """An outdated sentence that the rewrite did not continue gives its place to the closest new one."""
    taken = {claim.id for claim in summary.claims}
    spare = [claim for claim in spare if claim.id not in taken]

    def stand_in(claim: Sentence) -> Sentence | None:
        if not is_outdated(claim) or claim.id in locked:
            return claim
        spare.sort(key=lambda other: -similarity(other.text, claim.text))
        return spare.pop(0) if spare else None

    return summary.map_claims(stand_in)
