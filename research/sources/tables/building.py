"""From a text to its typed tables."""

import csv
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import replace
from io import BytesIO, TextIOWrapper
from itertools import islice, pairwise

from research.sources.tables.columns import Habits, typed
from research.sources.tables.finding import SECTION, Cells, Found, find_tables
from research.sources.tables.table import Column, Table, sql_name
from research.sources.tables.totals import total_rows

_EXAMPLES = 3


def tables_in(text: str, is_sheet: bool, is_workbook: bool) -> Iterator[Table]:
    """A table's total rows follow it as a table of their own."""
    for found in find_tables(text, is_sheet):
        habits = Habits.of((cells.texts for cells in found.columns.values()), is_workbook)
        totals, notes = total_rows(found, habits)
        notes += _on_outline(found, len(totals)) + _add_sections(found, set(totals))
        if not totals:
            yield _table(found, habits, notes)
            continue
        yield _table(_only(found, sorted(set(range(len(found.starts))) - set(totals))), habits, notes)
        yield replace(_table(_only(found, totals), habits, []), holds_totals=True)


def _on_outline(found: Found, totals: int) -> list[str]:
    """A pivot table, or merged cells saved as CSV, names a group in its first row only."""
    first = next(iter(found.columns.values()))
    blanks = first.codes.count(0)
    if blanks <= totals or not first.codes[0] or len(first.codes) - blanks >= len(first.texts):
        return []
    return [
        "Its first column has gaps, which may mean “as above”."
        " If so, fill them with last_value(COLUMN IGNORE NULLS) OVER (ORDER BY rowid) before grouping."
    ]


def _add_sections(found: Found, totals: set[int]) -> list[str]:
    if not any(row and row not in totals for row, _ in found.sections):
        return []
    cells = found.columns[SECTION] = Cells()
    for (start, title), (end, _) in pairwise([(0, ""), *found.sections, (len(found.starts), "")]):
        cells.codes.extend([cells.texts.setdefault(title, len(cells.texts))] * (end - start))
    return ["Its rows stand under several titles, given in the last column. Add only those that form a whole."]


def _only(found: Found, rows: Sequence[int]) -> Found:
    part = Found(found.heading, found.title)
    part.starts, part.ends = (array("q", (places[row] for row in rows)) for places in (found.starts, found.ends))
    for header, cells in found.columns.items():
        texts, kept = list(cells.texts), Cells()
        kept.codes.extend(kept.texts.setdefault(texts[cells.codes[row]], len(kept.texts)) for row in rows)
        if len(kept.texts) > 1:
            part.columns[header] = kept
    return part


def _table(found: Found, habits: Habits, notes: list[str]) -> Table:
    columns: dict[str, Column] = {}
    contents = []
    for header, cells in found.columns.items():
        shown = "" if header.startswith("\0") else header
        base = sql_name(
            shown or ("section" if header == SECTION else f"column {header[1:]}" if header else "label"), columns
        )
        for column, values in typed(cells.texts, habits):
            name = sql_name(f"{base} {column.name}", columns) if column.name else base
            by_code = list(cells.texts) if values is None else [values.get(text, "") for text in cells.texts]
            examples = tuple(dict.fromkeys(value[:40] for value in islice(filter(None, by_code), _EXAMPLES)))
            columns[name] = replace(column, name=name, header=shown, examples=examples)
            contents.append(map(by_code.__getitem__, cells.codes))
    file = TextIOWrapper(content := BytesIO(), "utf-8", "replace", newline="")
    csv.writer(file, lineterminator="\n").writerows(zip(*contents, strict=True))
    file.flush()
    return Table(
        tuple(columns.values()), found.starts, found.ends, content.getvalue(), found.heading, found.title, tuple(notes)
    )
