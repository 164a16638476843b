"""A writer is one way to take each step of the loop."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from research.drafts.draft import Section
from research.evidence.facts import Answer
from research.method.jobs import Jobs
from research.method.reading import Found
from research.method.state import Inquiry, Run, Turn
from research.method.turns import Write, Written


def by_itself(run: Run, section: Section) -> list[Section]:
    return [section]


@dataclass(frozen=True)
class Writer:
    plan: Callable[[Run, Jobs], None]
    draft: Callable[[Run, Jobs], None]  # does nothing if the draft is there
    question: Callable[[Run, Jobs, Inquiry], bool]  # False if there is nothing more to ask for its section
    answer: Callable[[Run, Jobs, Inquiry, Found], Answer]
    report: Callable[[Run, Jobs], None]  # gives out the report stage's turns, and ends the run
    write: Write  # the text for a turn
    revised_with: Callable[[Run, Section], list[Section]] = by_itself  # nothing, if it is not to be revised just now
    asks_while_drafting: bool = False


def by_kind(writes: Mapping[str, Write]) -> Write:
    def write(run: Run, jobs: Jobs, turn: Turn) -> Written:
        return writes[turn.kind](run, jobs, turn)

    return write
