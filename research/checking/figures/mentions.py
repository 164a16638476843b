"""A figure where it stands: in its sentence, or in a table's row under a label."""

import re
from dataclasses import dataclass
from functools import cached_property

from research.checking.figures.currencies import currencies_at
from research.checking.figures.figure import Figure
from research.checking.figures.reading import Reading
from research.checking.figures.tables import rows
from research.checking.figures.units import label_before

_STOP = re.compile(r"(?<![A-Z])(?<!Rs)[.!?](?= [A-Z]|$)|[\n。]")
_REACH = 200


@dataclass(frozen=True)
class Mention:
    figure: Figure
    reading: Reading
    size: int = 1  # the scale that it was given from a heading

    @cached_property
    def before(self) -> str:
        """Back to the start of its sentence or row."""
        return _STOP.split(self.reading.text[max(0, self.figure.start - _REACH) : self.figure.start])[-1]

    @cached_property
    def after(self) -> str:
        return _STOP.split(self.reading.text[self.figure.end : self.figure.end + _REACH])[0]

    @property
    def sentence(self) -> str:
        return f"{self.before}#{self.after}"

    @property
    def label(self) -> str:
        return label_before(self.before)

    @cached_property
    def is_cell(self) -> bool:
        stands_alone = self.label and re.match(r"[)% ]*(?:;|$)", self.after)
        in_row = (cell.start == self.figure.start for row in rows(self.reading) for cell in row)
        return bool(stands_alone or re.search(r"\| ?\W{0,3}$", self.before) or any(in_row))

    @property
    def row_name(self) -> str:
        """The words that say what a cell holds, without a heading's exceptions."""
        words = re.sub(r"\bexcept\b[^)\n]*", "", self.before, flags=re.IGNORECASE)
        if self.label:
            return re.sub(r"; [^;:]+: [^;A-Za-z]*(?=;)", "", words)
        return re.split(r"\d[)%]* (?=[A-Z])", words)[-1]

    @cached_property
    def currencies(self) -> frozenset[str]:
        return currencies_at(self.before, self.after)
