"""Hosted models' prices and windows, from the list that genai-prices ships. Nothing here uses the network."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from research.llm.endpoint import Endpoint, Usage

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, Provider

MILLION = 1_000_000
# Nobody can run these at home, so at an unknown address they stand behind a gateway. Open models there may be free.
_CLOSED = re.compile(r"gpt-\d|o\d|claude-|gemini-|grok-")


@dataclass(frozen=True)
class Listing:
    provider: "Provider"
    model: "ModelInfo"


def listing_of(endpoint: Endpoint) -> Listing | None:
    return _look_up(endpoint.base_url, endpoint.model.removeprefix("models/"))


@lru_cache(maxsize=64)
def _look_up(url: str, model: str) -> Listing | None:
    name = model.rpartition("/")[2].lower()
    if not (url.startswith("https://") or _CLOSED.match(name)):
        return None
    from genai_prices.data_snapshot import get_snapshot  # slow to load, and of no use with a local model

    with suppress(LookupError):
        return Listing(*get_snapshot().find_provider_model(model, None, None, url))
    with suppress(LookupError):
        return Listing(*get_snapshot().find_provider_model(name, None, None, None)) if _CLOSED.match(name) else None
    return None


@dataclass(frozen=True)
class Tariff:
    """A price that was typed, in dollars for a million tokens, comes before the listed one."""

    listing: Listing | None = None
    input_price: float = 0
    output_price: float = 0

    @property
    def is_known(self) -> bool:
        return bool(self.listing or self.input_price or self.output_price)

    def cost(self, usage: Usage) -> float:
        reading, writing = self._listed(usage)
        reading = usage.input_tokens * self.input_price / MILLION if self.input_price else reading
        return reading + (usage.output_tokens * self.output_price / MILLION if self.output_price else writing)

    @property
    def rates(self) -> tuple[float, float]:
        """Of one token in and one token out, in a prompt of a usual length."""
        return self.cost(Usage(input_tokens=1000)) / 1000, self.cost(Usage(output_tokens=1000)) / 1000

    def _listed(self, usage: Usage) -> tuple[float, float]:
        if self.listing is None:
            return 0, 0
        import genai_prices

        read = min(usage.cache_read_tokens, usage.input_tokens)
        counts = genai_prices.Usage(
            input_tokens=usage.input_tokens,
            output_tokens=usage.output_tokens,
            cache_read_tokens=read,
            cache_write_tokens=min(usage.cache_write_tokens, usage.input_tokens - read),
        )
        price = self.listing.model.calc_price(counts, self.listing.provider)
        return float(price.input_price), float(price.output_price)
