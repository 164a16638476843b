"""What becomes of a sentence when its grounds go: a premise or a source changes, or a reader excludes one."""

from collections.abc import Collection
from dataclasses import replace

from research.drafts.draft import Draft, Sentence, State
from research.drafts.losses import Loss
from research.text.messages import Message, code_of
from research.text.quotes import source_of

STALE = Message("stale", "Its source no longer says this.")
_UNFOUNDED = Message("unfounded", "It rests on a sentence that is not supported.")
_EXCLUDED = Message("source_excluded", "Its source was excluded.")
_RIVAL_EXCLUDED = Message("rival_excluded", "The source that disagreed was excluded.")
_RIVAL_CHANGED = Message("rival_changed", "The source that disagreed has changed.")


def is_stale(claim: Sentence) -> bool:
    return code_of(claim.reason) == STALE.code


def unfounded(claim: Sentence, reason: str = _UNFOUNDED) -> Sentence:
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
        if not claim.premises and any(quote in withdrawn for quote in claim.cites):
            return replace(claim, state=State.DOUBTFUL, reason=STALE, rivals=())
        if any(quote in withdrawn for quote in claim.rivals):
            return replace(claim, state=State.SUPPORTED, rivals=(), reason=_RIVAL_CHANGED)
        return claim

    return draft.map_claims(mark) if withdrawn else draft


def follow_premises(before: Draft, draft: Draft) -> tuple[Draft, list[str]]:
    """An analysis falls with its premises. Also names those to check again because a premise was reworded."""
    old = {claim.id: claim for claim in before.claims}
    grounded = {claim.id: claim for claim in draft.claims if claim.is_grounded}
    pending = {claim.id for claim in draft.claims if _awaits_check(claim)}
    reworded = {i for i in old.keys() & grounded.keys() if old[i].text != grounded[i].text or _awaits_check(old[i])}
    rechecks = []

    def follow(claim: Sentence) -> Sentence:
        if claim.state != State.ANALYSIS:
            return claim
        if not all(premise in grounded or premise in pending for premise in claim.premises):
            return unfounded(claim)
        if old.get(claim.id) == claim and reworded & set(claim.premises) and not pending & set(claim.premises):
            rechecks.append(claim.id)
        return claim

    return draft.map_claims(follow), rechecks


def _awaits_check(claim: Sentence) -> bool:
    """What follows from a sentence that a person has just edited stands until that has its verdict."""
    return bool(claim.author) and claim.state == State.UNCHECKED
