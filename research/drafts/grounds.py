"""What becomes of a sentence when its grounds go: a premise or a source changes, or a reader excludes one."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from research.drafts.draft import Draft, Sentence, State
from research.drafts.losses import Loss
from research.drafts.rows import headers
from research.text.messages import Message, code_of
from research.text.quotes import source_of

STALE = Message("stale", "Its source no longer says this.")
UNFOUNDED = Message("unfounded", "It rests on a sentence that is not supported.")
_EXCLUDED = Message("source_excluded", "Its source was excluded.")
_RIVAL_EXCLUDED = Message("rival_excluded", "The source that disagreed was excluded.")
_RIVAL_CHANGED = Message("rival_changed", "The source that disagreed has changed.")


def is_stale(claim: Sentence) -> bool:
    return code_of(claim.reason) == STALE.code


def superseded(claim: Sentence, fact: str) -> Sentence:
    reason = Message("superseded", "Newer evidence changes it: %(fact)s", fact=fact)
    return replace(claim, state=State.DOUBTFUL, reason=reason, premises=(), rivals=())


def is_superseded(claim: Sentence) -> bool:
    return code_of(claim.reason) == "superseded"


def is_unfounded(claim: Sentence) -> bool:
    return code_of(claim.reason) == UNFOUNDED.code


def unfounded(claim: Sentence, reason: str = UNFOUNDED) -> Sentence:
    return replace(claim, state=State.UNVERIFIED, cites=(), premises=(), rivals=(), reason=reason)


def disown(draft: Draft, excluded: Collection[int]) -> tuple[Draft, list[Loss]]:
    """Makes what cites an excluded source unverified again, so that it draws new questions."""
    losses = []

    def without_source(claim: Sentence) -> Sentence:
        if any(source_of(quote) in excluded for quote in claim.cites):
            if claim.is_grounded:
                losses.append(Loss(sentence_id=claim.id, text=claim.text, reason="excluded"))
            return unfounded(claim, _EXCLUDED)
        if any(source_of(quote) in excluded for quote in claim.rivals):
            return replace(claim, state=State.SUPPORTED, rivals=(), reason=_RIVAL_EXCLUDED)
        return claim

    return (draft.map_claims(without_source) if excluded else draft), losses


def mark_stale(draft: Draft, withdrawn: Collection[str]) -> Draft:
    """Doubts what rests on quotes that their source no longer holds, and ends the disputes that those began."""

    def mark(claim: Sentence) -> Sentence:
        if any(quote in withdrawn for quote in claim.cites):
            return replace(claim, state=State.DOUBTFUL, reason=STALE, premises=(), rivals=())
        if any(quote in withdrawn for quote in claim.rivals):
            return replace(claim, state=State.SUPPORTED, rivals=(), reason=_RIVAL_CHANGED)
        return claim

    return draft.map_claims(mark) if withdrawn else draft


def founded(claims: Iterable[Sentence], assumed: Collection[str] = ()) -> set[str]:
    """The ids of the supported sentences, and of each analysis that leads back to them or to quotes of its own."""
    claims = list(claims)
    sound = {*assumed, *(claim.id for claim in claims if claim.is_grounded)}
    analyses = [claim for claim in claims if claim.state == State.ANALYSIS and (claim.cites or claim.premises)]
    while more := {claim.id for claim in analyses if claim.id not in sound and sound.issuperset(claim.premises)}:
        sound |= more
    return sound


def reopen_orphans(draft: Draft) -> tuple[Draft, list[str]]:
    """When a writer has rewritten a premise away, what followed from it may follow from the new text as well."""
    present = {claim.id for claim in draft.claims}
    orphans = [c.id for c in draft.claims if c.state == State.ANALYSIS and not present.issuperset(c.premises)]

    def reopen(claim: Sentence) -> Sentence:
        return replace(claim, state=State.UNCHECKED, premises=()) if claim.id in orphans else claim

    return (draft.map_claims(reopen) if orphans else draft), orphans


def cut_adrift(before: Draft, draft: Draft) -> list[str]:
    """The ids of the sentences that now read otherwise: a row's headers changed, or what a sentence leans on."""
    old, new = ({id_: text for s in side.sections for id_, text in s.lead_ins.items()} for side in (before, draft))
    leaning = [claim.id for claim in draft.claims if claim.leans and old.get(claim.id, new[claim.id]) != new[claim.id]]
    old, new = (headers(side.blocks) for side in (before, draft))
    return leaning + [id_ for id_, header in new.items() if old.get(id_, header) != header]


def follow_premises(before: Draft, draft: Draft) -> tuple[Draft, list[str]]:
    """An analysis falls with its premises. Also names those to check again because a premise was reworded."""
    old, new = ({claim.id: claim for claim in side.claims} for side in (before, draft))
    pending = {id_ for id_, claim in new.items() if _awaits_check(claim)}
    sound = founded(new.values(), pending)
    reworded = {i for i in old.keys() & sound - pending if old[i].text != new[i].text or _was_edited(old[i])}
    rechecks = []

    def follow(claim: Sentence) -> Sentence:
        if claim.state != State.ANALYSIS:
            return claim
        if claim.id not in sound:
            return unfounded(claim)
        if old.get(claim.id) == claim and reworded & set(claim.premises) and not pending & set(claim.premises):
            rechecks.append(claim.id)
        return claim

    return draft.map_claims(follow), rechecks


def _awaits_check(claim: Sentence) -> bool:
    """What follows from it stands until it has its verdict."""
    return claim.state == State.UNCHECKED


def _was_edited(claim: Sentence) -> bool:
    return bool(claim.author) and _awaits_check(claim)
