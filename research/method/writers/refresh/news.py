"""Keeps of an answer only what is new, and doubts the sentences that this overturns."""

from research.drafts.draft import SUMMARY_ID
from research.drafts.grounds import superseded
from research.evidence.facts import Answer, Fact
from research.evidence.index import unknown
from research.method import turns
from research.method.jobs import Jobs
from research.method.reading import Found
from research.method.state import Inquiry, Run
from research.method.steps.outdate import outdated_by
from research.text.messages import Message
from research.text.quotes import Place
from research.text.words import similarity

_SUCCESSOR = 0.4  # how alike a fact from elsewhere must be to an outdated sentence


def weigh(run: Run, jobs: Jobs, inquiry: Inquiry, found: Found, facts: list[Fact]) -> Answer:
    if inquiry.within:
        facts = [fact for fact in facts if any(_touches(fact, stretch) for stretch in inquiry.within)]
        _note_unread(run, inquiry, found)
    facts = _successors(facts, inquiry) if inquiry.mends else unknown(facts, run.facts)
    if not facts:
        return Answer()
    only_restates = inquiry.mends and run.options.close_wording
    outdated = {} if only_restates else outdated_by(run, jobs, inquiry.key, facts)
    turns.commit(run, run.draft.map_claims(lambda c: superseded(c, outdated[c.id]) if c.id in outdated else c), "stale")
    # A section's writer is shown only the facts that belong to it.
    homes = [(s.id, outdated[c.id]) for s in run.draft.sections for c in s.claims if c.id in outdated]
    placed = []
    for fact in facts:
        own = [inquiry.section_id] if inquiry.mends else []
        own += [home for home, text in homes if text == fact.text and home != SUMMARY_ID]
        placed += [fact.model_copy(update={"section_id": home}) for home in dict.fromkeys(own)] or [fact]
    return Answer(facts=placed)


def _touches(fact: Fact, stretch: tuple[int, int]) -> bool:
    return any(place.start < stretch[1] and stretch[0] < place.end for place in map(Place.of, fact.cites))


def _successors(facts: list[Fact], inquiry: Inquiry) -> list[Fact]:
    """The closest to the outdated sentence, from each line that stands for its quotes."""
    facts = sorted(facts, key=lambda fact: -similarity(fact.text, inquiry.question))
    if not inquiry.within:
        return [fact for fact in facts[:1] if similarity(fact.text, inquiry.question) >= _SUCCESSOR]
    closest = (next((fact for fact in facts if _touches(fact, stretch)), None) for stretch in inquiry.within)
    return unknown(filter(None, closest), ())


def _note_unread(run: Run, inquiry: Inquiry, found: Found) -> None:
    if not all(any(p.start < end and start < p.end for p in found.passages) for start, end in inquiry.within):
        said = Message("changes_unread", "A source has changed so much that only its most relevant changes were read.")
        run.progress.note_troubles([said])
