"""Each answer revises the sections that it bears on."""

from research.drafts.draft import State
from research.method.citing import Ledger
from research.method.jobs import Inputs, Jobs
from research.method.prose import read_sections
from research.method.state import Run, Turn
from research.method.step import Step
from research.method.turns import Written

_PROMPT = """\
This is a working draft of one section of the report. It must settle: {{ goal }}
<section title="{{ section.title }}">
{{ section.text }}
</section>

{% if doubts %}
Its sources do not bear these out, so mend or drop them:
{% for doubt in doubts %}
- {{ doubt.text }} ({{ doubt.reason }})
{% endfor %}

{% endif %}
Research has just found:
{% include "facts" %}


Revise the section with these facts, so that it makes its point.
- End each sentence that uses a fact with the fact's number, like this [F2] or [F3, F7], and say no more than the \
facts that you cite. Keep their figures, conditions and hedges.
- Leave a cited sentence as it is, unless the new facts change it or room is short. Then keep what matters most to \
the request.
- A sentence without a number is a guess from memory. Replace it if the facts cover or contradict it; otherwise leave \
it, without a number, for research to settle.
Reply with the section's text only, in Markdown, with no heading or comment.
<length>about {{ words }} words, or fewer if the facts run out</length>
"""
STEP = Step("revise", _PROMPT, cuttable=("facts",))


def revise(run: Run, jobs: Jobs, turn: Turn) -> Written:
    ledger = Ledger(run, turn.known)
    text = jobs.result(f"{turn.key}/write", STEP.name, lambda: _inputs(run, turn, ledger))
    return Written(read_sections(text, turn.base, ledger.wording))


def _inputs(run: Run, turn: Turn, ledger: Ledger) -> Inputs:
    (section,) = turn.base
    item = run.item(section.id)
    doubtful = [claim for claim in section.claims if claim.state == State.DOUBTFUL]
    new = [n for n, home in ledger.homes.items() if home == section.id and ledger.finders[n] in turn.findings]
    return {
        "section": ledger.marked(section),
        "goal": item.goal if item else "",
        "doubts": [{"text": claim.text, "reason": claim.reason} for claim in doubtful],
        "facts": ledger.shown([*new, *(number for claim in doubtful for number in ledger.behind(claim.cites))]),
        "words": item.words if item else 100,
    }
