"""The tables of a run's documents and pages, under names that stay the same from one look-up to the next."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from pathlib import PurePath
from typing import NamedTuple

from research.evidence.facts import TableSpan
from research.models import Document
from research.sources import tables
from research.sources.tables import Catalogue, Table
from research.sources.tables.catalogue import is_sheet, stem_of
from research.sources.tables.finding import find_tables
from research.sources.tables.table import sql_name
from research.tools.bulk import over_texts
from research.tools.readable import Readable
from research.tools.shelf import Shelf
from research.tools.texts import text_of

_SHARED_START = 24  # characters of a file's name, with which its tables' names begin
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_FEWEST_RECORDS = 6


class Held(NamedTuple):
    table: Table
    readable: Readable
    place: int  # among the readable's tables


def tables_of(readable: Readable, shelf: Shelf) -> list[Held]:
    return [held for held in _kin({_family(_file_of(readable))}, shelf) if held.readable is readable]


def tables_near(sql: str, shelf: Shelf) -> dict[str, Held]:
    """Those of the files whose names the query may mean. No other file is loaded."""
    words = set(re.findall(r"[^\x00-/:-@\[-^`{-\x7f\s]+", sql.lower()))
    files = [*(label.address for label in shelf.labels.values()), *map(_file_of, shelf.in_hand)]
    families = {name for name in map(_family, files) if any(word.startswith(name) for word in words)}
    return {held.table.name: held for held in _kin(families, shelf)}


def sheets_of(shelf: Shelf) -> list[Readable]:
    return list(shelf.from_ids(pk for pk, label in shelf.labels.items() if is_sheet(label.address)).values())


def catalogue_of(named: Iterable[tuple[str, Table]]) -> Catalogue:
    catalogue = Catalogue()
    catalogue.tables = {name: replace(table, name=name) for name, table in named}
    return catalogue


def span_at(readable: Readable, start: int, end: int) -> TableSpan | None:
    """The list of records that this stretch of text is some rows of."""
    spans = _spans(str(readable.row.text_id), is_sheet(readable.address))
    return next((span for span in spans if span.start < end and start < span.end), None)


@lru_cache(maxsize=512)
def _spans(digest: str, sheet: bool) -> tuple[TableSpan, ...]:
    return over_texts([digest], _find_spans, digest, sheet)


def _find_spans(digest: str, sheet: bool) -> tuple[TableSpan, ...]:
    """A document's table with years for headers is a statement, whose rows are read across."""
    return tuple(
        TableSpan(start=found.starts[0], end=found.ends[-1], rows=len(found.starts), is_sheet=sheet)
        for found in find_tables(text_of(digest), sheet)
        if sheet or (len(found.starts) >= _FEWEST_RECORDS and sum(map(bool, map(_YEAR.search, found.columns))) < 2)
    )


def _file_of(readable: Readable) -> str:
    is_file = isinstance(readable.row, Document) or readable.row.kind == readable.row.Kind.FILE
    return readable.address if is_file else (readable.title or PurePath(readable.address).name).replace("/", " ")


def _family(file: str) -> str:
    return sql_name(stem_of(file)[:_SHARED_START], prefix="t")


def _kin(families: set[str], shelf: Shelf) -> Iterator[Held]:
    """Files whose tables could share a name are named together, the oldest first."""
    documents = shelf.from_ids(pk for pk, label in shelf.labels.items() if _family(label.address) in families)
    pages = (page for page in shelf.in_hand if _family(_file_of(page)) in families)
    members = sorted([*documents.values(), *pages], key=lambda readable: _family(_file_of(readable)))
    for _, group in groupby(members, lambda readable: _family(_file_of(readable))):
        family = list(group)
        found = read_tables(tuple((_file_of(readable), str(readable.row.text_id)) for readable in family))
        for key, own in groupby(found, lambda table: table.key):
            yield from (Held(table, family[int(key)], place) for place, table in enumerate(own))


@lru_cache(maxsize=16)
def read_tables(files: tuple[tuple[str, str], ...]) -> tuple[Table, ...]:
    """Of these names and digests."""
    return over_texts([digest for _, digest in files], _build_tables, files)


def _build_tables(files: tuple[tuple[str, str], ...]) -> tuple[Table, ...]:
    documents = (tables.Document(file, text_of(digest), str(place)) for place, (file, digest) in enumerate(files))
    return tuple(Catalogue(documents).tables.values())
