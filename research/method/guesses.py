"""The first draft's unverified sentences, as a section is revised.

A writer that is shown a wrong guess tends to blend it into the facts. So it sees only the guesses that the new facts
bear on, and code keeps the others, to draw further questions, for as long as the section has room for them.
"""

from research.drafts.draft import Section, State
from research.drafts.locks import restore
from research.method.state import Rewrite, Run
from research.text.words import count_words, terms

_RELATED = 0.4


def unrelated(run: Run, turn: Rewrite, section: Section) -> list[str]:
    """The ids of the guesses that this turn's facts say nothing about, in reading order."""
    item = run.item(section.id)
    if turn.kind != "revise" or run.options.whole_draft or item is None:
        return []
    everywhere = terms(item.subject)
    facts = [terms(citable.text) for citable in turn.citables if not citable.sentence_id]

    def is_related(text: str) -> bool:
        own = terms(text) - everywhere
        return any(len(own & fact) >= _RELATED * len(own) for fact in facts)

    guesses = (claim for claim in section.claims if claim.state == State.UNVERIFIED and not claim.author)
    return [claim.id for claim in guesses if not is_related(claim.text)]


def keep_unrelated(run: Run, turn: Rewrite, base: Section, new: Section) -> Section:
    item = run.item(base.id)
    room = (item.words if item else 0) - sum(count_words(claim.text) for claim in new.claims)
    missing = set(unrelated(run, turn, base)) - {claim.id for claim in new.claims}
    kept = []
    for claim in base.claims:
        if claim.id in missing and count_words(claim.text) <= room:
            kept.append(claim.id)
            room -= count_words(claim.text)
    return restore(base, new, kept)
