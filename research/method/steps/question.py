"""The next question, steered by the draft and by the answers so far, with the look-ups that should answer it."""

from typing import Annotated, get_args

from pydantic import BeforeValidator

from research.drafts.draft import Section, Sentence, State
from research.drafts.write import write_blocks
from research.evidence.facts import Finding
from research.evidence.lookups import Lookup, interleaved
from research.method.evolution import evolve
from research.method.jobs import Inputs, Jobs
from research.method.options import SKIPPED
from research.method.replies import Reply
from research.method.state import Inquiry, Run
from research.method.step import Step

_ANSWERS_SHOWN, _QUESTIONS_SHOWN = 12, 60
OWN_ANSWER, _OTHER_ANSWER = 3000, 500  # characters
_PROMPT = """\
The plan:
{% for item in plan %}
- {{ item.title }}: {{ item.goal }}
{% endfor %}

{% if shelf %}
<documents>
{% for source in shelf %}
{{ source.address }} | {{ source.title }} | {{ source.words }} words, {{ source.share }}% read
{% if source.tables %}
{{ source.tables }}
{% endif %}
{% endfor %}
</documents>

{% endif %}
{% if history %}
<asked>
{% for earlier in history %}
Q: {{ earlier.question }}
{% if earlier.answer %}
A: {{ earlier.answer }}
{% endif %}
{% if earlier.leads %}
Leads: {{ earlier.leads | join("; ") }}
{% endif %}
{% endfor %}
</asked>

{% endif %}
You are researching the section "{{ section.title }}"; colleagues have the others.\
{% if section.sources %} The planner suggests: {{ section.sources | join(", ") }}.{% endif %}

{% if draft %}
Its draft, which may lag behind those answers. A guess in it may be wrong or out of date:
<draft>
{{ draft }}
</draft>
{% endif %}

{% if short %}
Ask for the next single fact that is still missing, using the names found so far. Set "covered" to true only if the \
answers above already settle the request.
{% else %}
Ask the one question whose answer would most improve this section: a gap in its goal, a guess or doubt to settle, a \
lead to follow, or the causes, reasons, limits and exceptions that an expert would know of. Repeat no question. Set \
"covered" to true only if the section's main sources have been read, and nothing of weight is left to find.
{% endif %}
Unless it is covered, give two to five look-ups that will find the answer. They share about {{ reading }} words of \
reading, and pass over what has been read. Open a document that is central; search when you don't know where to look.
{% include "tools" %}

Reply with JSON on one line: {"question": "...", "lookups": [...], "covered": false}
"""


class Look(Lookup, Reply):
    pass


def _usable(lookups: object) -> list[object]:
    """One look-up for a tool that there isn't must not cost the reply's facts."""
    tools = get_args(Lookup.model_fields["tool"].annotation)
    listed = lookups if isinstance(lookups, list) else []
    return [each for each in listed if isinstance(each, dict) and each.get("tool") in tools]


Looks = Annotated[list[Look], BeforeValidator(_usable)]


class Question(Reply):
    question: str
    lookups: Looks = []
    covered: bool = False


STEP = Step("question", _PROMPT, Question, "light", ("history", "shelf"))


def ask(run: Run, jobs: Jobs, inquiry: Inquiry) -> bool:
    """Gives the inquiry its question, unless the model finds the section covered."""
    if run.options.question == SKIPPED:
        inquiry.question = " ".join(run.request.split())
        return True
    key, setting = f"{inquiry.key}/question", run.options.question
    reply = evolve(jobs, key, STEP, setting, lambda _: _inputs(run, inquiry), _united)
    has_evidence = any(f.home_of(fact) == inquiry.section_id for f in run.findings for fact in run.usable(f))
    if reply["covered"] and has_evidence:
        return False
    item = run.item(inquiry.section_id)
    inquiry.question = " ".join(reply["question"].split()) or (item.goal or item.title if item else run.request)
    inquiry.lookups = reply["lookups"]
    return True


def in_turn(*lists: list[Inputs]) -> list[Lookup]:
    """Every variant's look-ups, each one's first before any one's second."""
    asked = map(Lookup.model_validate, interleaved(lists))
    distinct = {(each.tool, each.source.casefold(), each.text.casefold()): each for each in asked}
    return [each for each in distinct.values() if each.source.strip() or each.text.strip()]


def with_noise(section: Section) -> str:
    """Its text, with a word after each sentence that lacks evidence."""

    def noted(claim: Sentence) -> Sentence:
        note = {State.UNVERIFIED: " (guess)", State.DOUBTFUL: f" (doubtful: {claim.reason})"}.get(claim.state, "")
        return Sentence(claim.id, claim.text + note)

    return write_blocks(section.map_claims(noted).blocks)


def _united(attempts: list[Inputs]) -> Inputs:
    asking = [attempt for attempt in attempts if not attempt["covered"]]
    lookups = in_turn(*(attempt["lookups"] for attempt in asking or attempts))
    return {"question": (asking or attempts)[0]["question"], "lookups": lookups, "covered": not asking}


def _inputs(run: Run, inquiry: Inquiry) -> Inputs:
    """Bounded, however long the run."""
    section, item = run.draft.section(inquiry.section_id), run.item(inquiry.section_id)
    earlier = sorted(run.findings, key=lambda finding: (finding.section_id != inquiry.section_id, -finding.number))
    under_way = (other for other in run.progress.inquiries if other.question)
    return {
        "plan": [each.model_dump(include={"title", "goal"}) for each in run.plan],
        "section": item.model_dump(include={"title", "sources"}) if item else {"title": "", "sources": []},
        "draft": with_noise(section) if section else "",
        "shelf": [
            {"address": address, "share": min(100, 100 * source.read // source.words), **source.model_dump()}
            for address, source in run.progress.shelf.items()
        ],
        "history": [
            *(_under_way(inquiry, other) for other in under_way),
            *(_recalled(run, inquiry, finding) for finding in earlier[:_ANSWERS_SHOWN]),
            *({"question": f.question, "answer": "", "leads": []} for f in earlier[_ANSWERS_SHOWN:_QUESTIONS_SHOWN]),
        ],
        "reading": run.options.reading * 2 // 3,
        "words": 150,
    }


def _under_way(inquiry: Inquiry, other: Inquiry) -> Inputs:
    answer = f"{_cut(' '.join(other.so_far.split()), inquiry, other.section_id)} (being researched)"
    return {"question": other.question, "answer": answer.strip(), "leads": other.leads}


def _cut(answer: str, inquiry: Inquiry, section_id: str) -> str:
    longest = OWN_ANSWER if section_id == inquiry.section_id else _OTHER_ANSWER
    return f"{answer[:longest]}{'…' * (len(answer) > longest)}"


def _recalled(run: Run, inquiry: Inquiry, finding: Finding) -> Inputs:
    facts = run.usable(finding)
    answer = _cut(" ".join(fact.text for fact in facts), inquiry, finding.section_id)
    sources = ", ".join(dict.fromkeys(quote.address or quote.title for fact in facts for quote in fact.quotes))
    answer = f"{answer} (from {sources})" if facts else "Nothing new was found."
    return {"question": finding.question, "answer": answer, "leads": finding.leads}
