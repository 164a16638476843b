"""What a run will take: by this installation's recent calls to the model that it would use, or else by a guess."""

from dataclasses import dataclass
from math import ceil
from statistics import mean
from typing import NamedTuple

from django.conf import settings

from research.engine.endpoints import Tariffs, configured_endpoints, tariffs
from research.engine.leases import model_slots
from research.llm.builtin.catalogue import CANDIDATES
from research.method.budget import expected_tokens
from research.method.options import Options
from research.method.pace import expected_calls, longest_chain
from research.models import Installation, Job

_RECENT_JOBS = 500
_FEWEST_CALLS = 5
_READ_SHARE = 0.85  # of the tokens that the method expects, which leave thinking out


class Call(NamedTuple):
    role: str
    seconds: float
    input_tokens: int
    output_tokens: int


# A hosted model that thinks before it answers. Light calls are the more numerous, and read more.
_GUESSED_CALLS = [Call(Job.Role.LIGHT, 6, 3000, 600)] * 2 + [Call(Job.Role.MAIN, 18, 2000, 1400)]
_GUESSED_SEARCH_SECONDS = 6


class Estimate(NamedTuple):
    seconds: float
    tokens: int
    cost: float  # 0 without prices
    is_a_guess: bool

    @property
    def price(self) -> float:
        """Never shown as nothing."""
        return max(0.01, self.cost)


@dataclass(frozen=True)
class Experience:
    prices: Tariffs
    slots: int
    calls: list[Call]
    search_seconds: float

    def estimate(self, options: Options) -> Estimate:
        """The time is that of the longest chain of calls, or of all the calls if too few may run at once."""
        waves = ceil(options.questions / options.at_once)
        in_a_row = max(longest_chain(options), expected_calls(options) / self.slots)
        seconds = in_a_row * mean(call.seconds for call in self.calls) + waves * self.search_seconds
        read = _READ_SHARE * expected_tokens(options, options.questions)
        scale = read / max(1, sum(call.input_tokens for call in self.calls))
        tokens = scale * sum(call.input_tokens + call.output_tokens for call in self.calls)
        cost = scale * self._cost() if self.prices.main.is_known else 0
        return Estimate(seconds, int(tokens), cost, self.calls is _GUESSED_CALLS)

    def _cost(self) -> float:
        main, fast = self.prices.main.rates, self.prices.fast.rates
        rated = ((call, fast if call.role == Job.Role.LIGHT else main) for call in self.calls)
        return sum(call.input_tokens * reading + call.output_tokens * writing for call, (reading, writing) in rated)


def experience() -> Experience | None:
    """None before the first run of a model on one's own hardware, whose speed nobody can guess."""
    installation = Installation.current()
    endpoints, prices, slots = configured_endpoints(installation), tariffs(installation), model_slots(installation)
    done = Job.objects.filter(state=Job.State.DONE).order_by("-pk")
    same_model = done.filter(model__in=_model_names(installation), output_tokens__gt=0)
    calls = [Call(*row) for row in same_model.values_list(*Call._fields)[:_RECENT_JOBS]]
    if len(calls) >= _FEWEST_CALLS:
        calls.remove(max(calls, key=lambda call: call.seconds))  # it may have waited for a download
        searches = list(done.filter(task="search").values_list("seconds", flat=True)[:_RECENT_JOBS])
        return Experience(prices, slots, calls, mean(searches or [0]))
    if endpoints and (prices.main.is_known or endpoints.main.base_url.startswith("https://")):
        return Experience(prices, slots, _GUESSED_CALLS, _GUESSED_SEARCH_SECONDS)
    return None


def _model_names(installation: Installation) -> list[str]:
    if endpoints := configured_endpoints(installation):
        return [endpoint.model for endpoint in endpoints]
    return [settings.REDRAFT_LOCAL_MODEL] if settings.REDRAFT_LOCAL_MODEL else [model.name for model in CANDIDATES]
