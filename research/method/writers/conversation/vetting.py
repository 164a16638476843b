"""Takes text that no turn wrote through the steps of one: citations, the check, and one repair."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from research.drafts.draft import Block, Draft, Section, Sentence, State
from research.drafts.grounds import cut_adrift
from research.drafts.selection import Selection
from research.method import closing, turns
from research.method.citing import Ledger
from research.method.jobs import JobFailed, Jobs, together
from research.method.state import Run, Turn
from research.method.steps import check, repair

_BORDER = Block("", "heading", (Sentence("", ""),))


def attributed(run: Run, key: str, old: list[Section], new: list[Section]) -> list[Section]:
    """All sections as one text, since a sentence may have moved to another. People's work is put back afterwards."""
    unsigned = (b.map_claims(lambda claim: replace(claim, author="")) for section in old for b in section.blocks)
    base = Section("", "", tuple(replace(block, locked=False) for block in unsigned))
    blocks = (replace(block, locked=False) for section in new for block in (_BORDER, *section.blocks))
    joined = turns.attributed(run, _turn(run, key, [base]), Ledger(run), base, Section("", "", tuple(blocks)))
    bodies: list[list[Block]] = []
    for block in joined.blocks:
        if block.sentences[0].text:
            bodies[-1].append(block)
        else:
            bodies.append([])
    return [replace(section, blocks=tuple(body)) for section, body in zip(new, bodies, strict=True)]


def checked(run: Run, jobs: Jobs, key: str, before: Draft, draft: Draft) -> tuple[Draft, dict[str, str]]:
    """With the judge's objections to new headings. What leans or rests on a changed sentence is checked again too."""
    old, adrift = set(before.claims), cut_adrift(before, draft)
    while True:
        steady = {claim.id for claim in draft.claims if claim in old}
        shaken = {c.id for c in draft.claims if c.id in adrift or not steady.issuperset(c.premises)}
        reopened = draft.map_claims(partial(_reopened, shaken))
        if reopened == draft:
            break
        draft = reopened
    due = [section for section in draft.sections if section != before.section(section.id)]
    if not due:
        return draft, {}
    turn = _turn(run, key, [before.section(section.id) or Section(section.id, "") for section in due])
    sections, objections = check.check(replace(run, draft=draft), jobs, turn, due, check.Frame())
    for section in sections:
        draft = draft.with_section(section)
    return draft, objections


def vetted(run: Run, jobs: Jobs, key: str, before: Draft, draft: Draft, selection: Selection) -> Draft:
    """Checked, and within `selection` repaired once. As in a report, what still fails is marked or removed."""
    draft, objections = checked(run, jobs, key, before, draft)
    run = replace(run, draft=draft, progress=run.progress.model_copy(update={"objections": objections}))

    def repaired(part: Section) -> Section:
        turn = _turn(run, f"{key}/repair-{part.id}", [part])
        with suppress(JobFailed):
            if repair.is_needed(run, part):
                written = repair.repair(run, jobs, turn)
                return turns.attributed(run, turn, Ledger(run), part, written.sections[0])
        return part

    mended = selection.paste(draft, together(partial(repaired, part) for part in selection.cut(draft)))
    draft, more = checked(run, jobs, f"{key}/again", draft, mended)
    objections |= more
    return selection.paste(draft, [closing.sifted(run, part) for part in selection.cut(draft)])


def _reopened(ids: set[str], claim: Sentence) -> Sentence:
    return (
        replace(claim, state=State.UNCHECKED, premises=(), rivals=())
        if claim.id in ids and not claim.is_noise
        else claim
    )


def _turn(run: Run, key: str, base: list[Section]) -> Turn:
    return Turn(key=key, kind="rewrite", base=base, known=len(run.all_facts))
