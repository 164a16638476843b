"""One exact answer, in the place of a report."""

from research.checking.samples import sample_veto
from research.drafts.reply import one_line
from research.method import closing, turns
from research.method.citing import Ledger
from research.method.evolution import evolve
from research.method.jobs import Jobs
from research.method.prose import read_sections
from research.method.replies import Reply
from research.method.state import Run, Turn
from research.method.step import Step
from research.method.turns import Written

_PROMPT = """\
{% if from_memory %}
Answer the request from your own knowledge. In "reasoning", get to the answer in one to three sentences. Set "found" \
to false only if you cannot even guess.
{% else %}
{% include "facts" %}


The request: {{ brief }}
Answer it from these facts alone. In "reasoning", go from the facts to the answer in at most three short sentences, \
citing each fact like this [F2]. Set "found" to false if a fact that the answer needs is missing.
{% endif %}
In "answer", give only what the request asks for: a name, place, number or date, or yes or no, for each of its parts.
Reply with JSON on one line: {"reasoning": "...", "found": true, "answer": "..."}
"""


class ShortAnswer(Reply):
    reasoning: str
    found: bool
    answer: str | None


STEP = Step("short", _PROMPT, ShortAnswer, cuttable=("facts",))


def conclude(run: Run, jobs: Jobs) -> None:
    """An answer that the judge will not pass is no answer."""
    progress = run.progress
    closing.expect_evidence(run)
    closing.wait_for(not progress.unrevised)
    closing.wait_for(turns.give(run, STEP.name, [closing.summary_of(run)]))
    if not progress.answer or (run.options.enforce and progress.answer in progress.objections):
        run.outcome = "no_evidence"
    else:
        closing.finish(run)


def write(run: Run, jobs: Jobs, turn: Turn) -> Written:
    ledger = Ledger(run, turn.known)
    inputs = {"facts": ledger.shown(ledger.homes), "from_memory": not run.options.questions, "words": 150}
    reply = evolve(jobs, f"{turn.key}/report", STEP, run.options.report, lambda _: inputs)
    answer = one_line(reply["answer"] or "", ledger.wording) if reply["found"] else ""
    sections = read_sections(reply["reasoning"], turn.base, ledger.wording) if answer else turn.base
    cited = {label for section in sections for claim in section.claims for label in claim.cites}
    facts = [fact for number, fact in ledger.facts.items() if str(number) in cited] or ledger.facts.values()
    if sample_veto(f"{run.request} {answer}", (quote for fact in facts for quote in fact.quotes)):
        return Written(turn.base, answer="")
    return Written(sections, answer=answer)
