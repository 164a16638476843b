"""The method as published: every step sees and rewrites the whole draft, and the model merges all variants."""

from research.drafts.draft import Section
from research.drafts.write import write_blocks
from research.evidence.lookups import Ground, Lookup
from research.method import closing, turns
from research.method.citing import Ledger
from research.method.evolution import evolve
from research.method.jobs import Inputs, Jobs
from research.method.options import SKIPPED
from research.method.prose import read_sections
from research.method.replies import Reply
from research.method.state import Inquiry, Run, Turn
from research.method.step import Step
from research.method.steps import answer, draft, plan, short
from research.method.turns import Written
from research.method.writers.port import Writer, by_kind

_PLAN = """\
The plan:
{% for item in plan %}
- {{ item.title }}: {{ item.goal }}
{% endfor %}

"""
_QUESTION = """\
{% if draft %}
<draft>
{{ draft }}
</draft>

{% endif %}
{% if history %}
<asked>
{% for earlier in history %}
Q: {{ earlier.question }}
A: {{ earlier.answer or "Nothing was found." }}
{% endfor %}
</asked>

{% endif %}
Write the one new research question that best fills the gaps: short, factual, and naming its subject. In "search", \
give keywords for a search engine. Set "covered" to true only if the answers above leave nothing important to find.
Reply with JSON on one line: {"question": "...", "search": "...", "covered": false}
"""
_MATERIAL = """\
{% for section in sections %}
<section title="{{ section.title }}">
{{ section.text }}
</section>
{% endfor %}

<facts>
{% for fact in facts %}
{% if loop.changed(fact.question) %}
Q: {{ fact.question }}
{% endif %}
[F{{ fact.number }}] {{ fact.text }}
{% endfor %}
</facts>

"""
_FORM = """\
Reply with every section under its title, as a "##" heading, and nothing else.
<length>about {{ words }} words</length>
"""
_REVISE = """\
Revise this draft from the questions and answers: add detail, and correct what they contradict. End each sentence that \
uses a fact with its number, like this [F2], and never put a number on a guess.
"""
_REPORT = """\
{% if facts %}
Write the final report from the plan, the draft and the facts. The first section answers the request directly. End \
each sentence with the numbers of the facts that it uses or follows from, like this [F2].
{% else %}
Write the final report from your own knowledge, with no citations or links. The first section answers the request.
{% endif %}
"""


class Question(Reply):
    question: str
    search: str = ""
    covered: bool = False


QUESTION = Step("paper_question", _PLAN + _QUESTION, Question, "light", ("history",))
REVISE = Step("paper_revise", _MATERIAL + _REVISE + _FORM, cuttable=("facts",))
REPORT = Step("paper_report", _PLAN + _MATERIAL + _REPORT + _FORM, cuttable=("facts",))


def _question(run: Run, jobs: Jobs, inquiry: Inquiry) -> bool:
    if run.options.question == SKIPPED:
        inquiry.question = " ".join(run.request.split())
        return True
    reply = evolve(jobs, f"{inquiry.key}/question", QUESTION, run.options.question, lambda _: _asked(run))
    if reply["covered"] and run.facts:
        run.progress.covered += [item.id for item in run.plan]
        return False
    inquiry.question = " ".join((reply["question"].strip() or run.request).split())
    inquiry.lookups = [Lookup(tool="search", text=reply["search"].strip() or inquiry.question)]
    return True


def _asked(run: Run) -> Inputs:
    sections = run.draft.sections if run.options.denoise else ()
    return {
        "plan": [item.model_dump(include={"title", "goal"}) for item in run.plan],
        "draft": "\n\n".join(f"## {section.title}\n{write_blocks(section.blocks)}" for section in sections),
        "history": [{"question": finding.question, "answer": finding.answer} for finding in reversed(run.findings)],
        "words": 50,
    }


def _revise(run: Run, jobs: Jobs, turn: Turn) -> Written:
    ledger = Ledger(run, turn.known)
    text = jobs.result(f"{turn.key}/write", REVISE.name, lambda: _material(run, turn, ledger))
    return Written(read_sections(text, turn.base, ledger.wording))


def _write_report(run: Run, jobs: Jobs, turn: Turn) -> Written:
    ledger = Ledger(run, turn.known)
    text = evolve(jobs, f"{turn.key}/report", REPORT, run.options.report, lambda _: _material(run, turn, ledger))
    return Written(read_sections(text, turn.base, ledger.wording))


def _material(run: Run, turn: Turn, ledger: Ledger) -> Inputs:
    newest_first = sorted(ledger.homes, key=lambda number: -ledger.finders[number])
    questions = {number: run.findings[finder - 1].question for number, finder in ledger.finders.items()}
    facts = ledger.shown([*ledger.given, *newest_first] if newest_first else [])
    return {
        "plan": [item.model_dump(include={"title", "goal"}) for item in run.plan],
        "sections": list(map(ledger.marked, turn.base)),
        "facts": [fact | {"question": questions.get(fact["number"], "What does the request say?")} for fact in facts],
        "words": sum(item.words for item in run.plan),
    }


def _report(run: Run, jobs: Jobs) -> None:
    closing.expect_evidence(run)
    closing.wait_for(turns.give(run, "report", [closing.summary_of(run), *closing.body_of(run)], as_one=True))
    closing.finish(run)


def _whole_draft(run: Run, section: Section) -> list[Section]:
    return list(run.draft.sections)


PAPER = Writer(
    plan=lambda run, jobs: plan.plan(run, jobs, Ground()),
    draft=draft.as_a_whole,
    question=_question,
    answer=answer.merged_by_the_model,
    report=_report,
    write=by_kind({"revise": _revise, "report": _write_report, "short": short.write}),
    revised_with=_whole_draft,
)
