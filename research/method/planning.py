"""The plan, and the first draft that the model writes from memory."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from research.drafts.align import carry_ids, pair_texts
from research.drafts.draft import Section
from research.method.evolution import evolve
from research.method.jobs import Inputs, JobFailed, Jobs, Waiting, together
from research.method.kinds import is_short, kind_of
from research.method.options import SKIPPED, Evolution
from research.method.prose import one_line, read_sections
from research.method.state import PlanItem, Revision, Run, RunFailed
from research.text.languages import labels_for
from research.text.messages import Message, joined
from research.text.words import terms

MOST_SECTIONS = 12
_SHORT_ANSWER_WORDS = 60
_KEPT = 0.7  # how alike a section must be before and after the plan's revision


def make_plan(run: Run, jobs: Jobs) -> None:
    options = run.options
    if options.plan == SKIPPED:
        title = labels_for(options.language).evidence
        words = _SHORT_ANSWER_WORDS if options.short else options.words
        run.plan = [PlanItem(id="part1", title=title, goal=one_line(run.request), words=words)]
        return
    inputs: Inputs = {"limit": options.sections, "words": 40 * options.sections, "clarify": options.review_plan}
    if options.holds_wording:
        inputs["kind"] = kind_of(run.request)
    try:
        ahead = _draft_ahead(run, jobs, inputs)
        reply = evolve(jobs, "plan", "plan", options.plan, lambda _: inputs)
    except JobFailed as error:
        raise RunFailed(joined(Message("plan_failed", "The plan could not be written."), str(error))) from error
    run.plan = _with_ids_of(ahead, _items(run, reply))
    if options.review_plan and not run.progress.ending:
        run.progress.awaiting_review = True
        run.progress.clarify = [one_line(question) for question in reply["clarify"][:3] if question.strip()]


def _items(run: Run, reply: Inputs) -> list[PlanItem]:
    options = run.options
    sections = reply["sections"][: 1 if options.short else MOST_SECTIONS]
    words = _SHORT_ANSWER_WORDS if options.short else options.words // len(sections)
    subject = "" if options.short else one_line(reply["subject"])
    if options.holds_wording and len(terms(subject)) == 1 and is_short(run.request):
        # A small model names the field, as in "packaging", and searches stray all over it.
        subject = one_line(run.request)
    return [
        PlanItem(
            id=f"part{n}", title=one_line(part["title"]), goal=one_line(part["goal"]), words=words, subject=subject
        )
        for n, part in enumerate(sections, 1)
    ]


def _draft_ahead(run: Run, jobs: Jobs, inputs: Inputs) -> list[PlanItem]:
    """Drafts a lone plan's sections while it is criticised and revised. That may waste some, so never under a cap."""
    options = run.options
    is_revised = options.plan.variants == 1 and options.plan.rounds
    if not is_revised or options.whole_draft or options.review_plan or run.tokens_left is not None:
        return []
    items = _items(run, evolve(jobs, "plan", "plan", Evolution(), lambda _: inputs))
    with suppress(Waiting):
        together(partial(_draft, replace(run, plan=items), jobs, [item]) for item in items)
    return items


def _with_ids_of(ahead: list[PlanItem], items: list[PlanItem]) -> list[PlanItem]:
    """A section that the revision kept takes the id, and so the draft, that it had. The others get new ids."""
    before, after = ([f"{item.title} {item.goal}" for item in plan] for plan in (ahead, items))
    kept = pair_texts(before, after, _KEPT)
    ids = (ahead[kept[n]].id if n in kept else f"part{len(ahead) + n + 1}" for n in range(len(items)))
    return [item.model_copy(update={"id": id_}) for item, id_ in zip(items, ids, strict=True)]


def write_first_draft(run: Run, jobs: Jobs) -> None:
    """Drafts the planned sections that the draft lacks, in parallel, as one revision."""
    missing = [item for item in run.in_focus if not run.draft.section(item.id)]
    if not missing:
        return
    groups = [missing] if run.options.whole_draft else [[item] for item in missing]
    draft = run.draft
    for sections in together(partial(_draft, run, jobs, group) for group in groups):
        for section in sections:
            draft = draft.with_section(section)
    run.commit(Revision(kind="draft", draft=draft))


def _draft(run: Run, jobs: Jobs, items: list[PlanItem]) -> list[Section]:
    sections = [Section(item.id, item.title) for item in items]
    if not run.options.denoise:
        return sections
    key = f"draft/{items[0].id}"
    inputs = {
        "outline": [item.title for item in run.plan],
        "sections": [item.model_dump() for item in items],
        "words": sum(item.words for item in items),
    }
    with suppress(JobFailed):  # research can fill a section that has no first draft
        sections = read_sections(jobs.result(key, "draft", lambda: inputs), sections)
    unsourced = (section.map_claims(lambda claim: replace(claim, cites=(), premises=())) for section in sections)
    return [replace(s, blocks=carry_ids((), s.blocks, f"{run.name}/{key}/{s.id}")) for s in unsourced]
