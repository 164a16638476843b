"""A section's final text, from its own evidence and with the other sections in view."""

from dataclasses import replace

from research.drafts.draft import Block, Section, Sentence, State
from research.method import closing
from research.method.citing import Ledger
from research.method.evolution import evolve
from research.method.jobs import Inputs, JobFailed, Jobs
from research.method.prose import read_sections
from research.method.state import Run, Turn
from research.method.step import Step
from research.method.turns import Written
from research.text.inline import literal
from research.text.words import count_words

_PROMPT = """\
The report's outline, after a summary that is written last:
{% for item in plan %}
- {{ item.title }}: {{ item.goal }}
{% endfor %}

{% if others %}
These sections are written. Build on them and cite the facts that they cite, but do not say again what they say:
{% for other in others %}
<written title="{{ other.title }}">
{{ other.text }}
</written>
{% endfor %}

{% endif %}
The facts for your section, each with its quotes in «»:
{% include "facts" %}


What research has confirmed of its working draft, if anything. It has gaps, and you are free to start afresh:
<section title="{{ section.title }}">
{{ section.text }}
</section>

Write the final text of "{{ section.title }}". Meet its goal in the outline in full, and leave the other sections' \
points to them.
{% include "how to write" %}

{% include "how to cite" %}

Reply with the section's text only, with no heading or comment.
<length>about {{ words }} words, or fewer if the facts run out</length>
"""
STEP = Step("report", _PROMPT, cuttable=("facts", "others"))


def write(run: Run, jobs: Jobs, turn: Turn) -> Written:
    ledger = Ledger(run, turn.known)
    try:
        text = evolve(jobs, f"{turn.key}/report", STEP, run.options.report, lambda _: _inputs(run, turn, ledger))
    except JobFailed as error:
        if any(claim.cites for claim in turn.base[0].claims):
            raise
        run.progress.note_troubles([str(error)])
        return Written([_as_found(run, turn.base[0], ledger)])
    return Written(read_sections(text, turn.base, ledger.wording))


def has_material(run: Run, section: Section) -> bool:
    item = run.item(section.id)
    return bool(item and (item.concludes or Ledger(run).of_section(section.id)))


def _inputs(run: Run, turn: Turn, ledger: Ledger) -> Inputs:
    (section,) = turn.base
    item, own = run.item(section.id), ledger.of_section(section.id)
    rough = {each.id for each in run.in_focus}.difference(run.progress.done.get(STEP.name, ()))
    written = (other for other in closing.body_of(run) if other.id not in rough and other.id != section.id)

    def is_its_own(claim: Sentence) -> Sentence | None:
        is_kept = claim.state in (State.ANALYSIS, State.ADVICE) and not claim.cites
        is_kept |= not claim.is_noise and bool(set(own) & set(ledger.behind(claim.cites)))
        return claim if claim.author or is_kept else None

    draft = section.map_claims(is_its_own)
    return {
        "plan": [each.model_dump(include={"title", "goal"}) for each in run.plan],
        "others": [ledger.marked(without_noise(other)) for other in written if other.claims],
        "facts": ledger.shown([*own, *ledger.cited_in([draft]), *ledger.given], with_quotes=True),
        "section": ledger.marked(draft),
        "words": item.words if item else 100,
    }


def without_noise(section: Section) -> Section:
    return section.map_claims(lambda claim: None if claim.is_noise else claim)


def _as_found(run: Run, section: Section, ledger: Ledger) -> Section:
    """With no writer left, a section that rests on nothing yet at least states what was found for it."""
    item = run.item(section.id)
    room, sentences = item.words if item else 0, []
    for number in ledger.of_section(section.id):
        if room > 0:
            sentences.append(Sentence("", literal(ledger.facts[number].text), (str(number),)))
            room -= count_words(sentences[-1].text)
    return replace(section, blocks=(Block("", "paragraph", tuple(sentences)),)) if sentences else section
