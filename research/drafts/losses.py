"""What left a draft, and why."""

from typing import Literal

from pydantic import BaseModel

from research.drafts.draft import Draft


class Loss(BaseModel):
    """Why a supported sentence left the draft. The first three reasons are only in stored revisions."""

    sentence_id: str
    text: str
    reason: Literal["replaced", "duplicate", "length", "person", "excluded", "dropped"]


def left_out(before: Draft, after: Draft) -> list[Loss]:
    """Follows evidence, not wording: a fact is kept while its quote is cited anywhere."""
    cited = {quote for claim in after.claims for quote in claim.cites}
    gone = (claim for claim in before.claims if claim.is_grounded and not cited.issuperset(claim.cites))
    return [Loss(sentence_id=claim.id, text=claim.text, reason="dropped") for claim in gone]
