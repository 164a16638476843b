"""The jobs that need no model."""

from collections.abc import Callable

from research.evidence.lookups import Errand
from research.method.jobs import Inputs
from research.models import Pass
from research.tools.errands import run_errand
from research.tools.rereading import reread
from research.tools.survey import survey


def _search(research_pass: Pass, inputs: Inputs) -> Inputs:
    """The look-ups go with their result, since a finished job keeps no inputs."""
    haul = run_errand(research_pass, Errand.model_validate(inputs))
    return haul.model_dump(mode="json") | {"question": inputs["question"], "lookups": inputs["lookups"]}


TOOL_TASKS: dict[str, Callable[[Pass, Inputs], Inputs]] = {
    "survey": lambda research_pass, inputs: survey(research_pass).model_dump(mode="json"),
    "search": _search,
    "reread": lambda research_pass, inputs: reread(research_pass, **inputs).model_dump(mode="json"),
}
