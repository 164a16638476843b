"""Takes back one change between two revisions, in the latest draft."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from research.drafts.draft import Block, Draft, Section, Sentence, State
from research.drafts.edit import ids_before, locate, with_strikes
from research.drafts.merge import merge, says_the_same
from research.text.inline import plain


class Superseded(Exception):
    """The passage is no longer as the change left it."""


def undo(
    draft: Draft, old: Draft, new: Draft, was: Sequence[Block], became: Sequence[Block], author: str, *, moved: bool
) -> Draft:
    """`was`, of `old`, turned into `became`, of `new`. A title that came or went stands for its whole section."""
    if any(old.section(block.id) or new.section(block.id) for block in (*was[:1], *became[:1])):
        return with_strikes(draft, _undo_title(draft, old, new, was, became, moved=moved))
    _expect_unchanged(draft, was, became)
    source = locate(old, was[0].id) if was else None
    target = locate(new, became[0].id) if became else None
    in_place = source and target and source[0].id == target[0].id and not moved
    undone = draft
    if not moved:
        undone, became = _untangled(draft, old, was, became, source[0].id if source else "")
    if target and not in_place:
        undone = _merged(undone, target[0], became, (), ())
    if source:
        back = [_adopted(block, became, author) for block in was]
        undone = _merged(undone, source[0], became if in_place else (), back, ids_before(*source))
    return with_strikes(draft, undone)


def _untangled(
    draft: Draft, old: Draft, was: Sequence[Block], became: Sequence[Block], section_id: str
) -> tuple[Draft, list[Block]]:
    """Sentences wander between paragraphs. One that left this passage is fetched back; one that joined it stays."""
    own, present = ([claim for block in side for claim in block.claims] for side in (was, became))
    left = [claim for claim in own if not says_the_same(claim, *present)]
    joined = [claim for claim in present if says_the_same(claim, *old.claims) and not says_the_same(claim, *own)]
    if section := draft.section(section_id):
        draft = draft.with_section(section.map_claims(lambda claim: None if says_the_same(claim, *left) else claim))
    return draft, [block.map_claims(lambda claim: None if claim in joined else claim) for block in became]


def _merged(
    draft: Draft, section: Section, base: Sequence[Block], changed: Sequence[Block], preceding: Sequence[str]
) -> Draft:
    current = draft.section(section.id) or replace(section, blocks=())
    return draft.with_section(merge(current, base, changed, preceding))


def _undo_title(
    draft: Draft, old: Draft, new: Draft, was: Sequence[Block], became: Sequence[Block], *, moved: bool
) -> Draft:
    section_id = (became or was)[0].id
    before, after, now = (side.section(section_id) for side in (old, new, draft))
    if was and became and was[0].id != section_id and not moved:  # another section's title, or a lower heading
        before = old.section(was[0].id) or Section("", plain(was[0].sentences[0].text))
    if before and after and now:
        if now.title != after.title:
            raise Superseded
        retitled = replace(now, title=before.title)
        return _placed(draft, old, retitled) if moved else draft.with_section(retitled)
    if before and not (after or draft.section(before.id)):
        return _placed(draft, old, _without(before, draft))
    if after and now and not before and all(says_the_same(claim, *after.claims) for claim in now.claims):
        return replace(draft, sections=tuple(other for other in draft.sections if other is not now))
    raise Superseded


def _without(section: Section, draft: Draft) -> Section:
    """What went from a removed section into another stays there."""
    present = {sentence.id for block in draft.blocks for sentence in block.sentences}
    return section.map_claims(lambda claim: None if claim.id in present else claim)


def _placed(draft: Draft, old: Draft, section: Section) -> Draft:
    """After the last of those that stood before it."""
    ahead = {other.id for other in takewhile(lambda other: other.id != section.id, old.sections)}
    others = [other for other in draft.sections if other.id != section.id]
    place = max((index + 1 for index, other in enumerate(others) if other.id in ahead), default=0)
    return replace(draft, sections=(*others[:place], section, *others[place:]))


def _expect_unchanged(draft: Draft, was: Sequence[Block], became: Sequence[Block]) -> None:
    earlier = {sentence.id: sentence for block in was for sentence in block.sentences}
    now = {sentence.id: sentence for block in draft.blocks for sentence in block.sentences}
    brought = (s for block in became for s in block.sentences if not says_the_same(s, earlier.get(s.id)))
    if not all(says_the_same(sentence, now.get(sentence.id)) for sentence in brought):
        raise Superseded


def _adopted(block: Block, became: Sequence[Block], author: str) -> Block:
    """An unverified sentence that a person brings back is theirs, or the report would drop it again."""
    later = {claim.id: claim for other in became for claim in other.claims}

    def adopt(claim: Sentence) -> Sentence:
        returns = claim.state == State.UNVERIFIED and not says_the_same(claim, later.get(claim.id))
        return replace(claim, author=claim.author or author) if returns else claim

    return block.map_claims(adopt)
