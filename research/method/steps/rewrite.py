"""Rewrites the finished report, or a passage of it, as its reader says."""

from dataclasses import replace
from typing import NamedTuple

from research.drafts.align import pair_texts
from research.drafts.draft import Block, Draft, Section
from research.drafts.reply import read_markdown
from research.drafts.write import write_blocks
from research.method.citing import Ledger
from research.method.jobs import Inputs, Jobs
from research.method.prose import read_sections
from research.method.state import Order, Run
from research.method.step import Step
from research.method.steps.editor import words_in
from research.method.steps.plan import title_of
from research.text.inline import plain
from research.text.languages import labels_for

_UNCHANGED = "UNCHANGED"
_MOST_SPARE_FACTS = 150
_PROMPT = """\
{% include "facts" %}

{% if around %}
The report, which stays as it is outside the passage:
{% for section in around %}
<written title="{{ section.title }}">
{{ section.text }}
</written>
{% endfor %}

{% endif %}
{{ "The passage" if around else "The finished report" }}:
<text>
{% for section in sections %}
## {{ section.title }}

{{ section.text }}

{% endfor %}
</text>

{% if material %}
A reader asked “{{ material.title }}”, and got this answer:
<draft>
{{ material.text }}
</draft>
Work what it adds into the report, where it belongs: in an existing section if one fits, or else in a new one. Repeat \
nothing that the report says already. Correct what it shows to be wrong, in the summary too, and change nothing else.
{% else %}
Its reader gives this instruction:
<instruction>{{ instruction }}</instruction>
Carry it out in full, as a good editor would, and change nothing that it does not call for.\
{% if translates %} But keep to {{ language }}: a translator comes after you.{% endif %}

{% endif %}
{% if removes %}
- To cut, choose: keep the decision, the reasons and figures that decide it, and the main risks, and drop whole points \
before you blur any. A short text needs few headings. A sentence that you keep keeps its conditions and hedges.
{% else %}
- Lose nothing: every fact, figure, condition and recommendation of the text must still be there.
{% endif %}
- A sentence that needs no change stays word for word, with its numbers. One that you reword, merge or put into a \
table takes along the numbers of the facts that it still states, and no others.
{% include "how to cite" %}
{% if fixed %}
- A person wrote or locked these. Copy each word for word, where it fits best; they count towards the length:
{% for text in fixed %}
<fixed>{{ text }}</fixed>
{% endfor %}
{% endif %}
{% if length %}
<length>{{ length }} words</length> in all, with headings but without the facts' numbers. A program will count them.
{% endif %}
{% if last %}

Your last version:
<attempt>
{{ last.text }}
</attempt>
{% if length %}
It came to {{ last.words }} words. {{ "Cut" if last.words > length else "Add" }} about \
{{ (last.words - length) | abs }}, and keep the rest of it word for word.
{% else %}
It left out much of the text, which was not asked for. Give all of it.
{% endif %}
{% endif %}

{% if around %}
Reply with only what takes the passage's place, in Markdown, under the same "##" headings, with no comment.
{% else %}
Reply with the whole report in Markdown, each section under a "##" heading, with no title, list of sources or comment. \
For a section that stays just as it is, write its heading and then only the word UNCHANGED. A section that you do not \
name is removed.{% if asks %} You may drop any of “{{ asks }}”, but reword none.{% endif %}

{% endif %}
"""
STEP = Step("rewrite", _PROMPT, cuttable=("facts", "around"))


class Task(NamedTuple):
    order: Order
    parts: list[Section]  # the selection, or every section
    length: int = 0
    removes: bool = False
    translates: bool = False


def rewrite(run: Run, jobs: Jobs, key: str, task: Task, last: Inputs | None) -> tuple[Draft, str]:
    """The new parts, citing facts by number, and the reply itself. `last` is an attempt that had the wrong length."""
    ledger = Ledger(run)
    text = jobs.result(f"{key}/write", STEP.name, lambda: _inputs(run, ledger, task, last))
    if task.order.selected:
        return Draft(tuple(read_sections(text, task.parts, ledger.wording))), text
    written = _sections(run, read_markdown(text, ledger.wording), task.parts[0].title)
    old = [*task.parts, *_open_questions(run)]
    same = pair_texts([section.title for section in old], [section.title for section in written])
    sections, asked = [], list[str]()
    for place, section in enumerate(written):
        was = old[same[place]] if place in same else None
        is_unchanged = [plain(claim.text).strip(" .()[]") for claim in section.claims] == [_UNCHANGED]
        if was and not was.id:
            listed = (" ".join(plain(claim.text) for claim in block.claims) for block in section.blocks)
            asked += run.draft.open_questions if is_unchanged else listed
        elif not is_unchanged:
            sections.append(section)
        elif was:
            sections.append(replace(section, blocks=was.blocks))
    kept = pair_texts(run.draft.open_questions, asked).values()
    questions = tuple(q for place, q in enumerate(run.draft.open_questions) if place in kept or not task.removes)
    return Draft(tuple(sections), open_questions=questions), text


def _sections(run: Run, blocks: list[Block], first_title: str) -> list[Section]:
    """Text before any heading is a remark of the model's, unless it cites."""
    levels = [block.depth for block in blocks if block.kind == "heading"]
    level = 2 if 2 in levels else min(levels, default=2)
    groups: list[tuple[str, list[Block]]] = [(first_title, [])]
    for block in blocks:
        if block.kind == "heading" and block.depth <= level:
            groups.append((title_of(run, block.sentences[0].text), []))
        else:
            groups[-1][1].append(replace(block, depth=3) if block.kind == "heading" else block)
    has_lead = any(claim.cites for block in groups[0][1] for claim in block.claims)
    return [Section("", title, tuple(body)) for title, body in groups[not has_lead :] if body]


def _open_questions(run: Run) -> list[Section]:
    return [Section("", labels_for(run.options.language).open_questions)] if run.draft.open_questions else []


def _inputs(run: Run, ledger: Ledger, task: Task, last: Inputs | None) -> Inputs:
    order, sections = task.order, [ledger.marked(part) for part in task.parts]
    closing = [] if order.selected else _open_questions(run)
    listed = "\n".join(f"- {question}" for question in run.draft.open_questions)
    material = [order.material] if order.material else []
    cited = ledger.cited_in([*material, *task.parts])
    spare = [] if task.removes or material else [n for part in task.parts for n in ledger.of_section(part.id)]
    blocks = (block for part in task.parts for block in part.blocks)
    fixed = (b if b.locked else b.map_claims(lambda claim: claim if claim.author else None) for b in blocks)
    return {
        "facts": ledger.shown([*cited, *ledger.given, *spare[:_MOST_SPARE_FACTS]]),
        "around": [ledger.marked(section) for section in run.draft.sections] if order.selected else [],
        "sections": [*sections, *({"title": section.title, "text": listed} for section in closing)],
        "asks": closing[0].title if closing else "",
        "material": ledger.marked(order.material) if order.material else None,
        "instruction": order.text,
        "fixed": [write_blocks([block], ledger.marks) for block in fixed if block.locked or block.claims],
        "last": last,
        "words": max(task.length, sum(map(words_in, [*task.parts, *material]))) + 300,
        **{name: getattr(task, name) for name in ("length", "removes", "translates")},
    }
