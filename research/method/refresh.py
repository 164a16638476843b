"""Refreshing a finished report: read its sources again, and revise only what the evidence changed."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from research.drafts.align import new_id
from research.drafts.draft import SUMMARY_ID, Block, Section, Sentence, State
from research.drafts.grounds import follow_premises, is_stale, mark_stale
from research.method.jobs import JobFailed, Jobs, together
from research.method.state import Revision, Rewrite, Run, Step
from research.text.quotes import source_of
from research.text.words import similarity

_SAID_BEFORE = 0.8


def reread_sources(run: Run, jobs: Jobs) -> None:
    """Marks what rests on quotes that are gone, and puts the questions behind the report on the agenda again."""
    cited: dict[int, list[str]] = {source_of(q): [] for claim in run.draft.claims for q in claim.cites + claim.rivals}
    for quote_id in sorted(run.quotes):  # unused quotes too, which a later revision could take up
        cited.get(source_of(quote_id), []).append(quote_id)
    successors: dict[str, int] = {}  # by stale quote, the source that now stands at its address
    with suppress(JobFailed):
        for changed in together(
            partial(jobs.result, f"reread/{source}", "reread", {"source": source, "quotes": quotes}.copy)
            for source, quotes in cited.items()
        ):
            successors |= dict.fromkeys(changed["stale"], changed["successor"])
    run.progress.rereading = False
    draft, _ = follow_premises(run.draft, mark_stale(run.draft, successors))
    if draft != run.draft:
        run.commit(Revision(kind="stale", draft=draft))
    run.progress.agenda = [*_mending_steps(run, successors), *_searches_again(run)]


def is_outdated(claim: Sentence) -> bool:
    return not claim.author and (is_stale(claim) or claim.state == State.UNVERIFIED)


def only_what_changed(base: Section, new: Section, turn: Rewrite) -> Section:
    """Takes from a rewrite only the mended sentences and, after the rest, what new sources add."""
    sound = {claim.id: claim for claim in new.claims if claim.is_grounded or claim.state == State.ANALYSIS}
    locked = {claim.id for block in base.blocks if block.locked for claim in block.claims}

    def mend(claim: Sentence) -> Sentence:
        fresh = sound.get(claim.id)
        if not fresh or claim.author or claim.id in locked:
            return claim
        return fresh if is_outdated(claim) or fresh.text == claim.text else claim

    mended = base.map_claims(mend)
    if base.id == SUMMARY_ID:
        return _with_stand_ins(mended, list(sound.values()), locked)
    news = {quote for citable in turn.citables if not citable.sentence_id for quote in citable.cites}
    additions = tuple(
        replace(claim, id=new_id("s", turn.key, claim.id, claim.text))
        for block in new.blocks
        for claim in block.claims
        if block.kind != "table" and claim.is_grounded and news & set(claim.cites)
        if all(similarity(claim.text, kept.text) < _SAID_BEFORE for kept in mended.claims)
    )
    added = (Block(new_id("b", additions), "paragraph", additions),) if additions else ()
    return replace(mended, blocks=mended.blocks + added)


def _with_stand_ins(summary: Section, offered: list[Sentence], locked: set[str]) -> Section:
    """An outdated sentence that the rewrite did not continue gives its place to the closest new one."""
    taken = {claim.id for claim in summary.claims}
    spare = [
        c
        for c in offered
        if c.id not in taken and all(similarity(c.text, k.text) < _SAID_BEFORE for k in summary.claims)
    ]

    def stand_in(claim: Sentence) -> Sentence | None:
        if not is_outdated(claim) or claim.id in locked or not offered:
            return claim
        spare.sort(key=lambda other: -similarity(other.text, claim.text))
        return spare.pop(0) if spare else None

    return summary.map_claims(stand_in)


def _mending_steps(run: Run, successors: dict[str, int]) -> list[Step]:
    return [
        Step(section_id=section.id, question=claim.text, search=claim.text, only_source=source)
        for section in run.draft.sections
        for claim in section.claims
        if section.id != SUMMARY_ID and is_stale(claim)
        for source in {successors[quote_id] for quote_id in claim.cites if quote_id in successors}
    ]


def _searches_again(run: Run) -> list[Step]:
    """The first fruitful search of each section. A refresh reads only what was published since the report."""
    first = {finding.section_id: finding for finding in reversed(run.findings) if finding.facts}
    return [
        Step(section_id=item.id, question=first[item.id].question, search=first[item.id].search)
        for item in run.plan
        if item.id in first
    ]
