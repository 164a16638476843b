"""Whether a short answer may be shown without a warning."""

from research.checking.figures import veto
from research.drafts.draft import SUMMARY_ID, Draft, State
from research.text.inline import literal, plain
from research.text.messages import code_of


def is_confirmed(answer: str, draft: Draft) -> bool:
    """Its reasoning is the summary. All of that must stand, and give the answer's figures."""
    summary = draft.section(SUMMARY_ID)
    claims = [claim for claim in (summary.claims if summary else ()) if claim.state != State.ADVICE]
    if not claims or any(claim.state not in (State.SUPPORTED, State.ANALYSIS) for claim in claims):
        return False
    objection = veto(literal(answer), [plain(claim.text) for claim in claims])
    return not objection or code_of(objection) == "words_not_stated"
