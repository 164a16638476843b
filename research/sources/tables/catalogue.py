"""The tables that one run may see."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from research.sources.readers.formats import CSV, EXCEL, OPEN_SHEETS
from research.sources.tables import sandbox
from research.sources.tables.building import tables_in
from research.sources.tables.results import Behind, Result
from research.sources.tables.table import Table, sql_name

_WORKBOOKS = (*EXCEL.suffixes, *OPEN_SHEETS.suffixes)


def is_sheet(file: str) -> bool:
    """Whether the file holds tables and nothing else."""
    return PurePath(file).suffix.lower() in (*_WORKBOOKS, *CSV.suffixes)


def stem_of(file: str) -> str:
    """A file's name without its ending. A page's title is kept whole."""
    path = PurePath(file)
    return path.stem if re.fullmatch(r"\.[A-Za-z]{2,5}", path.suffix) else file


class Document(NamedTuple):
    file: str  # a file's name, or a page's title
    text: str
    key: str = ""  # the caller's own, such as a source's id


class Catalogue:
    """Names depend on the order of the documents, so adding one never renames a table."""

    def __init__(self, documents: Iterable[Document] = ()) -> None:
        self.tables: dict[str, Table] = {}
        for document in documents:
            self.add(document)

    def add(self, document: Document) -> None:
        is_workbook = PurePath(document.file).suffix.lower() in _WORKBOOKS
        found = list(tables_in(document.text, is_sheet(document.file), is_workbook))
        stem = stem_of(document.file)
        is_alone = sum(not table.holds_totals for table in found) == 1
        name = ""
        for table in found:
            if table.holds_totals:
                whole = self.tables[name]
                name = sql_name(f"{name[:40]} totals", self.tables, "t")
                note = f"Its total rows ({table.rows}) are left out of it, and are in {name}."
                self.tables[whole.name] = replace(whole, notes=(note, *whole.notes))
            else:
                name = sql_name(stem if is_alone else f"{stem[:24]} {table.heading}", self.tables, "t")
            self.tables[name] = replace(table, name=name, file=document.file, key=document.key)

    def query(self, sql: str, limits: sandbox.Limits = sandbox.LIMITS) -> Result:
        """Raises `QueryFailed`."""
        words = set(re.findall(r"[^\x00-/:-@\[-^`{-\x7f\s]+", sql.lower()))
        named = [table for name, table in self.tables.items() if name in words]
        reply = sandbox.run(sql, named, list(self.tables), limits)
        behind, notes = [], []
        for name, (count, rows) in reply["behind"].items():
            table = self.tables[name]
            behind.append(Behind(table, count, tuple((table.starts[row], table.ends[row]) for row in rows)))
            notes += [f"{name}: {note}" for note in table.notes]
            used = (column for column in table.columns if column.name in words or reply["has_star"])
            notes += [f"{name}.{column.name}: {column.note}" for column in used if column.note]
        rows = tuple(map(tuple, reply["rows"]))
        return Result(tuple(reply["columns"]), rows, reply["is_cut"], tuple(behind), tuple(notes))
