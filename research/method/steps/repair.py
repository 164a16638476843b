"""One repair of what failed the check. Only those sentences are replaced, so nothing else is put at risk."""

from dataclasses import replace

from research.drafts.draft import SUMMARY_ID, Block, Section, Sentence
from research.drafts.parse import cells
from research.drafts.reply import one_line, read_markdown
from research.method import closing
from research.method.citing import Ledger
from research.method.jobs import Inputs, Jobs
from research.method.replies import Reply
from research.method.state import Run, Turn
from research.method.step import Step
from research.method.turns import Written
from research.text.inline import literal

_PROMPT = """\
{% include "facts" %}


<section title="{{ section.title }}">
{{ section.text }}
</section>

These parts failed the check against their sources:
{% for item in items %}
<item number="{{ loop.index }}" role="{{ item.role }}">
{{ item.text }}
Why: {{ item.reason }}
</item>
{% endfor %}

Give each the text that takes its place: cite the facts that really bear it out, or say less, or word it as the \
recommendation that it is. It must fit where it stands, and a table's row keeps its cells. If nothing true and useful \
is left, give an empty text, and it is removed.
{% include "how to cite" %}

Reply with JSON on one line: {"repairs": [{"item": 1, "text": "..."}]}
"""
_LEANS = "It leans on the sentence before it. Reword it only if your repair of that one needs it."


class Repair(Reply):
    item: int
    text: str


class Repairs(Reply):
    repairs: list[Repair]


STEP = Step("repair", _PROMPT, Repairs, cuttable=("facts",))


def is_needed(run: Run, section: Section) -> bool:
    return bool(_failed(run, section) or _objected(run, section))


def repair(run: Run, jobs: Jobs, turn: Turn) -> Written:
    ledger, (section,) = Ledger(run, turn.known), turn.base
    failed, objected = _failed(run, section), _objected(run, section)
    reply = jobs.result(f"{turn.key}/write", STEP.name, lambda: _inputs(run, ledger, section, failed, objected))
    names = dict(enumerate([*(claim.id for claim in failed), *objected], 1))
    texts = {names[each["item"]]: each["text"] for each in reply["repairs"] if each["item"] in names}
    evidence = ledger.wording

    def reworded(text: str) -> str:
        return one_line(texts[text], evidence) if text in texts else text

    blocks = (_patched(block, texts, evidence) for block in section.blocks)
    mended = Section(section.id, reworded(section.title) or section.title, tuple(b for b in blocks if not b.is_empty))
    if section.id != SUMMARY_ID:
        return Written([mended])
    asked = list(filter(None, map(reworded, run.progress.open_questions)))
    return Written([mended], title=reworded(run.title), open_questions=asked)


def _failed(run: Run, section: Section) -> list[Sentence]:
    """The model's own sentences that failed, each with the next if that leans on it."""
    failed: list[Sentence] = []
    follows_one = False
    for claim in (claim for block in section.blocks if not block.locked for claim in block.claims):
        if not claim.author and (claim.is_noise or (follows_one and claim.leans)):
            failed.append(claim)
        follows_one = claim.is_noise and not claim.author
    return failed


def _objected(run: Run, section: Section) -> dict[str, str]:
    """Each text, with what it is."""
    headings = (block.sentences[0].text for block in section.blocks if block.kind == "heading" and not block.locked)
    roles = dict.fromkeys([section.title, *headings], "heading")
    if section.id == SUMMARY_ID:
        roles |= {run.title: "the report's title"} | dict.fromkeys(run.progress.open_questions, "open question")
    return {text: role for text, role in roles.items() if text in run.progress.objections}


def _inputs(run: Run, ledger: Ledger, section: Section, failed: list[Sentence], objected: dict[str, str]) -> Inputs:
    rows = {claim.id for block in section.blocks if block.kind == "table" for claim in block.claims}
    items = [
        {"role": "row" if c.id in rows else "sentence", "text": f"{c.text} {ledger.marks(c.cites)}".strip()}
        | {"reason": (c.reason or "It cites nothing.") if c.is_noise else _LEANS}
        for c in failed
    ]
    items += [{"role": role, "text": text, "reason": run.progress.objections[text]} for text, role in objected.items()]
    cited = [number for claim in failed for number in ledger.behind(claim.cites)]
    near = [*ledger.of_section(section.id), *ledger.cited_in([section, *closing.body_of(run)]), *ledger.given]
    facts = [*ledger.shown(cited, with_quotes=True), *ledger.shown(number for number in near if number not in cited)]
    return {"facts": facts, "section": ledger.marked(section), "items": items, "words": 80 * len(items)}


def _patched(block: Block, texts: dict[str, str], evidence: str) -> Block:
    first = block.sentences[0]
    if block.kind == "heading":
        heading = literal(one_line(texts.get(first.text, ""), evidence))
        return replace(block, sentences=(replace(first, text=heading),)) if heading else block
    sentences = (_read(block, texts[s.id], evidence) if s.id in texts else [s] for s in block.sentences)
    return replace(block, sentences=tuple(sentence for replacement in sentences for sentence in replacement))


def _read(block: Block, text: str, evidence: str) -> list[Sentence]:
    if block.kind == "table" and text.strip():
        header = block.sentences[0].text
        text = f"| {header} |\n|{'---|' * len(cells(header))}\n| {text.strip().strip('|')} |"
    return [claim for written in read_markdown(text, evidence) for claim in written.claims]
