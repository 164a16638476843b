"""Answers a question with facts, after further look-ups if the model wants them.

The model points at numbered sentences, and code copies the quotes.
"""

from contextlib import suppress
from itertools import groupby
from math import ceil

from research.checking.figures import veto, veto_derived
from research.checking.samples import sample_veto
from research.drafts.reply import one_line
from research.evidence.facts import Answer, Fact, Passage, evidence_in
from research.evidence.lines import Line, named_lines, number_lines, quotes_of
from research.method import reading
from research.method.evolution import evolve
from research.method.jobs import Inputs, JobFailed, Jobs
from research.method.reading import Found
from research.method.replies import Reply
from research.method.state import Inquiry, Run
from research.method.step import Step
from research.method.steps.question import OWN_ANSWER, Looks, in_turn
from research.text.words import estimate_tokens, overlap

_MOST_LEADS = 6
_KNOWN_SHOWN, _WINDOW_A_KNOWN = 60, 1000
_PROMPT = """\
The report's sections:
{% for item in plan %}
{{ loop.index }}. {{ item.title }}: {{ item.goal }}
{% endfor %}

{% if stage != "merge" %}
<passages>
{% for passage in passages %}
{% if loop.changed(passage.address, passage.title) %}

Source: {{ passage.address }} | {{ passage.title }}{% if passage.published %} | {{ passage.published }}{% endif %}

{% endif %}
{% if passage.place %}
({{ passage.place }})
{% endif %}
{% for number, text in passage.lines %}
[{{ number }}] {{ text }}
{% endfor %}
{% endfor %}
</passages>

{% endif %}
{% if notes %}
From the tools:
{% for note in notes %}
- {{ note }}
{% endfor %}

{% endif %}
{% if known %}
Known already, so do not repeat:
{% for fact in known %}
- {{ fact }}
{% endfor %}

{% endif %}
<question>{{ question }}</question>

Take from the passages the facts that answer this question. They will not be shown again, so also take what another \
section needs. Leave what this requester has no use for.
- Take what an expert would not want to miss: what is so and since when, its status, figures and what drove \
them, the problem that it solves and the reasons given, its limits, exceptions and warnings, what is to be done and by \
when, what was turned down and why, and a short example of code where one is wanted. \
Where sources disagree with each other or with the request, give each side.
- Write each "fact" in {{ language }}, in a sentence or two that stand on their own: name the subject and who says so, \
and keep conditions, hedges, units and periods. A fact may join several sentences. Add nothing from memory.
- In "sentences", give the numbers of all the sentences that it rests on, as they alone will be quoted as its proof. \
For a figure from a table, include the lines with its headers and units.
- In "section", give the number of the section that needs it most.
In "leads", name up to three things worth following up, such as a document that is referred to or a later version.
{% if may_look %}
If something that the question needs is missing and you can tell where it is, ask for up to four look-ups, and you \
will be shown what they find. Otherwise leave "lookups" empty.
{% include "tools" %}

{% else %}
Leave "lookups" empty.
{% endif %}
Reply with JSON on one line: {"facts": [{"sentences": [4, 5], "fact": "...", "section": 1}], "leads": [], "lookups": []}
"""


class ClaimedFact(Reply):
    sentences: list[int]
    fact: str
    section: int = 0


class Answered(Reply):
    facts: list[ClaimedFact]
    leads: list[str] = []
    lookups: Looks = []


def _shown(inputs: Inputs) -> Inputs:
    return {"shown": [passage["index"] for passage in inputs["passages"]]}


STEP = Step("answer", _PROMPT, Answered, "light", ("passages", "known"), echo=_shown)


def answer(run: Run, jobs: Jobs, inquiry: Inquiry, found: Found) -> Answer:
    turns = 0 if inquiry.only_source else run.options.tool_turns
    read = [(found, _read(run, jobs, inquiry, found, [], may_look=turns > 0))]
    with suppress(JobFailed):  # what the earlier turns found stands
        while len(read) <= turns and (lookups := read[-1][1]["lookups"]):
            inquiry.so_far = " ".join(fact["fact"] for _, reply in read for fact in reply["facts"])[:OWN_ANSWER]
            inquiry.leads = _leads(read)
            found = reading.look(run, jobs, inquiry, lookups, turn=len(read))
            read.append((found, _read(run, jobs, inquiry, found, read, may_look=len(read) < turns)))
    for found, reply in read:  # a variant failed, or its passages did not fit the window
        reading.put_back(run, [each for index, each in enumerate(found.passages) if index not in reply["shown"]])
    facts = [fact for found, reply in read for fact in _grounded(run, reply, found.passages)]
    return Answer(facts=facts, leads=_leads(read))


def _leads(read: list[tuple[Found, Inputs]]) -> list[str]:
    leads = (" ".join(lead.split()) for _, reply in reversed(read) for lead in reply["leads"])
    return list(dict.fromkeys(filter(None, leads)))[:_MOST_LEADS]


def merged_by_the_model(run: Run, jobs: Jobs, inquiry: Inquiry, found: Found) -> Answer:
    """As published: one search, and no tools."""
    if not found.passages:
        return Answer()

    def inputs(variant: int) -> Inputs:
        shares = _shares(found.passages, run.options.answer.variants)
        return _inputs(run, inquiry, shares[variant % len(shares)]) | {"words": run.options.reading // 6 + 100}

    reply = evolve(jobs, f"{inquiry.key}/answer1", STEP, run.options.answer, inputs)
    return Answer(facts=_grounded(run, reply, found.passages))


def _read(
    run: Run, jobs: Jobs, inquiry: Inquiry, found: Found, earlier: list[tuple[Found, Inputs]], *, may_look: bool
) -> Inputs:
    """Variants read different passages, so they add coverage as well as diversity."""
    if not (found.passages or (found.notes and may_look)):
        return _united([])
    setting = run.options.answer
    tokens = sum(estimate_tokens(passage.text) for passage in found.passages)
    each = min(run.options.reading // setting.variants, run.window // 4)
    readers = max(1, min(setting.variants, len(found.passages), round(tokens / each) if earlier else setting.variants))

    def inputs(variant: int) -> Inputs:
        shares = _shares(found.passages, readers) or [[]]
        own = [fact["fact"] for _, reply in earlier for fact in reply["facts"]]
        homed = (f.text for g in reversed(run.findings) for f in run.usable(g) if g.home_of(f) == inquiry.section_id)
        known = [] if inquiry.only_source else [*own, *homed][: min(_KNOWN_SHOWN, run.window // _WINDOW_A_KNOWN)]
        steering = {"known": known, "notes": found.notes, "may_look": may_look, "words": tokens // readers // 5 + 150}
        return _inputs(run, inquiry, shares[variant % len(shares)]) | steering

    key = f"{inquiry.key}/answer{len(earlier) + 1}"
    return dict(evolve(jobs, key, STEP, setting._replace(variants=readers), inputs, _united))


def _united(attempts: list[Inputs]) -> Inputs:
    lists = {name: [each for attempt in attempts for each in attempt[name]] for name in ("facts", "leads", "shown")}
    return lists | {"lookups": in_turn(*(attempt["lookups"] for attempt in attempts))}


def _inputs(run: Run, inquiry: Inquiry, passages: list[Inputs]) -> Inputs:
    plan = [item.model_dump(include={"title", "goal"}) for item in run.in_focus]
    return {
        "plan": plan,
        "question": inquiry.question,
        "passages": passages,
        "known": [],
        "notes": [],
        "may_look": False,
    }


def _shares(passages: list[Passage], readers: int) -> list[list[Inputs]]:
    """Stretches of about equal length, with each source's passages together and in its own order."""
    shown = []
    for index, lines in groupby(number_lines(passages), lambda line: line.passage):
        passage = passages[index]
        place = ", ".join(filter(None, [passage.heading, passage.page and f"page {passage.page}"]))
        about = passage.model_dump(include={"address", "title", "published"})
        shown.append(about | {"index": index, "place": place, "lines": [(line.number, line.text) for line in lines]})
    size = ceil(len(shown) / readers) or 1
    return [shown[start : start + size] for start in range(0, len(shown), size)]


def _grounded(run: Run, reply: Inputs, passages: list[Passage]) -> list[Fact]:
    lines = number_lines(passages) if reply["facts"] else []
    homes = {number: item.id for number, item in enumerate(run.in_focus, 1)}
    facts = ((ground(said["fact"], said["sentences"], lines, passages, run.request), said) for said in reply["facts"])
    return [fact.model_copy(update={"section_id": homes.get(said["section"], "")}) for fact, said in facts if fact]


def ground(text: str, numbers: list[int], lines: list[Line], passages: list[Passage], request: str = "") -> Fact | None:
    """The fact with the sentences that it names. If they lack its figures, the source's own words take its place."""
    named = named_lines(numbers, lines)
    if not named:
        return None
    quotes = quotes_of(named, passages)
    said = " ".join(" ".join(quote.text for quote in quotes).split())
    text = one_line(text, f"{said} {request}")
    if sample_veto(text, quotes):
        return Fact(text=said, quotes=quotes)
    if text and _holds(text, [*evidence_in(quotes), request]):
        return Fact(text=text, quotes=quotes)
    others = (line for line in lines if line.source_id == named[0].source_id and line not in named)
    if text and (missed := max(others, key=lambda line: overlap(text, line.text), default=None)):
        more = quotes_of(sorted([*named, missed]), passages)
        if not veto(text, evidence_in(more)):
            return Fact(text=text, quotes=more)
    return Fact(text=said, quotes=quotes)


def _holds(text: str, evidence: list[str]) -> bool:
    return not (veto(text, evidence) and veto_derived(text, evidence))
