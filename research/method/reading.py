"""Has an inquiry's look-ups made, and shares out what they find, so that no passage is read twice unasked."""

from typing import NamedTuple

from research.evidence.facts import Passage
from research.evidence.lookups import Errand, Haul, Lookup, Stretches
from research.method.jobs import Inputs, JobFailed, Jobs
from research.method.state import Inquiry, Run
from research.text.words import count_words, estimate_tokens

_MOST_LOOKUPS = 10
_READ_ALREADY = 0.8  # of a passage
_WINDOW_SHARE = 4  # the rest is for the instructions, the sentences' numbers and the reply


class Found(NamedTuple):
    passages: list[Passage]
    notes: list[str]


def search(run: Run, jobs: Jobs, inquiry: Inquiry) -> Found:
    lookups = inquiry.lookups or [Lookup(tool="search", text=inquiry.question)]
    try:
        return look(run, jobs, inquiry, lookups, turn=0)
    except JobFailed:
        inquiry.is_hampered = True
        raise


def look(run: Run, jobs: Jobs, inquiry: Inquiry, lookups: list[Lookup], turn: int) -> Found:
    """A further turn reads half as much as the first."""
    progress = run.progress
    tokens = min(run.options.reading, run.options.answer.variants * run.window // _WINDOW_SHARE) // (2 if turn else 1)

    def errand() -> Inputs:
        aim = inquiry.model_dump(include={"question", "only_source", "within"})
        read = {} if inquiry.only_source else progress.stretches  # two sentences may need one passage
        return Errand(**aim, lookups=lookups[:_MOST_LOOKUPS], tokens=tokens, read=read, or_search=not turn).model_dump()

    haul = Haul.model_validate(jobs.result(f"{inquiry.key}/search{turn + 1}", "search", errand))
    if len(inquiry.taken) == turn:
        progress.note_troubles(haul.troubles)
        inquiry.is_hampered |= haul.is_hampered and not turn
        progress.dead_end = "" if progress.stretches or haul.passages else haul.dead_end or progress.dead_end
        inquiry.taken.append(_take(run, haul, tokens, is_aimed=bool(inquiry.only_source)))
    return Found([haul.passages[index] for index in inquiry.taken[turn]], haul.notes)


def put_back(run: Run, passages: list[Passage]) -> None:
    """Passages that never reached the model, so that a later search finds them again."""
    read = run.progress.stretches
    for passage in passages:
        sides = (((a, min(b, passage.start)), (max(a, passage.end), b)) for a, b in read.get(passage.source_id, ()))
        read[passage.source_id] = [(start, end) for pair in sides for start, end in pair if start < end]


def _take(run: Run, haul: Haul, tokens: int, *, is_aimed: bool) -> list[int]:
    """Another question may have read some of these while the search was under way."""
    progress, taken = run.progress, []
    for index, passage in enumerate(haul.passages):
        is_new = _share_read(passage, progress.stretches) < _READ_ALREADY
        if tokens > 0 and (is_new or is_aimed or index in haul.asked_for):
            taken.append(index)
            tokens -= estimate_tokens(passage.text)
            _note_read(passage, progress.stretches)
            if is_new and passage.address in progress.shelf:
                progress.shelf[passage.address].read += count_words(passage.text)
    return taken


def _share_read(passage: Passage, read: Stretches) -> float:
    shared = (min(end, passage.end) - max(start, passage.start) for start, end in read.get(passage.source_id, ()))
    return sum(length for length in shared if length > 0) / max(1, len(passage.text))


def _note_read(passage: Passage, read: Stretches) -> None:
    joined: list[tuple[int, int]] = []
    for start, end in sorted([*read.get(passage.source_id, ()), (passage.start, passage.end)]):
        if joined and start <= joined[-1][1] + len("\n\n"):
            start, end = joined[-1][0], max(joined.pop()[1], end)
        joined.append((start, end))
    read[passage.source_id] = joined
