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
from research.method.writers.extractive.kinds import kind_of, sections_for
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
"subject" is the name of the thing that it is about, in its own words, with no verb.
{% if kind == "comparison" %}
In "things", name each of the things that it compares.
{% elif not kind %}
In "questions", split it into the short questions that its answer must settle, at most {{ limit }}. Ask nothing that \
the requester does not need.
{% endif %}
{% if titles %}
In "sources", copy the titles of the one or two sources that are about the very thing that it asks.
{% endif %}
{% if clarify %}
If the request is vague, put up to three short questions for the requester in "clarify".
{% endif %}
Reply with JSON on one line: {"subject": "...", "questions": [{{ '"...?"' if not kind }}], \
"things": [{{ '"...", "..."' if kind == "comparison" }}], "sources": [{{ '"..."' if titles }}], "clarify": []}
"""


class Plan(Reply):
    subject: Filled
    questions: list[str] = []
    things: list[str] = Field([], json_schema_extra={"maxItems": 3})
    sources: list[str] = Field([], json_schema_extra={"maxItems": _MOST_CHOSEN})
    clarify: list[str] = Field([], json_schema_extra={"maxItems": 3})


STEP = Step("extractive_plan", _PROMPT, Plan, is_shown=True)


def plan(run: Run, jobs: Jobs) -> None:
    options = run.options
    if options.short or options.plan == SKIPPED:  # a short answer's plan would only repeat the request
        return planner.adopt(run, {"title": "", "sections": [planner.the_request_itself(run)], "clarify": []})
    ground = planner.survey(jobs)
    inputs: Inputs = _inputs(run.request, ground) | _sized(run) | {"clarify": options.review_plan}
    reply = planner.evolved(run, jobs, STEP, inputs)
    planned = sections_for(inputs["kind"], reply, run.request)[: inputs["limit"]]
    shared = {"words": options.words // max(_USUAL_SECTIONS, len(planned)), "sources": _shelve(run, reply, ground)}
    sections = [{"title": title, "goal": goal, **shared} for title, goal in planned]
    title = reply["subject"] if _is_long(run.request) else ""
    return planner.adopt(run, {"title": title, "sections": sections, "clarify": reply["clarify"]})


def find_sources_for_later_pass(run: Run, jobs: Jobs) -> None:
    """A follow-up may turn on other documents than the report did."""
    progress = run.progress
    if progress.focus is None or progress.asked or progress.shelf or not run.in_focus:
        return
    ground, request = planner.survey(jobs), " ".join(item.goal or item.title for item in run.in_focus)
    if any(listing.words for listing in ground.listings):
        with suppress(JobFailed):  # it can still search everything
            sources = _shelve(run, jobs.result("plan/sources", STEP.name, _inputs(request, ground).copy), ground)
            run.plan = [i.model_copy(update={"sources": sources}) if i in run.in_focus else i for i in run.plan]


def _inputs(request: str, ground: Ground) -> Inputs:
    titles = [listing.title for listing in _offered(ground, request)]
    least = {"kind": "", "limit": 1, "clarify": False, "words": 60}
    return {"request": request, "titles": titles, **least}


def _sized(run: Run) -> Inputs:
    """A long brief asks for more than a short request does, and so does a deeper run."""
    options = run.options
    if _is_long(run.request) or options.depth != "quick":
        return {"limit": options.sections, "words": 30 * options.sections}
    kind = kind_of(run.request) if options.sections > 1 and options.language in ("", "en") else ""
    return {"kind": kind, "limit": min(options.sections, 4 if kind else 2)}


def _is_long(request: str) -> bool:
    return count_words(request) > _SHORT_REQUEST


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
