"""What a run will take, judged by this installation's own recent calls to the model that it would use."""

from dataclasses import dataclass
from math import ceil
from statistics import mean
from typing import NamedTuple

from django.conf import settings

from research.engine.endpoints import configured_endpoints
from research.engine.leases import model_slots
from research.llm.builtin.catalogue import CANDIDATES
from research.method.budget import expected_tokens
from research.method.options import Options
from research.method.pace import expected_calls, longest_chain
from research.models import Installation, Job

_RECENT_JOBS = 500
_FEWEST_CALLS = 5


class Estimate(NamedTuple):
    seconds: float
    tokens: int
    cost: float  # 0 without prices

    @property
    def price(self) -> float:
        """Never shown as nothing."""
        return max(0.01, self.cost)


@dataclass(frozen=True)
class Experience:
    installation: Installation
    slots: int
    call_seconds: float
    search_seconds: float
    output_share: float  # of all tokens

    def estimate(self, options: Options) -> Estimate:
        """The time is that of the longest chain of calls, or of all the calls if too few may run at once."""
        waves = ceil(options.questions / options.at_once)
        calls = max(longest_chain(options), expected_calls(options) / self.slots)
        tokens = expected_tokens(options, options.questions)
        cost = self.installation.cost(tokens * (1 - self.output_share), tokens * self.output_share)
        return Estimate(calls * self.call_seconds + waves * self.search_seconds, tokens, cost)


def experience() -> Experience | None:
    installation = Installation.current()
    done = Job.objects.filter(state=Job.State.DONE).order_by("-pk")
    same_model = done.filter(model__in=_model_names(installation), output_tokens__gt=0)
    calls = list(same_model.values_list("seconds", "input_tokens", "output_tokens")[:_RECENT_JOBS])
    if len(calls) < _FEWEST_CALLS:
        return None
    seconds, inputs, outputs = zip(*calls, strict=True)
    searches = list(done.filter(task="search").values_list("seconds", flat=True)[:_RECENT_JOBS])
    output_share = sum(outputs) / (sum(inputs) + sum(outputs))
    return Experience(installation, model_slots(installation), _typical(seconds), mean(searches or [0]), output_share)


def _model_names(installation: Installation) -> list[str]:
    if endpoints := configured_endpoints(installation):
        return [endpoint.model for endpoint in endpoints]
    return [settings.REDRAFT_LOCAL_MODEL] if settings.REDRAFT_LOCAL_MODEL else [model.name for model in CANDIDATES]


def _typical(seconds: tuple[float, ...]) -> float:
    """Without the slowest call, which may have waited for a download."""
    return mean(sorted(seconds)[:-1])
