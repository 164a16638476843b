"""What became of a sentence whose words are the same on both sides."""

from typing import NamedTuple

from research.drafts.draft import Draft, Sentence, State
from research.reports.citations import Citations
from research.web.live.evidence import Excerpt, excerpts


class Note(NamedTuple):
    fallen: Sentence | None  # if it has come into doubt
    moved: list[Excerpt]  # its quotes that stand in another place


def notes_on(old: Draft, new: Draft, citations: Citations) -> dict[str, Note]:
    """By the sentence's id."""
    earlier, notes = {(claim.id, claim.text): claim for claim in old.claims}, {}
    for claim in new.claims:
        if (was := earlier.get((claim.id, claim.text), claim)) == claim:
            continue
        has_fallen = claim.state != was.state and (claim.is_noise or claim.state == State.DISPUTED)
        pairs = zip(excerpts(citations, was.cites), excerpts(citations, claim.cites), strict=False)
        moved = [b for a, b in pairs if a.quote.split() == b.quote.split() and _place(a) != _place(b)]
        if has_fallen or moved:
            notes[claim.id] = Note(claim if has_fallen else None, moved)
    return notes


def _place(excerpt: Excerpt) -> object:
    return excerpt.source.url, excerpt.spot
