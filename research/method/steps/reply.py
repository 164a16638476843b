"""Answers a reader's question about the finished report from its evidence, or names the look-ups that it needs."""

from research.method.citing import Ledger
from research.method.jobs import Inputs, Jobs
from research.method.replies import Reply
from research.method.state import Order, Run
from research.method.step import Step
from research.method.steps.question import Looks
from research.method.steps.report import without_noise
from research.text.words import overlap

_WITH_QUOTES, _MOST_FACTS, _MOST_SOURCES = 40, 400, 60
_PROMPT = """\
The report is finished:
{% for section in sections %}
<written title="{{ section.title }}">
{{ section.text }}
</written>
{% endfor %}

What the research found, which is more than the report uses:
{% include "facts" %}

{% if earlier %}
The conversation so far, the latest first:
<asked>
{% for said in earlier %}
Q: {{ said.title }}
A: {{ said.text }}
{% endfor %}
</asked>

{% endif %}
{% if searched %}
For this question you have already looked into: {{ searched | join("; ") }}

{% endif %}
A reader now asks:
<question>{{ question }}</question>

In "answer", reply as its author would across a table: the answer itself first, then the reasons and the catch, in the \
fewest words that do it justice, and rarely over 200. Do not retell the report. If the question takes for granted \
something that the facts contradict, say so. Use Markdown without headings, and a list or table only where it helps. \
Never speak of "the facts" or of this process.
{% include "how to cite" %}
Set "settled" to false if the facts leave the heart of the question open; then say briefly what is and is not known.
{% if may_look %}
If more reading could settle it, leave "answer" empty, put what must be found in "missing", as a question that stands \
on its own, and give two to five look-ups. You will be asked again with what they find. Prefer that to a thin answer, \
but look up nothing that the facts already settle.
<documents>
{% for source in sources %}
{{ source }}
{% endfor %}
</documents>
{% include "tools" %}
{% else %}
Leave "missing" and "lookups" empty.
{% endif %}
If the reader asks no question, but wants the report itself changed (cut, reworded, reordered, translated), set \
"wants_change" to true and leave the rest empty.

Reply with JSON on one line: {"wants_change": false, "settled": true, "missing": "", "lookups": [], "answer": "..."}
"""


class Replied(Reply):
    wants_change: bool = False
    settled: bool = True
    missing: str = ""
    lookups: Looks = []
    answer: str = ""


STEP = Step("reply", _PROMPT, Replied, cuttable=("facts", "sections", "earlier", "sources"))


def reply(run: Run, jobs: Jobs, key: str, order: Order, *, may_look: bool) -> Replied:
    return Replied.model_validate(jobs.result(f"{key}/write", STEP.name, lambda: _inputs(run, order, may_look)))


def _inputs(run: Run, order: Order, may_look: bool) -> Inputs:
    """What was found for this question comes first, and then what shares most words with it or with the last."""
    ledger = Ledger(run)
    before = order.earlier[0].title if order.earlier else ""

    def rank(number: int) -> tuple[bool, float]:
        text = ledger.facts[number].text
        return ledger.homes.get(number) != order.id, -2 * overlap(order.text, text) - overlap(before, text)

    numbers = sorted(ledger.facts, key=rank)[:_MOST_FACTS]
    quotes = (quote for number in numbers for quote in ledger.facts[number].quotes if quote.address)
    return {
        "sections": [ledger.marked(section) for section in map(without_noise, run.draft.sections) if section.blocks],
        "facts": [*ledger.shown(numbers[:_WITH_QUOTES], with_quotes=True), *ledger.shown(numbers[_WITH_QUOTES:])],
        "earlier": [ledger.marked(section) for section in order.earlier],
        "searched": [finding.question for finding in run.findings if finding.section_id == order.id],
        "sources": list(dict.fromkeys(f"{quote.address} | {quote.title}" for quote in quotes))[:_MOST_SOURCES],
        "question": order.text,
        "may_look": may_look,
        "words": 500,
    }
