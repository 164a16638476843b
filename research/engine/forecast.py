"""How far a pass has come, and how long the rest will take."""

from typing import NamedTuple

from research.method.pace import share_done
from research.models import Pass

_FEWEST_CALLS = 3


class Forecast(NamedTuple):
    stage: str  # plan, draft, research or report
    answered: int
    in_flight: int
    questions: int
    share: float
    seconds_left: float | None


def forecast(research_pass: Pass) -> Forecast:
    progress, options, query = research_pass.progress, research_pass.options, research_pass.query
    in_flight = len(progress.inquiries)
    questions = options.questions + progress.extra_questions
    if progress.ending or progress.minimal:
        questions = progress.asked + len(progress.agenda)
    stage = "report" if progress.ending and not in_flight else "research"
    if not (progress.asked and query.latest_id) and not progress.ending:
        stage = "draft" if query.plans.exists() else "plan"
    share = min(0.97, share_done(options.model_copy(update={"questions": questions}), research_pass.calls))
    left = research_pass.elapsed * (1 - share) / share if research_pass.calls >= _FEWEST_CALLS else None
    return Forecast(stage, max(0, progress.asked - in_flight), in_flight, questions, share, left)
