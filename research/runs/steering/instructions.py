"""What a person types into a run: it steers one under way, and is a follow-up to a finished report."""

from uuid import UUID

from django.utils.translation import gettext as _

from research.engine.status import locked
from research.models import Pass, User
from research.refusal import Refused
from research.runs.steering import passes
from research.runs.steering.follow_ups import begin_follow_up
from research.runs.steering.plans import tidy


def instruct(query_id: UUID, text: str, author: User | None) -> None:
    text = tidy(text)
    if not text:
        raise Refused(_("The instruction is empty. Type what the research should do next."))
    with locked(query_id) as query:
        query.instructions.create(text=text, author=author)
        if current := passes.researching_pass(query):
            _write_report_again(current)
        else:
            begin_follow_up(query, text, author)


def _write_report_again(research_pass: Pass) -> None:
    """An instruction that comes during the report stage would otherwise be too late for it."""
    if research_pass.progress.ending not in ("", "budget"):
        research_pass.progress.polished = []
        passes.withdraw_turns(research_pass, lambda turn: turn.kind == "polish")
        passes.carry_on(research_pass)
