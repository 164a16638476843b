"""The model splits the request into as few questions as it needs, and picks the documents that are about it."""

from contextlib import suppress

from pydantic import Field

from research.evidence.lookups import Ground, Listing
from research.method.jobs import Inputs, JobFailed, Jobs
from research.method.options import SKIPPED
from research.method.replies import Filled, Reply
from research.method.state import Run, Shelved
from research.method.step import Step
from research.method.steps import plan as planner
from research.method.writers.extractive.kinds import kind_of
from research.text.titles import split_status
from research.text.words import count_words, overlap

_OFFERED, _MOST_CHOSEN = 5, 3
_SHORT_REQUEST = 25  # words
_USUAL_SECTIONS = 3
_NAMED = 0.8
_PROMPT = """\
{% if titles %}
<sources>
{% for title in titles %}
- {{ title }}
{% endfor %}
</sources>

{% endif %}
The request: {{ request }}
In "subject", name what it is about.
{% if kind == "decision" %}
In "sections", ask three short questions, each naming the subject: what problem it solves, what its drawbacks are, \
and what its status is.
{% elif kind == "comparison" %}
In "sections", ask for each of the things what it is, and last how they differ.
{% else %}
In "sections", split it into the short questions that its answer must settle, at most {{ limit }}. Ask nothing that \
the requester does not need.
{% endif %}
A "title" is a heading of one to four words.
{% if titles %}
In "sources", copy the titles of the one or two sources that are about the very thing that it asks.
{% endif %}
{% if clarify %}
If the request is vague, put up to three short questions for the requester in "clarify".
{% endif %}
Reply with JSON on one line: {"subject": "...", "sections": [{"question": "...?", "title": "..."}], \
"sources": [{{ '"..."' if titles }}], "clarify": []}
"""


class PlannedSection(Reply):
    question: Filled
    title: Filled


class Plan(Reply):
    subject: str = ""
    sections: list[PlannedSection] = Field(min_length=1)
    sources: list[str] = Field([], json_schema_extra={"maxItems": _MOST_CHOSEN})
    clarify: list[str] = Field([], json_schema_extra={"maxItems": 3})


STEP = Step("extractive_plan", _PROMPT, Plan, is_shown=True)


def plan(run: Run, jobs: Jobs) -> None:
    options = run.options
    if options.short or options.plan == SKIPPED:  # a short answer's plan would only repeat the request
        return planner.adopt(run, {"title": "", "sections": [planner.the_request_itself(run)], "clarify": []})
    ground = planner.survey(jobs)
    inputs = _inputs(run, run.request, ground)
    reply = planner.evolved(run, jobs, STEP, inputs)
    planned = reply["sections"][: inputs["limit"]]
    shared = {"words": options.words // max(_USUAL_SECTIONS, len(planned)), "sources": _shelve(run, reply, ground)}
    sections = [{"title": each["title"], "goal": each["question"], **shared} for each in planned]
    title = "" if _is_short(run.request) else reply["subject"]
    return planner.adopt(run, {"title": title, "sections": sections, "clarify": reply["clarify"]})


def find_sources_for_later_pass(run: Run, jobs: Jobs) -> None:
    """A follow-up may turn on other documents than the report did."""
    progress = run.progress
    if progress.focus is None or progress.asked or progress.shelf or not run.in_focus:
        return
    ground, request = planner.survey(jobs), " ".join(item.goal or item.title for item in run.in_focus)
    if any(listing.words for listing in ground.listings):
        with suppress(JobFailed):  # it can still search everything
            inputs = _inputs(run, request, ground) | {"kind": "", "limit": 1, "clarify": False}
            sources = _shelve(run, jobs.result("plan/sources", STEP.name, inputs.copy), ground)
            run.plan = [i.model_copy(update={"sources": sources}) if i in run.in_focus else i for i in run.plan]


def _is_short(request: str) -> bool:
    return count_words(request) <= _SHORT_REQUEST


def _inputs(run: Run, request: str, ground: Ground) -> Inputs:
    options, kind = run.options, kind_of(request)
    # A long brief asks for more than its kind, and so does a deeper run.
    is_brief = _is_short(request) and options.depth == "quick"
    limit = min(options.sections, _USUAL_SECTIONS if kind else 2) if is_brief else options.sections
    return {
        "request": request,
        "titles": [listing.title for listing in _offered(ground, request)],
        "kind": kind if is_brief and limit == _USUAL_SECTIONS else "",
        "limit": limit,
        "clarify": options.review_plan,
        "words": 40 * limit,
    }


def _offered(ground: Ground, request: str) -> list[Listing]:
    """A document that is not in force often matches best, so it comes after the others unless it is asked for."""

    def is_passed_over(listing: Listing) -> bool:
        title, status = split_status(listing.title)
        return bool(status) and overlap(status, request) < 1 and overlap(title.partition(":")[0], request) < 1

    described = [listing for listing in ground.listings if listing.excerpt] or ground.listings
    offered = sorted(described, key=is_passed_over)[:_OFFERED]
    # It may also be the only one on the subject.
    best = max(described[:_OFFERED], key=lambda each: (overlap(request, each.title), each in offered), default=None)
    return [*offered, best] if best and best not in offered else offered


def _shelve(run: Run, reply: Inputs, ground: Ground) -> list[str]:
    """Keeps the chosen documents' headings for the questions. Gives the sources that research is to keep to, if any."""
    documents = [listing for listing in ground.listings if listing.words and listing.excerpt]
    named = (max(documents, key=lambda each: _fit(name, each), default=None) for name in reply["sources"])
    pairs = zip(reply["sources"], named, strict=True)
    chosen = [listing for name, listing in pairs if listing and overlap(name, listing.title) >= _NAMED]
    run.progress.shelf = {
        each.address: Shelved(title=each.title, words=each.words, headings=each.outline)
        for each in chosen[:_MOST_CHOSEN]
    }
    return [] if ground.has_web or ground.documents <= _OFFERED else list(run.progress.shelf)


def _fit(name: str, listing: Listing) -> tuple[float, float]:
    return overlap(name, listing.title), overlap(listing.title, name)
