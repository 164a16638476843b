"""The model's own conclusion, which opens the report. Code cites the findings that it draws on."""

from dataclasses import replace

from research.checking.figures import garbled
from research.drafts.draft import Block, Sentence
from research.drafts.reply import one_line
from research.method import closing
from research.method.citing import Ledger
from research.method.evolution import evolve
from research.method.jobs import Jobs
from research.method.replies import Filled, Reply
from research.method.state import Run, Turn
from research.method.step import Step
from research.method.steps import short
from research.method.turns import Written
from research.method.writers.extractive import leads
from research.method.writers.extractive.kinds import kind_of
from research.text.inline import literal, plain
from research.text.sentences import sentences_of
from research.text.words import similarity, terms

_MOST_SENTENCES, _MOST_CITED = 2, 3
_COPIED = 0.8
_PROMPT = """\
<findings>
{% for finding in findings %}
- {{ finding }}
{% endfor %}
</findings>

The request: {{ brief }}
{% if is_second_try %}
Answer it from the findings alone, in under 12 words.
{% elif is_decision %}
Answer it from the findings alone, in two short sentences of your own: whether to do it and why, and then the main \
catch.
{% else %}
Answer it from the findings alone, in one or two short sentences of your own.
{% endif %}
Reply with JSON on one line: {"answer": "..."}
"""


class Conclusion(Reply):
    answer: Filled


STEP = Step("extractive_summary", _PROMPT, Conclusion, cuttable=("findings",))


def summarise(run: Run, jobs: Jobs, turn: Turn) -> Written:
    """A sentence that only copies a finding is left out, as the reader is about to meet that one."""
    ledger = Ledger(run, turn.known)
    body = closing.body_of(run)
    standing = (claim for section in body for claim in section.claims if claim.is_grounded)
    findings = {n: plain(ledger.facts[n].text) for claim in standing for n in ledger.behind(claim.cites)}
    said = [text for n in findings for quote in ledger.facts[n].quotes for text in sentences_of(quote.text)]
    inputs = {"findings": list(findings.values()), "is_decision": kind_of(run.request) == "decision", "words": 60}
    for key in ("report", "again") if findings else ():
        asked = inputs | {"is_second_try": key == "again"}
        reply = evolve(jobs, f"{turn.key}/{key}", STEP, run.options.report, lambda _: asked)  # noqa: B023
        texts = sentences_of(one_line(reply["answer"], ledger.wording))[:_MOST_SENTENCES]
        own = [text for text in texts if not garbled(text) and all(similarity(text, other) < _COPIED for other in said)]
        if own[:1] == texts[:1] and own:  # a second sentence may lean on the first
            sentences = tuple(Sentence("", literal(text), _drawn_on(text, findings)) for text in own)
            return Written([replace(turn.base[0], blocks=(Block("", "paragraph", sentences),))])
    return Written(turn.base)


def answer_shortly(run: Run, jobs: Jobs, turn: Turn) -> Written:
    """Its reasoning swaps names freely, and its facts stand below it. Only the conclusion stays."""
    if run.options.questions and leads.unmentioned(run):  # it would answer from the facts about something else
        return Written(turn.base, answer="")
    written = short.write(run, jobs, turn)
    (section,), labels = written.sections, tuple(map(str, Ledger(run, turn.known).homes))
    if not (written.answer and section.claims):
        return written
    conclusion = Sentence("", section.claims[-1].text, labels)
    return replace(written, sections=[replace(section, blocks=(Block("", "paragraph", (conclusion,)),))])


def _drawn_on(text: str, findings: dict[int, str]) -> tuple[str, ...]:
    """The few findings that cover most of its words. A small model's own numbers are often wrong."""
    missing, left, chosen = set(terms(text)), dict(findings), list[str]()
    while left and len(chosen) < _MOST_CITED:
        best = max(left, key=lambda number: len(missing & terms(left[number])))
        if chosen and not missing & terms(left[best]):
            break
        missing -= terms(left.pop(best))
        chosen.append(str(best))
    return tuple(chosen)
