"""Puts the look-ups' passages in one order, and records the files that they come from."""

import sys
from collections import deque
from collections.abc import Iterator

from research.evidence.calculations import Calculation
from research.evidence.facts import Passage, TableSpan
from research.evidence.lookups import Haul
from research.models import Query
from research.text.words import estimate_tokens
from research.tools.readable import Excerpt
from research.tools.recording import record_readables
from research.tools.tables import span_at
from research.tools.tool import Outcome

_SPARE = 1.5  # other questions may read some of these first


def haul_of(query: Query, outcomes: list[Outcome], whole: list[Excerpt], tokens: int) -> Haul:
    """`whole` is all returned, after each look-up's best."""
    asked = {excerpt for outcome in outcomes if outcome.asked_for for excerpt in outcome.excerpts}
    chosen = _in_turns(outcomes, _SPARE * tokens)
    if whole:
        best, short = {outcome.excerpts[0] for outcome in outcomes if outcome.excerpts}, set(whole)
        leading = [excerpt for excerpt in chosen if excerpt in best or excerpt in short]
        chosen = _up_to([*leading, *whole, *chosen], _SPARE * tokens, keep=short)
    record_readables(query, {excerpt.readable: None for excerpt in chosen})
    haul = Haul()
    for excerpt in chosen:
        for passage in passages_in(excerpt, is_asked=excerpt in asked):
            haul.asked_for += [len(haul.passages)] if excerpt in asked else []
            haul.passages.append(passage)
    return haul


def _in_turns(outcomes: list[Outcome], tokens: float) -> list[Excerpt]:
    """The look-up that has had the fewest tokens goes next. A text that two sources share is read in one of them."""
    queues = {place: deque(outcome.excerpts) for place, outcome in enumerate(outcomes) if outcome.excerpts}
    spent = dict.fromkeys(queues, 0)
    chosen: dict[Excerpt, None] = {}
    wordings: set[str] = set()
    while queues and sum(spent.values()) < tokens:
        place = min(queues, key=spent.__getitem__)
        excerpt = queues[place].popleft()
        if excerpt not in chosen and not (outcomes[place].anywhere and excerpt.wording in wordings):
            chosen[excerpt] = None
            wordings.add(excerpt.wording)
            spent[place] += excerpt.tokens if outcomes[place].asked_for else unread_tokens(excerpt)
        if not queues[place]:
            del queues[place]
    return list(chosen)


def unread_tokens(excerpt: Excerpt) -> int:
    return sum(estimate_tokens(excerpt.part(start, end)) for start, end in excerpt.unread)


def _up_to(excerpts: list[Excerpt], tokens: float, keep: set[Excerpt]) -> list[Excerpt]:
    kept = []
    for excerpt in dict.fromkeys(excerpts):
        if tokens > 0 or excerpt in keep:
            kept.append(excerpt)
            tokens -= excerpt.tokens
    return kept


def passages_in(excerpt: Excerpt, *, is_asked: bool) -> Iterator[Passage]:
    readable, (first, last, heading) = excerpt
    source = readable.source
    # It may have been deleted meanwhile, or have turned out to be a copy of one that was excluded.
    if source is None or not source.text_id or not excerpt.text or source.excluded:
        return
    for start, end in [(first, last)] if is_asked else excerpt.unread:
        text = excerpt.part(start, end)
        start += len(text) - len(text.lstrip())
        passage = Passage(
            source_id=source.pk,
            origin=source.origin,
            title=source.title,
            heading="" if heading == source.title else heading,
            published=source.published.isoformat() if source.published else "",
            address=source.url,
            page=source.page_at(start),
            start=start,
            text=text.strip(),
            table=None if source.computed else span_at(readable, start, end),
        )
        yield _as_result(passage, source.computed) if source.computed else passage


def _as_result(passage: Passage, calculation: Calculation) -> Passage:
    first = calculation.operands[0]
    rows = sum(operand.rows for operand in calculation.operands)
    sample = TableSpan(start=0, end=sys.maxsize, rows=rows, is_sheet=True) if calculation.is_sample else None
    about = {"title": calculation.files, "heading": calculation.account, "origin": first.origin}
    return passage.model_copy(update=about | {"table": sample, "is_computed": True})
