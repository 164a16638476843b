"""One editor reads the whole report, and orders cuts, moves and merges."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from research.drafts.draft import Draft, Section
from research.method import closing
from research.method.citing import Ledger
from research.method.jobs import Inputs, JobFailed, Jobs
from research.method.replies import Reply
from research.method.state import Run
from research.method.step import Step
from research.text.words import count_words

_UNUSED_SHOWN = 200
_PROMPT = """\
You are the editor. The sections were written side by side, and a summary with the overall answer will be put in \
front of them.
{% for section in sections %}
<section number="{{ loop.index }}" title="{{ section.title }}">
{{ section.text }}
</section>
{% endfor %}

{% if facts %}
Found by research, and not in the report:
{% include "facts" %}


{% endif %}
Read it as the requester will, and give orders to the sections that need them. Look for:
- anything that is said twice: a fact, a verdict, an instruction or a caveat; in two sections, in a table and in \
prose, or at a section's opening and again further down. Go through the report for these sentence by sentence. Choose \
each one's home, and order it cut from the other place. A step or rule may point to a section, but not repeat it;
- something that the request asks for, or that its reader must know, which is missing. Go through the unused facts \
for a cause, reason, exception, limit or alternative of weight. Name those to use by number, like F12;
- a main figure or risk that stands bare, with no word on what drove it or what follows from it;
- sections that contradict each other, advice that does not follow, and a verdict that is dodged;
- padding, and detail that this reader has no use for.
Each section's writer acts on its order alone, so make every order complete and exact, and for a move give one to both \
sections. The report should stay near {{ length }} words; it has {{ written }}. Give no order for a section that is \
fine.
Reply with JSON on one line: {"orders": [{"section": 2, "order": "..."}]}
"""


class Order(Reply):
    section: int
    order: str


class Orders(Reply):
    orders: list[Order]


STEP = Step("editor", _PROMPT, Orders, cuttable=("facts", "sections"))


def review(run: Run, jobs: Jobs, text: Callable[[], Draft]) -> None:
    """`text` leaves with `Waiting` until all of it is written."""
    progress = run.progress
    if STEP.name in progress.done:
        return
    with suppress(JobFailed):
        reply = jobs.result(f"whole{progress.attempt}/editor", STEP.name, lambda: _inputs(replace(run, draft=text())))
        numbered = dict(enumerate(closing.body_of(run), 1))
        for order in reply["orders"]:
            if (section := numbered.get(order["section"])) and order["order"].strip():
                progress.orders[section.id] = f"{progress.orders.get(section.id, '')} {order['order']}".strip()
    progress.done[STEP.name] = []


def _inputs(run: Run) -> Inputs:
    ledger, body = Ledger(run), closing.body_of(run)
    cited = {quote for claim in run.draft.claims for quote in claim.cites}
    outlined = (number for item in run.plan for number in ledger.of_section(item.id))
    unused = [n for n in dict.fromkeys([*outlined, *ledger.homes]) if not cited.issuperset(ledger.facts[n].cites)]
    return {
        "sections": list(map(ledger.marked, body)),
        "facts": ledger.shown(unused[:_UNUSED_SHOWN]),
        "length": sum(item.words for item in run.plan),
        "written": sum(map(words_in, body)),
        "words": 200 * len(body),
    }


def words_in(section: Section) -> int:
    return sum(count_words(sentence.text) for block in section.blocks for sentence in block.sentences)
