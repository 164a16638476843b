"""The summary that opens the report. It is written last, from everything."""

from pydantic import Field

from research.drafts.reply import one_line
from research.method import closing
from research.method.citing import Ledger
from research.method.jobs import Inputs, Jobs
from research.method.prose import read_sections
from research.method.replies import Filled, Reply
from research.method.state import Run, Turn
from research.method.step import Step
from research.method.steps.editor import words_in
from research.method.steps.report import without_noise
from research.method.turns import Written

_MOST_OPEN, _UNSETTLED_SHOWN = 4, 12
_PROMPT = """\
The report:
{% for section in sections %}
<written title="{{ section.title }}">
{{ section.text }}
</written>
{% endfor %}

{% if unsettled %}
Research found nothing more on these, though the report may settle some:
{% for text in unsettled %}
- {{ text }}
{% endfor %}

{% endif %}
Write the "summary" that opens it, for a reader who may read nothing else.
- Its first sentence is the answer or the decision itself. Then give a direct verdict on each thing that the request \
asks, with the reason or figure that decides it, and the main risk or condition. Leave the detail to the sections, and \
copy none of their sentences.
- Say only what the report says. End each sentence that states or relies on a fact with the numbers that the report \
gives for it, like this [F2] or [F3, F7]. Word a recommendation as one.
- Use Markdown without headings: a short paragraph, and a few bullets if there are several verdicts.
<length>about {{ length }} words</length>
In "open", put up to {{ limit }} short questions that matter to the request and that the sources left unanswered, if \
there are any. Leave out any that the report itself already raises or tells the reader to check. \
They must take nothing unproven for granted.
Reply with JSON on one line: {"summary": "...", "open": []}
"""


class Summary(Reply):
    summary: Filled
    open: list[str] = Field(default_factory=list)


STEP = Step("summary", _PROMPT, Summary, cuttable=("unsettled", "sections"))


def summarise(run: Run, jobs: Jobs, turn: Turn) -> Written:
    ledger = Ledger(run, turn.known)
    reply = jobs.result(f"{turn.key}/write", STEP.name, lambda: _inputs(run, ledger))
    asked = filter(None, (one_line(question, ledger.wording) for question in reply["open"][:_MOST_OPEN]))
    return Written(read_sections(reply["summary"], turn.base, ledger.wording), open_questions=list(asked))


def _inputs(run: Run, ledger: Ledger) -> Inputs:
    body = closing.body_of(run)
    length = min(250, max(50, sum(map(words_in, body)) // 10))
    unanswered = (finding.question for finding in run.findings if not run.usable(finding))
    unproven = (claim.text for section in body for claim in section.claims if claim.is_noise and not claim.cites)
    return {
        "sections": [ledger.marked(section) for section in map(without_noise, body) if section.claims],
        "unsettled": [*run.draft.open_questions, *unanswered, *unproven][:_UNSETTLED_SHOWN],
        "length": length,
        "limit": _MOST_OPEN,
        "words": length + 150,
    }
