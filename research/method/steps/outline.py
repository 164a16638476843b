"""With research done, the plan is revised from what was learnt, and each fact is given its place."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from pydantic import Field

from research.drafts.draft import SUMMARY_ID, Section
from research.method import closing, turns
from research.method.citing import Ledger
from research.method.jobs import Inputs, JobFailed, Jobs
from research.method.replies import Filled, Reply
from research.method.state import MOST_SECTIONS, PlanItem, Run, Turn
from research.method.step import Step
from research.method.steps.plan import item_of, sized, title_of

_PROMPT = """\
Research is done. It found:
{% include "facts" %}


The plan so far:
{% for item in plan %}
<section number="{{ loop.index }}" title="{{ item.title }}" words="{{ item.words }}" \
concludes="{{ item.concludes | lower }}">{{ item.goal }}</section>
{% endfor %}

Now that you know what is so, settle the outline. Each section will be written by someone who sees only this outline \
and the facts that you give them, and a summary will be put in front. That is the home of the overall answer or \
decision, so no section lists the others' conclusions.
{% if is_fixed %}
- The requester has approved these sections. Keep them all, with their titles and in their order.
{% else %}
- Keep the plan where it holds. Retitle, reorder, add or drop a section where the findings call for it, but deliver \
all that the request asks for. "was" is a section's number above, or 0 for a new one.
{% endif %}
- In each "goal", say what the section should conclude, which points it must make, in which form (table, steps, code), \
and what it leaves to another section. Ask for no point that the facts do not support. Every point has one home, so \
that nothing is said twice.
- In "facts", give the numbers of the facts that it needs, the most important first. Leave out repeats, trivia and \
tangents, but no cause, reason, limit, exception or warning that bears on the request. A section that "concludes" will \
also see the others' text, and should turn it into actions without retelling it.
- Share about {{ length }} words by how much each section has to say.
The report's "title" names its subject in under 12 words.
Reply with JSON on one line: {"title": "...", "sections": [{"was": 1, "title": "...", "goal": "...", "words": 300, \
"concludes": false, "facts": [4, 9]}]}
"""


class OutlinedSection(Reply):
    was: int = 0
    title: Filled
    goal: str = ""
    words: int = 0
    concludes: bool = False
    facts: list[int] = []


class Outline(Reply):
    title: str = ""
    sections: list[OutlinedSection] = Field(min_length=1)


STEP = Step("outline", _PROMPT, Outline, cuttable=("facts",))


def settle(run: Run, jobs: Jobs, is_needless: Callable[[Turn], bool]) -> None:
    """It is written while the last revisions are, and waits only for those that are still of use."""
    progress = run.progress
    if STEP.name in progress.done:
        return
    with suppress(JobFailed):
        reply = jobs.result(f"whole{progress.attempt}/outline", STEP.name, lambda: _inputs(run))
        turns.withdraw(run, is_needless)
        closing.wait_for(not progress.turns_open)
        _adopt(run, reply)
    progress.done[STEP.name] = []


def _is_fixed(run: Run) -> bool:
    return run.options.review_plan or bool(run.options.house.body)


def _inputs(run: Run) -> Inputs:
    ledger = Ledger(run)
    # Should they not all fit the window, each section loses its last.
    places = {n: place for item in run.plan for place, n in enumerate(ledger.of_section(item.id))}
    numbers = (
        sorted(ledger.homes, key=lambda n: places.get(n, 0)) if len(ledger.homes) * 80 > run.window else ledger.homes
    )
    return {
        "facts": ledger.shown(numbers),
        "plan": [item.model_dump(include={"title", "goal", "words", "concludes"}) for item in run.plan],
        "is_fixed": _is_fixed(run),
        "length": sum(item.words for item in run.plan),
        "limit": MOST_SECTIONS,
        "words": 200 * len(run.plan) + len(ledger.homes),
    }


def _adopt(run: Run, reply: Inputs) -> None:
    before, known = dict(enumerate(run.plan, 1)), len(run.all_facts)
    items: list[PlanItem] = []
    for place, section in enumerate(reply["sections"][:MOST_SECTIONS], 1):
        old = before.pop(section["was"], None)
        item = item_of(run, old.id if old else f"added{run.progress.attempt}-{place}", section)
        facts = [number for number in section["facts"] if 1 <= number <= known]
        items.append(item.model_copy(update={"facts": facts, "outlined": known if facts else 0}))
    if _is_fixed(run):
        outlined = {item.id: item for item in items}
        items = [outlined.get(old.id, old).model_copy(update={"title": old.title}) for old in run.plan]
        items = [item.model_copy(update={"goal": run.options.house.goal_for(item.title, item.goal)}) for item in items]
    else:
        items += [old for old in before.values() if _has_peoples_work(run.draft.section(old.id))]
    run.plan, run.title = sized(run, items), title_of(run, reply["title"]) or run.title
    body = (replace(run.draft.section(item.id) or Section(item.id, ""), title=item.title) for item in run.plan)
    sections = (*filter(None, [run.draft.section(SUMMARY_ID)]), *body)
    turns.commit(run, replace(run.draft, sections=sections), "outline")


def _has_peoples_work(section: Section | None) -> bool:
    return any(b.locked or any(s.author for s in b.sentences) for b in (section.blocks if section else ()))
