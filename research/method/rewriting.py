"""A writer's turn on a section: write, resolve citations, check, guard, and splice into the latest draft."""

from dataclasses import replace

from research.checking.figures import figures
from research.drafts.align import carry_ids
from research.drafts.draft import Draft, Section, Sentence, State
from research.drafts.grounds import disown, follow_premises
from research.drafts.locks import keep_peoples_work
from research.drafts.losses import Loss
from research.method import citing, closing, guard, guesses, refresh, turns, wording, writing
from research.method.check import Check
from research.method.jobs import Jobs
from research.method.state import Revision, Rewrite, Run
from research.text.words import similarity

_REPEATS = 0.75


def open_revisions(run: Run) -> None:
    """Gives each section without a writer one, if answers wait for it or sentences of it are to be checked again."""
    progress = run.progress
    taken = {section.id for turn in progress.rewrites for section in turn.base}
    present = {claim.id for claim in run.draft.claims} if progress.rechecks else set()
    progress.rechecks = [sentence_id for sentence_id in progress.rechecks if sentence_id in present]
    for section in run.draft.sections:
        if section.id in taken:
            continue
        waiting = [n for n in progress.unapplied if run.findings[n - 1].section_id == section.id]
        rechecks = [claim.id for claim in section.claims if claim.id in progress.rechecks]
        if waiting and not (run.options.whole_draft and taken):
            scope = list(run.draft.sections) if run.options.whole_draft else [section]
            turns.open_turn(run, "revise", scope, findings=waiting)
            taken |= {part.id for part in scope}
        elif rechecks:
            turns.open_turn(run, "check", [section], rechecks=rechecks)


def rewrite(run: Run, jobs: Jobs, turn: Rewrite) -> None:
    written = writing.write(run, jobs, turn)
    scope = {section.id for section in turn.base}
    others = [section for section in run.draft.sections if section.id not in scope]
    elsewhere = [claim for section in others for claim in section.claims]
    sections = [
        _reopen(base, turn) if new == base else _attribute(run, turn, base, new, elsewhere)
        for base, new in zip(turn.base, written.sections, strict=True)
    ]
    known = [fact for finding in run.findings[: turn.known] for fact in run.usable(finding)]
    sections = Check(sections, others, run.quotes).run(jobs, turn.key, known, turn.rechecks, run.options.check_batch)
    if turn.kind == "polish" and run.options.holds_wording:
        sections = list(map(wording.without_doubted_lead, sections))

    run.progress.rewrites.remove(turn)
    if any((run.draft.section(base.id) or Section(base.id, base.title)) != base for base in turn.base):
        return  # a person changed it meanwhile; the loop opens the turn again on their text
    draft, losses = _splice(run, turn, sections)
    turns.close_turn(run, turn)
    if turn.kind == "summary" or (turn.kind == "polish" and run.options.whole_draft and not run.options.short):
        closing.finish(run, draft, losses, written)
    elif draft != run.draft:
        run.commit(Revision(kind=turn.kind, draft=draft, findings=turn.findings, losses=losses))


def _reopen(section: Section, turn: Rewrite) -> Section:
    def reopen(claim: Sentence) -> Sentence:
        can_be_checked = claim.id in turn.rechecks and (claim.cites or claim.premises)
        return replace(claim, state=State.UNCHECKED, rivals=()) if can_be_checked else claim

    return section.map_claims(reopen)


def _attribute(run: Run, turn: Rewrite, base: Section, new: Section, elsewhere: list[Sentence]) -> Section:
    """Gives what the model wrote its ids and citations. An untouched sentence keeps its state as well."""
    is_summary = turn.kind == "summary"
    if run.options.holds_wording:
        new = _held(run, turn, new)
    new = new.map_claims(lambda claim: citing.resolve(claim, turn.citables, may_infer=is_summary))
    new = _without_repeats(new)
    new = replace(new, blocks=carry_ids(base.blocks, new.blocks, f"{run.name}/{turn.key}/{base.id}"))
    before = {claim.id: claim for claim in base.claims}
    premises = [claim for claim in elsewhere if claim.is_grounded] if is_summary else new.claims

    def settle(claim: Sentence) -> Sentence:
        old = before.get(claim.id)
        if old and old.text == claim.text and (old.is_grounded or (old.cites and old.cites == claim.cites)):
            return old
        claim = citing.link_premises(claim, premises, guess=is_summary)  # in the body, it would let padding in
        return replace(claim, state=State.UNCHECKED) if claim.cites or claim.premises else claim

    return keep_peoples_work(base, new.map_claims(settle), run.draft.struck)


def _held(run: Run, turn: Rewrite, section: Section) -> Section:
    if turn.kind != "summary":
        return wording.hold_body(section, turn.citables) if turn.kind == "polish" else section
    if run.options.short:
        return wording.hold_reasoning(section, turn.citables)
    return wording.hold_summary(section, turn.citables, run.plan[0].subject or run.request)


def _without_repeats(section: Section) -> Section:
    seen: list[Sentence] = []

    def first_time(claim: Sentence) -> Sentence | None:
        alike = (other for other in seen if claim.cites == other.cites and figures(claim.text) == figures(other.text))
        if any(similarity(claim.text, other.text) >= _REPEATS for other in alike):
            return None
        seen.append(claim)
        return claim

    return section.map_claims(first_time)


def _splice(run: Run, turn: Rewrite, sections: list[Section]) -> tuple[Draft, list[Loss]]:
    draft, losses = run.draft, []
    for section in sections:
        draft = draft.with_section(section)
    for base, section in zip(turn.base, sections, strict=True):
        item = run.item(base.id)
        if run.progress.minimal and turn.kind != "check":
            section = refresh.only_what_changed(base, section, turn)
        elif turn.kind != "check":
            elsewhere = [claim for other in draft.sections if other.id != base.id for claim in other.claims]
            words = item.words if item else 0
            section, lost = guard.keep_facts(base, section, elsewhere, run.quotes, words, enforce=run.options.enforce)
            losses += lost
            section = guesses.keep_unrelated(run, turn, base, section)
        if turn.kind == "polish":
            run.progress.dropped += [claim.text for claim in base.claims if claim.state == State.UNVERIFIED][:3]
        draft = draft.with_section(section)
    draft, disowned = disown(draft, run.excluded)
    draft, rechecks = follow_premises(run.draft, draft)
    run.progress.rechecks += rechecks
    return draft, losses + disowned
