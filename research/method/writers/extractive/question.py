"""The model reads a section's draft, and picks the headings to open and the words to search for."""

from contextlib import suppress

from research.evidence.lookups import Lookup, interleaved
from research.method.evolution import evolve
from research.method.jobs import Inputs, JobFailed, Jobs
from research.method.options import SKIPPED
from research.method.replies import Reply
from research.method.state import Inquiry, PlanItem, Run
from research.method.step import Step
from research.text.inline import plain
from research.text.words import count_words, similarity

_MOST_HEADINGS = 2
_SAME_HEADING = 0.7
_KEPT_TO_SOURCES = 2  # of a section's questions
_SENTENCES_SHOWN = 6
_PROMPT = """\
{% for source in shelf %}
<headings of="{{ source.title }}">
{% for heading in source.headings %}
- {{ heading }}
{% endfor %}
</headings>
{% endfor %}

{% if draft %}
A draft{{ "" if has_evidence else " from memory, which may be wrong" }}:
<draft>{{ draft | join(" ") }}</draft>
{% endif %}
<question>{{ goal }}</question>

{% if has_evidence %}
In "question", ask for the one thing that the draft still lacks to answer it.
{% else %}
In "question", repeat the question.
{% endif %}
{% if shelf %}
In "headings", copy the two headings under which the answer most likely stands, the best first.
{% endif %}
In "search", give the subject's name and four keywords that a passage with the answer would use.
Reply with JSON on one line: {"question": "...?", "headings": [{{ '"..."' if shelf }}], "search": "..."}
"""


class Question(Reply):
    question: str = ""
    headings: list[str] = []
    search: str = ""


STEP = Step("extractive_question", _PROMPT, Question, "light", ("draft", "shelf"))


def ask(run: Run, jobs: Jobs, inquiry: Inquiry) -> bool:
    """The model never finds a section covered, and picks from whatever it is shown. So code says when to stop."""
    item, section = run.item(inquiry.section_id), run.draft.section(inquiry.section_id)
    if not item:
        return False
    claims, goal = section.claims if section else [], item.goal or item.title
    earlier = [finding for finding in run.findings if finding.section_id == item.id]
    found = [plain(claim.text) for claim in claims if claim.is_sound]
    is_dry = bool(earlier) and not earlier[-1].facts and bool(run.facts) and run.progress.focus is None
    has_noise = any(claim.is_noise for claim in claims)
    if is_dry or (sum(map(count_words, found)) >= item.words and not has_noise):
        return False

    reply: Inputs = Question().model_dump()
    if run.options.question != SKIPPED:
        with suppress(JobFailed):  # the plan's question will do
            inputs = _inputs(run, goal, found or [plain(claim.text) for claim in claims], has_evidence=bool(found))
            reply = evolve(jobs, f"{inquiry.key}/question", STEP, run.options.question, lambda _: inputs)
    inquiry.question = " ".join(reply["question"].split() if found else ()) or goal
    keeps_to_sources = len(earlier) < _KEPT_TO_SOURCES and (not earlier or bool(run.facts))
    inquiry.lookups = _lookups(run, item, inquiry.question, reply, keeps_to_sources=keeps_to_sources)
    return True


def _inputs(run: Run, goal: str, draft: list[str], *, has_evidence: bool) -> Inputs:
    shelf = [each.model_dump(include={"title", "headings"}) for each in run.progress.shelf.values() if each.headings]
    shown = {"shelf": shelf, "goal": goal, "draft": draft[-_SENTENCES_SHOWN:], "has_evidence": has_evidence}
    headings = [heading for source in shelf for heading in source["headings"]]
    return shown | {"one_of": headings, "limit": _MOST_HEADINGS, "words": 50}


def _lookups(run: Run, item: PlanItem, question: str, reply: Inputs, *, keeps_to_sources: bool) -> list[Lookup]:
    opened = list(filter(None, (_opened(run, name, question) for name in reply["headings"][:_MOST_HEADINGS])))
    keywords = " ".join(reply["search"].split())
    if item.sources and keeps_to_sources:
        sources = dict.fromkeys(lookup.source for lookup in opened) or item.sources
        searches = [Lookup(tool="search", source=source, text=f"{question} {keywords}") for source in sources]
    else:  # alone, the keywords of a wrong guess would find only that guess
        searches = [Lookup(tool="search", text=text) for text in (question, keywords) if text]
    return interleaved([opened, searches])


def _opened(run: Run, name: str, question: str) -> Lookup | None:
    """Takes the heading off the shelf, as the model would pick it for every question."""
    shelf = run.progress.shelf
    places = (
        (similarity(name, heading), similarity(question, source.title), address, heading)
        for address, source in shelf.items()
        for heading in source.headings
    )
    fit, _, address, heading = max(places, key=lambda place: place[:2], default=(0, 0, "", ""))
    if fit < _SAME_HEADING:
        return None
    shelf[address].headings.remove(heading)
    return Lookup(tool="open", source=address, text=heading)
