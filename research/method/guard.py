"""What code keeps through a rewrite, whatever the model wrote: supported facts, and the work of people."""

from dataclasses import replace

from research.checking.figures import figures
from research.drafts.align import new_id
from research.drafts.draft import Section, Sentence
from research.drafts.locks import restore
from research.drafts.losses import Loss
from research.evidence.facts import Quote
from research.text.words import count_words, overlap, similarity

_STILL_SAID = 0.45
_SAME_CLAIM = 0.7
_OVER_LENGTH = 1.3


def keep_facts(
    base: Section, new: Section, elsewhere: list[Sentence], quotes: dict[str, Quote], words: int, *, enforce: bool
) -> tuple[Section, list[Loss]]:
    """Refuses the removal of a supported sentence that has no reason to go, by putting it back."""
    losses, refused = [], set()
    grounded = [claim for claim in new.claims if claim.is_grounded]
    length = sum(count_words(claim.text) for claim in grounded)
    for claim in base.claims:
        if not claim.is_grounded or _is_said(claim, grounded):
            continue
        loss = Loss(sentence_id=claim.id, text=claim.text, reason="dropped")
        if _is_said(claim, [other for other in elsewhere if other.is_grounded]):
            loss.reason = "duplicate"
        elif any(_supersedes(other, claim, quotes) for other in grounded):
            loss.reason = "replaced"
        elif length + count_words(claim.text) > words * _OVER_LENGTH:
            loss.reason = "length"
        elif enforce:
            refused.add(claim.id)
            length += count_words(claim.text)
            continue
        losses.append(loss)

    def make_way(claim: Sentence) -> Sentence | None:
        """A sound sentence that took over a refused one's id stays beside it; a garbled one goes."""
        if claim.id not in refused:
            return claim
        return replace(claim, id=new_id("s", claim.id, claim.text)) if claim.is_grounded else None

    return restore(base, new.map_claims(make_way), refused), losses


def _is_said(claim: Sentence, others: list[Sentence]) -> bool:
    carriers = " ".join(other.text for other in others if set(other.cites) & set(claim.cites))
    return claim.text in carriers or (
        overlap(claim.text, carriers) >= _STILL_SAID and figures(claim.text) <= figures(carriers)
    )


def _supersedes(newer: Sentence, claim: Sentence, quotes: dict[str, Quote]) -> bool:
    def dated(sentence: Sentence) -> str:
        return max(quotes[quote_id].published for quote_id in sentence.cites)

    return similarity(newer.text, claim.text) >= _SAME_CLAIM and dated(newer) > dated(claim) > ""
