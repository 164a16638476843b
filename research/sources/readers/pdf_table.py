"""A table found on a page, and its rows as paragraphs that each keep its title, scale and headers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from research.sources.readers.pdf_shapes import HYPHEN, YEAR, Box, Phrase, is_amount
from research.sources.readers.prose import unwrap
from research.sources.readers.table_scales import mentions_scale
from research.sources.readers.tables import labelled

Span = tuple[float, float]


class Entry(NamedTuple):
    cells: list[str]
    box: Box
    group: str = ""  # the label that it stands under, such as "Current assets"


@dataclass
class Table:
    columns: list[Span]
    header: list[str]  # empty if it has none
    entries: list[Entry]
    heading_box: Box | None = None
    titles: list[str] = field(default_factory=list)
    is_header_guessed: bool = False  # a first row that looks like the others

    @property
    def holds_figures(self) -> bool:
        return sum(has_amounts(entry.cells[1:]) for entry in self.entries) > max(1, len(self.entries) / 2)

    def is_in_line_with(self, earlier: "Table") -> bool:
        """Whether its figures stand under the earlier table's headers, and its title names no period of its own."""
        is_dated = all(YEAR.search(" ".join(texts)) for texts in (self.titles, earlier.header[1:]))
        if len(self.columns) != len(earlier.header) or is_dated or not self.holds_figures:
            return False
        return all(overlap(*pair) > 0 for pair in zip(self.columns[1:], earlier.columns[1:], strict=True))

    def go_on_from(self, earlier: "Table") -> None:
        """Takes title and headers from the table before a page break, if this is the rest of it."""
        if any(self.header[1:]) and self.header[1:] == earlier.header[1:]:
            self.titles = self.titles or earlier.titles
            return
        if (self.header and not self.is_header_guessed) or not earlier.header:
            return
        places = [0, *(nearest(column, earlier.columns) for column in self.columns[1:])]
        is_aligned = all(
            overlap(column, earlier.columns[place]) > 0
            for column, place in zip(self.columns[1:], places[1:], strict=True)
        )
        if len(self.columns) == len(earlier.columns):
            places = list(range(len(self.columns)))
        elif not is_aligned or len(set(places)) < len(places):
            return
        if self.header and self.heading_box:
            if not is_aligned:
                return
            self.entries.insert(0, Entry(self.header, self.heading_box))
        self.header, self.heading_box = [earlier.header[place] for place in places], None
        self.titles, self.is_header_guessed = self.titles or earlier.titles, False

    def paragraphs(self) -> Iterator[tuple[str, Box]]:
        header, titles = list(self.header), list(self.titles)
        if header and _describes_table(header[0]):
            titles.append(header[0])
            header[0] = ""
        title = " ".join(dict.fromkeys(titles)).rstrip(":,")
        for cells, box, group in self.entries:
            if group:
                cells = [f"{group.rstrip(':')} – {cells[0]}" if cells[0] else group.rstrip(":"), *cells[1:]]
            text = labelled(header, cells)
            text = text if header else text.replace(":; ", ": ")
            is_label = not any(cells[1:]) and not has_amounts(cells)
            yield f"{title}; {text}" if title and not is_label else text, box


def _describes_table(corner: str) -> bool:
    """The corner of a statement holds its scale or period, not a name for the labels below."""
    return bool(mentions_scale(corner) or re.search(r"(?i)^\(.*\)$|\bended\b|\b(?:as of|at) \w+ \d|\d,$", corner))


def cell_text(phrases: Sequence[Phrase]) -> str:
    return unwrap(phrase.text.replace(HYPHEN, "-") for phrase in phrases)


def has_amounts(cells: Sequence[str]) -> bool:
    return any(map(is_amount, cells))


def overlap(one: Span, other: Span) -> float:
    """Negative for the distance between them."""
    return min(one[1], other[1]) - max(one[0], other[0])


def nearest(span: Span, columns: Sequence[Span]) -> int:
    return max(range(len(columns)), key=lambda at: overlap(span, columns[at]))
