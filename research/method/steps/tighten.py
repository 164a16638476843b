"""A section's writer carries out the editor's order, and mends what failed the check."""

import re
from dataclasses import replace

from research.method import closing
from research.method.citing import Ledger
from research.method.jobs import Inputs, Jobs
from research.method.prose import read_sections
from research.method.state import Run, Turn
from research.method.step import Step
from research.method.steps.editor import words_in
from research.method.steps.plan import title_of
from research.method.turns import Written

_PROMPT = """\
The rest of the report:
{% for other in others %}
<written title="{{ other.title }}">
{{ other.text }}
</written>
{% endfor %}

{% include "facts" %}


Your section:
<section title="{{ section.title }}">
{{ section.text }}
</section>

The editor's order: {{ order }}
{% if failed %}

These sentences failed the check. Mend them from the facts, or drop them:
{% for sentence in failed %}
- {{ sentence.text }} ({{ sentence.reason }})
{% endfor %}
{% endif %}

Carry this out, so that the section still reads well. Leave every other sentence word for word, with its numbers.
{% include "how to cite" %}

Reply with the section's whole text only, in Markdown, with no comment. Begin with a "##" heading only if the \
section needs a new one.
"""
STEP = Step("tighten", _PROMPT, cuttable=("facts", "others"))


def tighten(run: Run, jobs: Jobs, turn: Turn) -> Written:
    ledger = Ledger(run, turn.known)
    text = jobs.result(f"{turn.key}/write", STEP.name, lambda: _inputs(run, turn, ledger))
    (section,) = read_sections(text, turn.base, ledger.wording)
    heading = re.match(r"## (.+)", text)
    return Written([replace(section, title=(heading and title_of(run, heading[1])) or section.title)])


def _inputs(run: Run, turn: Turn, ledger: Ledger) -> Inputs:
    (section,) = turn.base
    order, failed = run.progress.orders[section.id], [claim for claim in section.claims if claim.is_noise]
    named = [
        *map(int, re.findall(r"(?<![A-Za-z])F(\d{1,6})", order)),
        *(n for c in failed for n in ledger.behind(c.cites)),
    ]
    at_hand = [*ledger.cited_in([section]), *ledger.of_section(section.id), *ledger.given]
    rest = (number for number in at_hand if number not in named)
    return {
        "others": [ledger.marked(other) for other in closing.body_of(run) if other.id != section.id],
        "facts": [*ledger.shown(named, with_quotes=True), *ledger.shown(rest)],
        "section": ledger.marked(section),
        "order": order,
        "failed": [{"text": claim.text, "reason": claim.reason} for claim in failed if not claim.author],
        "words": words_in(section) + 200,
    }
