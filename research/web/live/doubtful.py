"""Which sentences need a reader's eye."""

from research.drafts.draft import State
from research.models import Query
from research.models.drafts import STATE_LETTERS


def states_to_review(query: Query) -> list[State]:
    """The most urgent first. While a run is under way, unverified sentences are its own business."""
    return [State.DOUBTFUL, State.DISPUTED, State.UNCHECKED, *([] if query.is_under_way else [State.UNVERIFIED])]


def count_to_review(query: Query) -> int:
    revision = query.shown_revision
    return sum(revision.states.count(STATE_LETTERS[state]) for state in states_to_review(query)) if revision else 0
