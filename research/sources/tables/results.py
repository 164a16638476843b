"""What a query gives."""

from dataclasses import dataclass

from research.sources.tables.table import Table

Value = str | int | float | bool | None


class QueryFailed(Exception):
    """Its message says what to change, in words for the model that wrote the query."""


@dataclass(frozen=True)
class Behind:
    """The rows of one table that a result comes from."""

    table: Table
    count: int
    places: tuple[tuple[int, int], ...]  # the start and end of the first of them, in the document's text


@dataclass(frozen=True)
class Result:
    columns: tuple[str, ...]
    rows: tuple[tuple[Value, ...], ...]  # dates are ISO text
    is_cut: bool  # there were more rows than the limit
    behind: tuple[Behind, ...]  # one for each table that was read; none if the query only did arithmetic
    notes: tuple[str, ...]  # on the tables and columns that it used
