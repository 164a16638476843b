"""What a person types into a run: it steers one under way, and is a follow-up to a finished report."""

from uuid import UUID

from django.utils.translation import gettext as _

from research.access import closed_to
from research.documents.rights import expect_may_direct
from research.engine.status import locked
from research.models import User
from research.refusal import Refused, expect_line
from research.runs.steering import passes
from research.runs.steering.follow_ups import begin_follow_up
from research.runs.steering.plans import LONGEST_NOTE


def instruct(query_id: UUID, text: str, author: User | None, *, only_steer: bool = False) -> None:
    """With `only_steer` it was written for a run under way, and must not become a section if that has ended."""
    text = expect_line(text, LONGEST_NOTE)
    if not text:
        raise Refused(_("The instruction is empty. Type what the research should do next."))
    with locked(query_id) as query:
        if current := passes.researching_pass(query):
            expect_may_direct(author, current)
        if only_steer and not current:
            raise Refused(_("The run ended before your instruction arrived, so it was not applied."))
        if current and current.progress.ending == "budget":
            raise Refused(_("The run has reached its cap and takes no more instructions. Send it when the run ends."))
        query.instructions.create(text=text, author=author, closed=sorted(closed_to(author, query)))
        if current:
            passes.wish(current, "instruct")
        else:
            begin_follow_up(query, text, author)
