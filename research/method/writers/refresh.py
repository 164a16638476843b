"""A minimal pass: read a finished report's sources again, and revise only what the evidence changed."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from research.drafts.align import new_id
from research.drafts.draft import SUMMARY_ID, Block, Section, Sentence, State
from research.drafts.grounds import follow_premises, is_stale, mark_stale
from research.evidence.facts import Answer
from research.evidence.lookups import Lookup
from research.method import closing, turns
from research.method.jobs import JobFailed, Jobs, together
from research.method.reading import Found
from research.method.state import Inquiry, Revision, Run, Turn
from research.method.turns import Written
from research.method.writers.port import Writer
from research.text.quotes import source_of
from research.text.words import similarity

_SAID_BEFORE = 0.8
_SUCCESSOR = 0.4  # how alike a fact must be to an outdated sentence


def minimal(writer: Writer) -> Writer:
    """The same writer, held to what changed."""

    def answer(run: Run, jobs: Jobs, inquiry: Inquiry, found: Found) -> Answer:
        if not found.passages:  # nothing is new, which is no reason to look further
            return Answer()
        answered = writer.answer(run, jobs, inquiry, found)
        return _successor(answered, inquiry.question) if inquiry.only_source else answered

    def write(run: Run, jobs: Jobs, turn: Turn) -> Written:
        facts = (fact for number in turn.findings for fact in run.findings[number - 1].facts)
        news = {quote for fact in facts for quote in fact.cites}
        return replace(writer.write(run, jobs, turn), keep=partial(_only_what_changed, turn.key, news))

    def report(run: Run, jobs: Jobs) -> None:
        closing.wait_for(not run.progress.turns_open)
        closing.expect_evidence(run)
        summary = closing.summary_of(run)
        if any(map(_is_outdated, summary.claims)):
            closing.wait_for(turns.give(run, "short" if run.options.short else "summary", [summary]))
        closing.finish(run)

    return replace(writer, draft=_reread_sources, answer=answer, write=write, report=report)


def _successor(answer: Answer, outdated: str) -> Answer:
    closest = sorted(answer.facts, key=lambda fact: -similarity(fact.text, outdated))[:1]
    alike = (fact for fact in closest if similarity(fact.text, outdated) >= _SUCCESSOR)
    return Answer(facts=[fact.model_copy(update={"section_id": ""}) for fact in alike])


def _reread_sources(run: Run, jobs: Jobs) -> None:
    """Marks what rests on quotes that are gone, and puts the questions behind the report on the agenda again."""
    if not run.progress.rereading:
        return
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
    run.progress.agenda = [*_mending(run, successors), *_searches_again(run)]


def _is_outdated(claim: Sentence) -> bool:
    return not claim.author and (is_stale(claim) or claim.state == State.UNVERIFIED)


def _only_what_changed(key: str, news: set[str], base: Section, new: Section) -> Section:
    """Takes from a rewrite only the mended sentences and, after the rest, what new sources add."""
    sound = {claim.id: claim for claim in new.claims if claim.is_sound}
    locked = {claim.id for block in base.blocks if block.locked for claim in block.claims}

    def mend(claim: Sentence) -> Sentence:
        fresh = sound.get(claim.id)
        if not fresh or claim.author or claim.id in locked:
            return claim
        return fresh if _is_outdated(claim) or fresh.text == claim.text else claim

    mended = base.map_claims(mend)
    if base.id == SUMMARY_ID:
        return _with_stand_ins(mended, list(sound.values()), locked)
    additions = tuple(
        replace(claim, id=new_id("s", key, claim.id, claim.text))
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
        if not _is_outdated(claim) or claim.id in locked or not offered:
            return claim
        spare.sort(key=lambda other: -similarity(other.text, claim.text))
        return spare.pop(0) if spare else None

    return summary.map_claims(stand_in)


def _mending(run: Run, successors: dict[str, int]) -> list[Inquiry]:
    return [
        Inquiry(section_id=section.id, question=claim.text, only_source=source)
        for section in run.draft.sections
        for claim in section.claims
        if section.id != SUMMARY_ID and is_stale(claim)
        for source in {successors[quote_id] for quote_id in claim.cites if quote_id in successors}
    ]


def _searches_again(run: Run) -> list[Inquiry]:
    """The first fruitful search of each section. A refresh reads only what was published since the report."""
    first = {finding.section_id: finding for finding in reversed(run.findings) if finding.facts}
    return [
        Inquiry(section_id=item.id, question=asked.question, lookups=[Lookup(tool="search", text=asked.search)])
        for item in run.plan
        if (asked := first.get(item.id))
    ]
