"""A chart as plain data, and where its bars lie."""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple


class Bar(NamedTuple):
    label: str
    text: str  # the cell as it is written
    value: Decimal | None  # None where the table has no figure


@dataclass(frozen=True)
class Chart:
    title: str  # the measure; this or each bar's text has the unit
    bars: tuple[Bar, ...]
    cites: tuple[str, ...]

    @property
    def extents(self) -> list[tuple[float, float]]:
        """Each bar's start and length, as shares of the width. The axis always takes in zero."""
        values = [float(bar.value or 0) for bar in self.bars]
        lowest = min(0, *values)
        span = max(0, *values) - lowest
        return [((min(value, 0) - lowest) / span, abs(value) / span) for value in values]

    @property
    def in_words(self) -> str:
        return f"{self.title}: " + "; ".join(f"{bar.label} {bar.text}".strip() for bar in self.bars)
