"""One denoising step up to its answer: what to ask next, and when to stop asking."""

from collections import Counter

from research.drafts.draft import State
from research.drafts.write import write_blocks
from research.evidence.facts import Finding, Passage
from research.evidence.index import of_the_same_origins
from research.method import budget, leads
from research.method.answers import answer, is_known
from research.method.evolution import evolve
from research.method.jobs import Inputs, JobFailed, Jobs
from research.method.kinds import is_narrow
from research.method.options import SKIPPED
from research.method.prose import one_line
from research.method.state import PlanItem, Run, RunFailed, Step
from research.text.messages import from_json
from research.text.words import overlap

BARREN_LIMIT = 3
_ON_SUBJECT = 0.6
_REMEMBERED = 40
_LOOKUP_SHARE = 4  # a name finds its passage at once, so it needs only a part of the reading
_GAPS_SHOWN = 4
_EARLIER_SHOWN = 12


def may_ask(run: Run) -> bool:
    """The exit rule, but for the model's signal that the plan is covered, which comes with a question."""
    progress, options = run.progress, run.options
    if progress.ending:
        return False
    # A question keeps its place until its answer is in the draft, so that the next one sees what it changed.
    in_flight = len(progress.steps) + len(progress.unapplied)
    if progress.asked >= options.questions or not run.in_focus or (progress.minimal and not progress.agenda):
        progress.ending = "cap"
    elif progress.barren >= BARREN_LIMIT and not (progress.agenda or in_flight or _unasked(run)):
        progress.ending = "nothing_new"
    elif progress.asked and not _affordable(run, in_flight + 1):
        progress.ending = "" if in_flight else "budget"
        return False
    resting = progress.barren >= BARREN_LIMIT and not (progress.agenda or _unasked(run))
    return not progress.ending and not resting and in_flight < options.at_once


def open_step(run: Run) -> None:
    progress = run.progress
    step = progress.agenda.pop(0) if progress.agenda else Step(section_id=_neediest(run).id)
    progress.asked += 1
    step.key = f"q{progress.asked}"
    progress.steps.append(step)


def research(run: Run, jobs: Jobs, step: Step) -> None:
    try:
        if not step.question and not _write_question(run, jobs, step):
            run.progress.steps.remove(step)
            return
        found = jobs.result(f"{step.key}/search", "search", lambda: _search_inputs(run, step))
        run.progress.note_troubles(list(map(from_json, found["troubles"])))
        passages = [Passage.model_validate(passage) for passage in found["passages"]]
        facts = answer(run, jobs, step, passages)
        run.progress.read = [*run.progress.read, *(passage.quote(0, 1).id for passage in passages)][-_REMEMBERED:]
    except JobFailed as error:
        is_last_hope = run.progress.barren + 1 >= min(BARREN_LIMIT, run.options.questions)
        if not run.facts and is_last_hope and run.progress.ending not in ("budget", "asked"):
            raise RunFailed(str(error)) from error
        run.progress.note_troubles([str(error)])
        facts = []
    known = of_the_same_origins(facts, run.facts)
    new = [fact for fact in facts if not is_known(fact, known)]
    run.progress.steps.remove(step)
    run.progress.barren = 0 if new else run.progress.barren + 1
    if step.question:
        number = len(run.findings) + 1
        question = f"What now stands in place of: {step.question}" if step.only_source else step.question
        finding = Finding(number=number, section_id=step.section_id, question=question, search=step.search)
        run.findings.append(finding.model_copy(update={"facts": facts}))
        run.progress.unapplied += [number] if new and run.options.denoise else []


def _write_question(run: Run, jobs: Jobs, step: Step) -> bool:
    if run.options.question == SKIPPED:
        step.question = step.search = one_line(run.request)
        return True
    if run.options.short and run.options.holds_wording:
        leads.follow(run, jobs, step)
        if not step.question:
            run.progress.ending = run.progress.ending or "nothing_new"
        return bool(step.question)
    item = run.item(step.section_id)
    is_first = _is_first(run, step)
    if item and item.goal and is_first and run.options.plan_asks_first:
        _ask_the_plan(step, item)
        return True
    reply = evolve(jobs, f"{step.key}/question", "question", run.options.question, lambda _: _digest(run, step))
    if reply["covered"] and _may_be_covered(run):
        run.progress.ending = run.progress.ending or "covered"
        return False
    step.question = one_line(reply["question"]) or (item.goal or item.title if item else "")
    step.search = one_line(reply["search"]) or step.question
    if item and item.subject and item.goal and is_first and not run.options.whole_draft:
        _keep_on_subject(step, item)
    return True


def _is_first(run: Run, step: Step) -> bool:
    return not any(finding.section_id == step.section_id for finding in run.findings)


def _keep_on_subject(step: Step, item: PlanItem) -> None:
    """With nothing found yet, a question that has lost its subject has only followed the draft's guesses."""
    if overlap(item.subject, step.question) < _ON_SUBJECT <= overlap(item.subject, item.goal):
        _ask_the_plan(step, item)


def _ask_the_plan(step: Step, item: PlanItem) -> None:
    step.question, step.search = item.goal, f"{item.own_subject} {item.title}".strip()


def _may_be_covered(run: Run) -> bool:
    if run.options.short or not run.options.enforce:
        return bool(run.facts)
    sections = [run.draft.section(item.id) for item in run.in_focus]
    claims = [[claim for claim in section.claims if not claim.author] for section in sections if section]
    return all(any(c.is_grounded for c in own) and not any(c.is_noise for c in own) for own in claims)


def _affordable(run: Run, questions: int) -> bool:
    needed = questions * budget.question_cost(run.options) + budget.closing_cost(run.options)
    return run.tokens_left is None or run.tokens_left >= needed


def _times_asked(run: Run) -> Counter[str]:
    return Counter([*(finding.section_id for finding in run.findings), *(s.section_id for s in run.progress.steps)])


def _unasked(run: Run) -> bool:
    asked = _times_asked(run)
    return run.progress.asked < len(run.in_focus) and any(not asked[item.id] for item in run.in_focus)


def _neediest(run: Run) -> PlanItem:
    """Every section gets a question first. Then noise attracts questions, less so the more it has had."""
    asked = _times_asked(run)
    waiting = [finding.section_id for finding in run.findings if finding.number in run.progress.unapplied]
    busy = Counter([*waiting, *(step.section_id for step in run.progress.steps)])

    def rank(item: PlanItem) -> tuple[bool, int, float]:
        section = run.draft.section(item.id)
        claims = section.claims if section else []
        noise = sum(claim.is_noise for claim in claims) / len(claims) if claims else 1
        return asked[item.id] > 0, busy[item.id], asked[item.id] / (1 + 2 * noise)

    return min(run.in_focus, key=rank)


def _digest(run: Run, step: Step) -> Inputs:
    """What the question's writer sees: bounded, unless the options ask for the paper's whole draft and history."""
    section, item = run.draft.section(step.section_id), run.item(step.section_id)
    noise = [claim for claim in (section.claims if section else []) if claim.is_noise]
    noise.sort(key=lambda claim: claim.state != State.DOUBTFUL)
    whole = run.options.whole_draft
    earlier = run.findings[::-1]
    if not (whole or run.options.short):
        earlier = sorted(earlier, key=lambda finding: finding.section_id != step.section_id)[:_EARLIER_SHOWN]
    with_answers = whole or run.options.short
    drafted = run.draft.sections if whole and run.options.denoise else ()
    return {
        "plan": [{"title": item.title, "goal": item.goal} for item in run.plan],
        "section": item.model_dump() if item and not whole else None,
        "gaps": [] if whole else [{"text": claim.text, "reason": claim.reason} for claim in noise[:_GAPS_SHOWN]],
        "draft": "\n\n".join(f"## {s.title}\n{write_blocks(s.blocks)}" for s in drafted),
        "history": [
            {"question": other.question, "answer": "", "barren": False}
            for other in run.progress.steps
            if other.question
        ]
        + [
            {"question": f.question, "answer": f.answer if with_answers else "", "barren": not f.facts} for f in earlier
        ],
        "words": 50,
    }


def _search_inputs(run: Run, step: Step) -> Inputs:
    is_aimed = step.only_source or step.is_lookup
    used = [] if is_aimed else [*run.progress.read, *(cite for fact in run.facts for cite in fact.cites)]
    tokens = run.options.reading // (_LOOKUP_SHARE if step.is_lookup else 1)
    item = None if is_aimed else run.item(step.section_id)
    asked = step.model_dump(include={"question", "search", "only_source"})
    # A person may lead away from the request: in the plan's review, by an instruction, or in a follow-up (no subject).
    is_planned = item and item.subject and _is_first(run, step) and not run.options.review_plan
    within = run.request if run.options.holds_wording and is_planned and is_narrow(run.request) else ""
    steering = {"subject": item.own_subject if item else "", "within": within}
    return asked | steering | {"tokens": tokens, "used": used}
