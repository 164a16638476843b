"""Keeps a short answer in step with its reasoning, when a person or a later pass has changed that."""

from research.drafts.draft import SUMMARY_ID, Draft, State
from research.drafts.reply import one_line
from research.method.jobs import JobFailed, Jobs
from research.method.replies import Reply
from research.method.state import Run
from research.method.step import Step

_PROMPT = """\
<reasoning>
{{ reasoning }}
</reasoning>

The request: {{ brief }}
What answer does this reasoning give to the request? Take it as it stands, and add nothing from memory. Give only a \
name, place, number or date, or yes or no, for each part of the request. If it gives no answer, leave "answer" empty.
Reply with JSON on one line: {"answer": "..."}
"""


class Restated(Reply):
    answer: str | None


STEP = Step("restate", _PROMPT, Restated, "light")


def reasoning_in(draft: Draft) -> str:
    """The summary, without the model's guesses, which a report leaves out."""
    summary = draft.section(SUMMARY_ID)
    return " ".join(c.text for c in (summary.claims if summary else ()) if c.author or c.state != State.UNVERIFIED)


def is_due(run: Run) -> bool:
    return run.progress.reasoning not in (None, reasoning_in(run.draft))


def restate(run: Run, jobs: Jobs, key: str) -> None:
    """No answer is better than one that the text no longer gives."""
    progress, reasoning, answer = run.progress, reasoning_in(run.draft), ""
    try:
        if reasoning:
            answer = jobs.result(f"{key}/write", STEP.name, lambda: {"reasoning": reasoning, "words": 40})["answer"]
    except JobFailed as error:
        progress.note_troubles([str(error)])
    progress.reasoning, progress.answer = reasoning, one_line(answer or "", reasoning)
