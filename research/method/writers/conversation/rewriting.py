"""Has the text rewritten until it has the length that was asked for, as counted after the check."""

from dataclasses import replace
from math import inf

from research.drafts.draft import Draft, Section
from research.drafts.parse import cells
from research.drafts.regrouping import identified, with_peoples_work
from research.drafts.selection import Selection
from research.method.jobs import Inputs, JobFailed, Jobs
from research.method.options import LIMITS
from research.method.state import Order, Run
from research.method.steps.instruction import Intent
from research.method.steps.rewrite import Task, rewrite
from research.method.writers.conversation import vetting
from research.text.messages import Message
from research.text.words import count_words

_ATTEMPTS = 4
_SHORTEST, _LONGEST = 0.9, 1.05  # of the length asked for
_LEAST_KEPT = 0.6  # of a report that was not to be shortened
_LOST = Message(
    "rewrite_lost_text",
    "The model's revision lost most of the report, so it was not used. Select a passage to revise, or choose a "
    "stronger model.",
)


def parts_of(draft: Draft, order: Order) -> list[Section]:
    return Selection.of(draft, order.selected).cut(draft) if order.selected else [s for s in draft.sections if s.blocks]


def length_of(run: Run, draft: Draft, order: Order) -> int:
    """Of the whole report, all that a reader meets before the references."""
    if order.selected:
        return _words(Selection.of(run.draft, order.selected).cut(draft))
    frame = [_title(run), *(section.title for section in draft.sections if section.blocks), *draft.open_questions]
    return _words(list(draft.sections)) + count_words(" ".join(frame))


def rewritten(run: Run, jobs: Jobs, key: str, order: Order, intent: Intent) -> tuple[Draft, list[str]]:
    before, parts = run.draft, parts_of(run.draft, order)
    wanted = min(max(0, intent.words), LIMITS["words"][1])
    least, most = _bounds(wanted, intent, 0 if order.selected else length_of(run, before, order))
    title = 0 if order.selected else count_words(_title(run))
    aim = max(1, round(wanted * (_SHORTEST if intent.is_most else 1)) - title) if wanted else 0
    task = Task(order, parts, aim, intent.removes or 0 < wanted < length_of(run, before, order), bool(intent.language))

    def miss(draft: Draft) -> float:
        length = length_of(run, draft, order)
        return max(0, least - length, length - most)

    last: Inputs | None = None
    tried: dict[str, Draft] = {}
    for attempt in range(1, _ATTEMPTS + 1):
        name = f"{key}/{attempt}"
        written, text = rewrite(run, jobs, name, task, last)
        draft = tried[name] = _laid_in(run, name, order, parts, written)
        if not miss(draft) and not miss(draft := _vetted(run, jobs, name, order, draft)):
            break
        last = {"text": text, "words": length_of(run, draft, order) - title}
    else:
        name = min(tried, key=lambda each: miss(tried[each]))
        draft = _vetted(run, jobs, name, order, tried[name])
    if (miss(draft) and not wanted) or not any(claim.cites for claim in draft.claims):
        raise JobFailed(_LOST)
    if not miss(draft):
        return draft, []
    length = length_of(run, draft, order)
    return draft, [
        Message(
            "length_missed",
            "It has %(length)s words, not the %(wanted)s that were asked for.",
            length=length,
            wanted=wanted,
        )
    ]


def _bounds(wanted: int, intent: Intent, had: int) -> tuple[float, float]:
    if not wanted:
        return (0 if intent.removes else _LEAST_KEPT * had), inf
    return (0, wanted) if intent.is_most else (_SHORTEST * wanted, _LONGEST * wanted)


def _laid_in(run: Run, key: str, order: Order, parts: list[Section], written: Draft) -> Draft:
    sections = vetting.attributed(run, key, parts, list(written.sections))
    if order.selected:
        return Selection.of(run.draft, order.selected).paste(run.draft, with_peoples_work(parts, sections))
    sections = with_peoples_work(parts, identified(parts, sections, f"{run.name}/{key}"))
    bare = [s for s in run.draft.sections if not s.blocks and all(s.id != other.id for other in sections)]
    kept = (*(section for section in sections if section.blocks), *bare)
    return replace(run.draft, sections=kept, open_questions=written.open_questions)


def _vetted(run: Run, jobs: Jobs, key: str, order: Order, draft: Draft) -> Draft:
    """Only what was rewritten is repaired."""
    changed = Selection({section.id: (0, 0) for section in draft.sections if section not in run.draft.sections})
    selection = Selection.of(run.draft, order.selected) if order.selected else changed
    return vetting.vetted(run, jobs, key, run.draft, draft, selection)


def _title(run: Run) -> str:
    return run.draft.title or run.title


def _words(sections: list[Section]) -> int:
    sentences = ((block, sentence) for section in sections for block in section.blocks for sentence in block.sentences)
    return sum(count_words(" ".join(cells(s.text)) if block.kind == "table" else s.text) for block, s in sentences)
