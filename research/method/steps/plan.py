"""The planner sees what there is to read, plans what the request asks to be delivered, and names the report."""

import re
from contextlib import suppress

from pydantic import Field

from research.drafts.reply import one_line
from research.evidence.lookups import Ground
from research.method.evolution import evolve
from research.method.jobs import Inputs, JobFailed, Jobs
from research.method.options import SKIPPED
from research.method.replies import Filled, Reply
from research.method.state import MOST_SECTIONS, PlanItem, Run, RunFailed, Shelved
from research.method.step import Step
from research.text.languages import labels_for
from research.text.messages import Message, joined

_SHORT_ANSWER_WORDS = 60
_FEWEST_WORDS = 60
_SHELVED = 30
_LONGEST_TITLE = 200
_ADDRESS = re.compile(r"://|www\.|\w\.\w+/", re.IGNORECASE)
_PROMPT = """\
{% if listings %}
{% if documents %}
Research can read {{ documents }} documents{{ " and search the web" if has_web else ", and nothing else" }}.
{% endif %}
These sources are at hand, those that match the request's words first:
<catalogue>
{% for source in listings %}
{{ source.address }} | {{ source.title }}{% for key in ("published", "language") if source[key] %} | {{ source[key] }}\
{% endfor %}{% if source.outline %} | {{ source.kind }}, {{ source.words }} words{% endif %}

{% if source.outline %}
    Outline: {{ source.outline | join("; ") }}
{% endif %}
{% if source.excerpt %}
    "{{ source.excerpt }}"
{% endif %}
{% endfor %}
</catalogue>

{% endif %}
{% if short %}
The request needs one exact answer. Plan one section. Its "title" is two words, and its "goal" lists the single facts \
to look up, in order.
{% else %}
Plan the report that the best analyst would hand this requester.
- Go through the request for all that it asks to be delivered: each question, each option or claim to be ruled on, and \
each form, such as a decision, a comparison, steps, examples or risks. Add what an expert knows that they will need \
and did not think to ask. Give each of these exactly one home, so that no two sections overlap.
- A summary will open the report, and it is the home of the overall answer or decision. Plan no section that only \
states that, and no introduction or recap.
- Plan at most {{ limit }} sections, in the order in which they should be read. {% if length_is_set %}The report has \
{{ length }} words.{% else %}A broad request gets about {{ length }} words in all, and a narrow one only the few \
sections and words that it needs.{% endif %} Give each section its share in "words".
- A section's "title" is a plain heading that asserts nothing yet unknown. Its "goal" says in one to three sentences \
what it must settle, and whether as a table, steps or code.
- Set "concludes" for a section that is built on the others, such as a recommendation, a plan or rules. It gets no \
research of its own, so another section must cover the facts that it needs.
- In "sources", name the documents of the catalogue that a section should read, if any: also earlier and later \
versions, and rivals that failed.
{% if headings is defined %}
- Whatever else is said here, the requester's organisation has fixed the sections. Plan just these, in this order, and \
copy their titles exactly. Say in each "goal" what that section must settle for this request.
{% for heading in headings %}
<section title="{{ heading.title }}">{{ heading.goal }}</section>
{% endfor %}
{% endif %}
{% endif %}
The report's "title" names its subject in under 12 words.
{% if clarify %}
If the request is vague, put up to three short questions for the requester in "clarify". Otherwise leave it empty.
{% else %}
Leave "clarify" empty.
{% endif %}
Reply with JSON on one line: {"title": "...", "sections": [{"title": "...", "goal": "...", "words": 300, \
"concludes": false, "sources": []}], "clarify": []}
"""


class PlannedSection(Reply):
    title: Filled
    goal: str = ""
    words: int = 0
    concludes: bool = False
    sources: list[str] = []


class Plan(Reply):
    title: str = ""
    sections: list[PlannedSection] = Field(min_length=1)
    clarify: list[str] = Field([], json_schema_extra={"maxItems": 3})


STEP = Step("plan", _PROMPT, Plan, cuttable=("listings",), is_shown=True)


def survey(jobs: Jobs) -> Ground:
    with suppress(JobFailed):
        return Ground.model_validate(jobs.result("plan/survey", "survey", dict))
    return Ground()


def plan(run: Run, jobs: Jobs, ground: Ground) -> None:
    options = run.options
    if options.plan == SKIPPED:
        return adopt(run, {"title": "", "sections": [the_request_itself(run)], "clarify": []})
    limit = 1 if options.short else min(MOST_SECTIONS, options.questions + 2, max(2, options.words // 170))
    limit = len(options.house.body) or limit
    asked: Inputs = {"limit": limit, "words": 90 * limit, "clarify": options.review_plan}
    if options.house.body:
        asked["headings"] = [heading.model_dump() for heading in options.house.body]
    length = {"length": options.words, "length_is_set": options.length_is_set}
    adopt(run, evolved(run, jobs, STEP, ground.model_dump() | asked | length))
    named = {address for item in run.plan for address in item.sources}
    documents = (source for source in ground.listings if source.words)
    shelved = (source for place, source in enumerate(documents) if place < _SHELVED or source.address in named)
    run.progress.shelf = {
        each.address: Shelved(title=each.title, words=each.words, tables=each.tables) for each in shelved
    }
    return None


def evolved(run: Run, jobs: Jobs, step: Step, inputs: Inputs) -> Inputs:
    try:
        return dict(evolve(jobs, "plan", step, run.options.plan, lambda _: inputs))
    except JobFailed as error:
        raise RunFailed(joined(Message("plan_failed", "The plan could not be written."), str(error))) from error


def adopt(run: Run, reply: Inputs) -> None:
    """`reply` has the form of `Plan`."""
    options, progress = run.options, run.progress
    sections = reply["sections"][: 1 if options.short else MOST_SECTIONS]
    sections = options.house.fitted(sections, reply["title"] or run.request[:_LONGEST_TITLE]) or sections
    run.plan = sized(run, [item_of(run, f"part{number}", section) for number, section in enumerate(sections, 1)])
    run.title = "" if options.short else title_of(run, reply["title"])
    if options.review_plan and options.plan != SKIPPED and not progress.ending:
        progress.awaiting_review = True
        # A question is stored with its answer as the person's instruction, whose addresses are fetched.
        asked = (one_line(question, run.request) for question in reply["clarify"][:3])
        progress.clarify = [question for question in asked if question and not _ADDRESS.search(question)]


def title_of(run: Run, text: str) -> str:
    return one_line(text, run.request)[:_LONGEST_TITLE]


def item_of(run: Run, id_: str, section: Inputs) -> PlanItem:
    rest = {name: section[name] for name in ("words", "concludes", "sources") if name in section}
    return PlanItem(id=id_, title=title_of(run, section["title"]), goal=" ".join(section["goal"].split()), **rest)


def sized(run: Run, items: list[PlanItem]) -> list[PlanItem]:
    """Keeps the planner's shares, within the length that the options allow."""
    options = run.options
    if options.short:
        return [item.model_copy(update={"words": _SHORT_ANSWER_WORDS}) for item in items]
    wanted = [max(_FEWEST_WORDS, item.words if item.words > 0 else options.words // len(items)) for item in items]
    scale = options.words / sum(wanted)
    scale = scale if options.length_is_set else min(1, scale)
    return [item.model_copy(update={"words": round(words * scale)}) for item, words in zip(items, wanted, strict=True)]


def the_request_itself(run: Run) -> Inputs:
    return {"title": labels_for(run.options.language).evidence, "goal": run.request, "words": 0}
