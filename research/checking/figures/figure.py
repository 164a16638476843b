"""A figure found in a text, and when another one bears it out."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from research.checking.figures.units import convert

Hedge = Literal["", "about", "over", "under"]
_FURTHEST_ROUNDING = Decimal("0.1")
_FURTHEST_ZEROS = Decimal("0.015")
_FURTHEST_CUT = Decimal("0.001")
_FURTHEST_BOUND = Decimal("0.25")


@dataclass(frozen=True)
class Figure:
    text: str
    values: tuple[Decimal, ...]  # every way to read it, the likeliest first
    start: int = 0
    end: int = 0
    step: Decimal = Decimal(1)  # the worth of its last digit
    unit: str = ""  # "%", a currency's sign, or the word after it
    scaled: bool = False
    hedge: Hedge = ""
    version: str = ""  # as written, since 3.10 is not 3.1
    period: int = 0  # the years that a decade or a century spans
    loose: bool = False  # often no figure at all, as in "two sides" and "CO2"

    @property
    def is_year(self) -> bool:
        return self.text.isdecimal() and len(self.text) == 4 and 1000 <= int(self.text) <= 2100

    def is_given_by(self, stated: "Figure") -> bool:
        if self.version and stated.version:
            return f"{stated.version}.0.".startswith(f"{self.version}.")
        converted = convert(stated.values[0], stated.unit, self.unit) if stated.values else None
        if converted is not None and self.shows(converted):
            return True
        if self.unit == "%" and stated.unit != "%":
            return not stated.unit and any(v in self.values or (v < 1 and self.fits(v * 100)) for v in stated.values)
        if set(self.values) & set(stated.values):
            return True
        if stated.is_year:
            return self._spans(stated.values[0]) or (not self.is_year and self.fits(stated.values[0]))
        if stated.unit == "%" and self.unit != "%":
            return any(value < 1 and value * 100 in stated.values for value in self.values)
        return any(map(self.fits, stated.values))

    def fits(self, exact: Decimal) -> bool:
        """Whether this is `exact`, or a rounding of it that the text owns up to."""
        return exact in self.values or (bool(self.hedge or self.scaled) and self.shows(exact))

    def shows(self, exact: Decimal) -> bool:
        """Whether `exact` comes to this when it is rounded to the digits shown."""
        return any(self._rounds(exact, value) for value in self.values)

    def _rounds(self, exact: Decimal, value: Decimal) -> bool:
        if not (self.hedge or self.scaled):
            return abs(exact - value) <= self.step / 2
        coarse = self._coarse_step(value)
        if not self.hedge:
            # The zeros of "$480 million" and 73億200万 may be no digits, and Japanese accounts cut off, not round.
            slack = max(min(self.step / 2, value * _FURTHEST_ROUNDING), min(coarse / 2, value * _FURTHEST_ZEROS))
            cut = 0 if self.text.isascii() else min(coarse, value * _FURTHEST_CUT)
            return abs(exact - value) <= slack or 0 < exact - value < cut
        if self.hedge == "about":
            return abs(exact - value) <= max(self.step / 2, min(coarse / 2, value * _FURTHEST_ROUNDING))
        beyond = exact - value if self.hedge == "over" else value - exact
        return 0 <= beyond < max(self.step, min(coarse, value * _FURTHEST_BOUND))

    def _coarse_step(self, value: Decimal) -> Decimal:
        """After a hedge, the zeros of 1,200 are not digits, and "over 75" counts in fives."""
        _, digits, exponent = value.normalize().as_tuple()
        in_fives = self.hedge in ("over", "under") and len(digits) == 2 and digits[-1] == 5 and value >= 10 * self.step
        return Decimal(10) ** int(exponent) * (5 if in_fives else 1) if self.step >= 1 else self.step

    def _spans(self, year: Decimal) -> bool:
        firsts = [(value - 1) * 100 if self.period == 100 else value for value in self.values]
        return any(first <= year < first + self.period for first in firsts)
