"""A typed table, with the place of each row in the text that it came from."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

_LONGEST_NAME = 48
# Words that DuckDB takes for SQL unless they are quoted, and its name for a row's position.
_RESERVED = """all analyse analyze and anti any array as asc asof asymmetric at authorization binary both by case
cast check collate collation column concurrently constraint create cross default deferrable desc describe distinct
do else end except false fetch for foreign freeze from full glob group having ilike in initially inner intersect
into is isnull join lambda lateral leading left like limit natural not notnull null offset on only or order outer
overlaps pivot pivot_longer pivot_wider placing positional primary qualify references returning right rowid select
semi show similar some summarize symmetric table tablesample then to trailing true union unique unpack unpivot using
variadic verbose when where window with"""


@dataclass(frozen=True)
class Column:
    name: str
    type: str  # in SQL
    header: str = ""  # as the document writes it
    unit: str = ""
    note: str = ""  # what whoever computes with it must know
    is_ambiguous: bool = False  # then it is text
    examples: tuple[str, ...] = ()


@dataclass(frozen=True)
class Table:
    columns: tuple[Column, ...]
    starts: Sequence[int] = field(repr=False)  # of each row, in the document's text
    ends: Sequence[int] = field(repr=False)
    content: bytes = field(repr=False)  # CSV, in SQL's own spelling of numbers and dates
    heading: str = ""
    title: str = ""  # the lines above it, which often give its scale
    notes: tuple[str, ...] = ()
    holds_totals: bool = False  # the total rows of the table before it
    name: str = ""
    file: str = ""
    key: str = ""  # of its document

    @property
    def rows(self) -> int:
        return len(self.starts)

    def describe(self) -> str:
        about = " / ".join(dict.fromkeys(filter(None, (self.file, self.heading, self.title))))
        lines = [f"{self.name}: {self.rows:,} rows, from {about}"]
        for column in self.columns:
            header = f"“{column.header}”" if sql_name(column.header) != column.header.lower().replace(" ", "_") else ""
            examples = "such as " + " | ".join(column.examples) if column.examples else ""
            facts = (header if column.header else "", column.unit and f"in {column.unit}", examples)
            lines.append(f"  {column.name} {', '.join(filter(None, (column.type, *facts)))}. {column.note}".rstrip())
        return "\n".join([*lines, *(f"  {note}" for note in self.notes)])


def sql_name(text: str, taken: Collection[str] = (), prefix: str = "c") -> str:
    """A name that needs no quotes."""
    plain = unicodedata.normalize("NFKC", text).lower().replace("%", " pct ").replace("#", " no ")
    words = "".join(letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in plain).split()
    name = "_".join(words)[:_LONGEST_NAME].strip("_") or prefix
    name = f"{prefix}_{name}" if re.match(r"\d", name) or name in _RESERVED.split() else name
    unique, number = name, 1
    while unique in taken:
        unique = f"{name}_{(number := number + 1)}"
    return unique
