"""A writer's turn on a section: write, resolve citations, check, and splice into the latest draft."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from research.drafts.align import carry_ids
from research.drafts.draft import SUMMARY_ID, Draft, Section, Sentence, State
from research.drafts.grounds import cut_adrift, disown, follow_premises, is_superseded, is_unfounded, reopen_orphans
from research.drafts.locks import keep_peoples_work
from research.drafts.losses import left_out
from research.method.citing import Ledger
from research.method.jobs import JobFailed, Jobs
from research.method.state import Revision, Run, Turn
from research.method.steps import check

_REVISION_KINDS = {"report": "polish", "short": "summary"}


@dataclass
class Written:
    """What a writer made of a turn. Its sections have facts' numbers for citations, unless left as they were."""

    sections: list[Section]
    # What frames the report; None leaves it as it is.
    title: str | None = None
    open_questions: list[str] | None = None
    answer: str | None = None
    keep: Callable[[Section, Section], Section] = lambda base, checked: checked  # takes what it wants of the result


Write = Callable[[Run, Jobs, Turn], Written]


def revise_what_is_due(run: Run, revised_with: Callable[[Run, Section], list[Section]]) -> None:
    """Gives each section without a writer one, if answers wait for it or sentences of it are to be checked again."""
    progress = run.progress
    present = {claim.id for claim in run.draft.claims} if progress.rechecks else set()
    progress.rechecks = [sentence_id for sentence_id in progress.rechecks if sentence_id in present]
    progress.unrevised = {id_: numbers for id_, numbers in progress.unrevised.items() if run.draft.section(id_)}
    for section in run.draft.sections:
        scope = revised_with(run, section) if section.id in progress.unrevised else []
        if any(_has_writer(run, part) for part in scope or [section]):
            continue
        if scope:
            _open(run, "revise", scope, _unrevised(run, scope))
        elif rechecks := [claim.id for claim in section.claims if claim.id in progress.rechecks]:
            _open(run, "check", [section], rechecks=rechecks)


def give(run: Run, kind: str, sections: Iterable[Section], *, as_one: bool = False) -> bool:
    """Gives each section that turn of the report stage, once, when it is free. Says whether all have had it."""
    due = [section for section in sections if section.id not in run.progress.done.get(kind, ())]
    for group in [due] if as_one and due else [[section] for section in due]:
        if not any(_has_writer(run, section) for section in group):
            _open(run, kind, group, _unrevised(run, group) if kind == "report" else ())
    return not due


def take(run: Run, jobs: Jobs, turn: Turn, write: Write) -> None:
    try:
        written = Written(turn.base) if turn.kind == "check" else write(run, jobs, turn)
    except JobFailed as error:  # the last good draft stands
        run.progress.note_troubles([str(error)])
        written = Written(turn.base)
        if turn.kind == "report":  # its answers are left for a revision to work in
            turn.findings = []
    ledger = Ledger(run, turn.known)
    sections = [
        _reopened(base, turn.rechecks) if new == base else attributed(run, turn, ledger, base, new)
        for base, new in zip(turn.base, written.sections, strict=True)
    ]
    sections, objections = check.check(run, jobs, turn, sections, _frame(run, turn, written))
    run.progress.turns_open.remove(turn)
    if not is_overtaken(run, turn):  # otherwise the loop opens the turn again, on the person's text
        _close(run, turn, written)
        run.progress.objections |= objections
        _splice(run, turn, list(map(written.keep, turn.base, sections)))


def withdraw(run: Run, unwanted: Callable[[Turn], bool]) -> None:
    """The loop opens those again that are still due, on the draft as it then stands."""
    run.abandoned += [turn.key for turn in run.progress.turns_open if unwanted(turn)]
    run.progress.turns_open = [turn for turn in run.progress.turns_open if turn.key not in run.abandoned]


def is_overtaken(run: Run, turn: Turn) -> bool:
    """Whether a person, or newer evidence, has changed its sections since it began."""

    def wording(section: Section | None) -> list[object]:
        if not (section and section.blocks):
            return []
        return [
            section.title,
            *((b.locked, [(s.id, s.text, s.cites, is_superseded(s)) for s in b.sentences]) for b in section.blocks),
        ]

    return any(wording(run.draft.section(base.id)) != wording(base) for base in turn.base)


def _unrevised(run: Run, sections: list[Section]) -> list[int]:
    return sorted({number for section in sections for number in run.progress.unrevised.get(section.id, ())})


def _has_writer(run: Run, section: Section) -> bool:
    return any(part.id == section.id for turn in run.progress.turns_open for part in turn.base)


def _open(run: Run, kind: str, base: list[Section], findings: Sequence[int] = (), rechecks: Sequence[str] = ()) -> None:
    key, known = run.progress.new_key(kind), len(run.all_facts)
    turn = Turn(key=key, kind=kind, base=base, findings=list(findings), rechecks=list(rechecks), known=known)
    run.progress.turns_open.append(turn)


def _reopened(section: Section, ids: Sequence[str]) -> Section:
    def reopen(claim: Sentence) -> Sentence:
        can_be_checked = claim.id in ids and claim.state != State.UNVERIFIED
        return replace(claim, state=State.UNCHECKED, rivals=()) if can_be_checked else claim

    return section.map_claims(reopen)


def attributed(run: Run, turn: Turn, ledger: Ledger, base: Section, new: Section) -> Section:
    """Gives what the model wrote its ids and citations. An untouched sentence keeps its state as well."""
    new = new.map_claims(lambda claim: claim if claim.id else ledger.resolve(claim))
    new = replace(new, blocks=carry_ids(base.blocks, new.blocks, f"{run.name}/{turn.key}/{base.id}"))
    before = {claim.id: claim for claim in base.claims}
    # While research goes on, a sentence without a citation is a guess that draws questions.
    may_advise = turn.kind != "revise" and bool(run.facts)

    def settle(claim: Sentence) -> Sentence:
        old = before.get(claim.id)
        is_same = old and old.text == claim.text and (not claim.cites or set(claim.cites) == set(old.cites))
        if old and is_same and is_unfounded(old):  # its premise may have been mended since
            return replace(old, state=State.UNCHECKED)
        if old and is_same and (old.state != State.UNVERIFIED or old.reason or not may_advise):
            return old
        return replace(claim, state=State.UNCHECKED) if claim.cites or may_advise else claim

    new = keep_peoples_work(base, new.map_claims(settle), run.draft.struck)
    return _reopened(new, cut_adrift(Draft((base,)), Draft((new,))))


def _frame(run: Run, turn: Turn, written: Written) -> check.Frame:
    if turn.base[0].id != SUMMARY_ID or turn.kind == "check":
        return check.Frame()
    title = run.title if written.title is None else written.title
    return check.Frame(title, written.open_questions or [], written.answer or "")


def _close(run: Run, turn: Turn, written: Written) -> None:
    progress = run.progress
    progress.rechecks = [sentence_id for sentence_id in progress.rechecks if sentence_id not in turn.rechecks]
    for section in turn.base:
        if waiting := [n for n in progress.unrevised.pop(section.id, ()) if n not in turn.findings]:
            progress.unrevised[section.id] = waiting
        if not turn.is_of_research:
            progress.done.setdefault(turn.kind, []).append(section.id)
    if written.title is not None:
        run.title = written.title
    if written.open_questions is not None:
        progress.open_questions = written.open_questions
    if written.answer is not None:
        progress.answer = written.answer


def _splice(run: Run, turn: Turn, sections: list[Section]) -> None:
    draft = run.draft
    for section in sections:
        if section.blocks or draft.section(section.id):
            draft = draft.with_section(section)
    note = run.progress.orders.get(turn.base[0].id, "") if turn.kind == "tighten" else ""
    commit(run, draft, _REVISION_KINDS.get(turn.kind, turn.kind), turn.findings, note)


def commit(run: Run, draft: Draft, kind: str, findings: Sequence[int] = (), note: str = "") -> None:
    """Adds the model's change as a revision that names what it left out, and has what it unsettled checked again."""
    losses = left_out(run.draft, draft)
    draft, disowned = disown(draft, run.excluded)
    draft, orphans = reopen_orphans(draft)
    draft, reworded = follow_premises(run.draft, draft)
    run.progress.rechecks += [*orphans, *reworded]
    if draft != run.draft:
        causes = {"kind": kind, "findings": list(findings), "note": note}
        run.commit(Revision.model_validate({"draft": draft, "losses": losses + disowned, **causes}))
