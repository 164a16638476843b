"""A full-text index of passages, in a SQLite file of its own or in memory."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from research.sources.keywords import keywords, searchable, words_of
from research.sources.mentions import name_of
from research.sources.passages import Span, cut_passages, passages_of
from research.sources.ranking import Found, best_passages
from research.sources.worth import worth

__all__ = ["Document", "Found", "Index", "MemoryIndex", "rank"]

Document = tuple[int, str, str]  # id, title, text

_BATCH_CHARACTERS = 1_000_000
_LOCK_SECONDS = 120
_SCHEMA = """
CREATE TABLE IF NOT EXISTS document (id INTEGER PRIMARY KEY, name TEXT);
CREATE INDEX IF NOT EXISTS document_name ON document (name);
CREATE TABLE IF NOT EXISTS passage (
    id INTEGER PRIMARY KEY, document_id INTEGER, start INTEGER, stop INTEGER, heading TEXT, worth REAL
);
CREATE INDEX IF NOT EXISTS passage_document ON passage (document_id);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(
    title, heading, body, tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* Mn Mc'"
);
"""


class _Entry(NamedTuple):
    document_id: int
    title: str
    passages: list[tuple[tuple[int, int, str, float], tuple[str, str, str]]]  # rows of `passage` and of `words`


class Index:
    """Every call opens its own connection, so threads and processes can share the file."""

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        # Switching to WAL fails at once, without waiting, when two connections try it together.
        with FileLock(f"{self.path}.lock"), self._connect() as database:
            database.executescript(f"PRAGMA journal_mode = WAL; {_SCHEMA}")

    def add(self, documents: Iterable[Document]) -> None:
        """An id that is already there is replaced. Each document appears whole or not at all."""
        with self._connect() as database:
            database.execute("PRAGMA synchronous = NORMAL")
            for batch in _batches(documents):
                with database:
                    for entry in batch:
                        _store(database, entry)

    def remove(self, ids: Iterable[int]) -> None:
        with self._connect() as database, database:
            for document_id in ids:
                _delete(database, document_id)

    def ids(self) -> set[int]:
        with self._connect() as database:
            return {document_id for (document_id,) in database.execute("SELECT id FROM document")}

    def search(self, query: str, limit: int, among: Sequence[int] | None = None) -> list[Found]:
        """The best `limit` passages, of which several may come from one document."""
        with self._connect() as database:
            database.execute("BEGIN")  # one snapshot, whatever a writer does meanwhile
            return best_passages(database, query, limit, among)

    def passages(self, document_id: int) -> list[Span]:
        with self._connect() as database:
            rows = "SELECT start, stop, heading FROM passage WHERE document_id = ? ORDER BY start"
            return [Span(*row) for row in database.execute(rows, (document_id,))]

    def holding(self, words: str) -> list[int]:
        """The documents that may hold these exact words, those with the most such passages first."""
        match = f'"{" ".join(words_of(words))}"' if words.isascii() else " AND ".join(keywords(words))
        holders = """SELECT document_id FROM passage WHERE id IN (SELECT rowid FROM words WHERE words MATCH ?)
            GROUP BY document_id ORDER BY count(*) DESC"""
        with self._connect() as database:
            return [document_id for (document_id,) in database.execute(holders, (match or '""',))]

    def _connect(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(self.path, timeout=_LOCK_SECONDS, isolation_level="IMMEDIATE"))


class MemoryIndex:
    """The same ranking over a few pages, with no file."""

    def __init__(self) -> None:
        self._database = sqlite3.connect(":memory:")
        self._database.executescript(_SCHEMA)

    def add(self, documents: Iterable[Document]) -> None:
        for document_id, title, text in documents:
            _store(self._database, _entry(document_id, title, text, passages_of(text)))

    def search(self, query: str, limit: int, among: Sequence[int] | None = None) -> list[Found]:
        return best_passages(self._database, query, limit, among)

    def close(self) -> None:
        self._database.close()


def rank(query: str, documents: Iterable[Document], limit: int) -> list[Found]:
    with closing(MemoryIndex()) as index:
        index.add(documents)
        return index.search(query, limit)


def _batches(documents: Iterable[Document]) -> Iterator[list[_Entry]]:
    """Cuts passages ahead of the transaction, so that the write lock is held only briefly."""
    batch, size = [], 0
    for document_id, title, text in documents:
        batch.append(_entry(document_id, title, text, cut_passages(text)))
        size += len(text)
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch


def _entry(document_id: int, title: str, text: str, spans: Iterable[Span]) -> _Entry:
    title_words = searchable(title)
    passages = [
        (
            (start, end, heading, worth(text[start:end], heading)),
            (title_words, "" if heading == title else searchable(heading), searchable(text[start:end])),
        )
        for start, end, heading in spans
    ]
    return _Entry(document_id, title, passages)


def _store(database: sqlite3.Connection, entry: _Entry) -> None:
    _delete(database, entry.document_id)
    database.execute("INSERT INTO document VALUES (?, ?)", (entry.document_id, name_of(entry.title)))
    for place, words in entry.passages:
        row = database.execute("INSERT INTO passage VALUES (NULL, ?, ?, ?, ?, ?)", (entry.document_id, *place))
        database.execute("INSERT INTO words (rowid, title, heading, body) VALUES (?, ?, ?, ?)", (row.lastrowid, *words))


def _delete(database: sqlite3.Connection, document_id: int) -> None:
    if database.execute("DELETE FROM document WHERE id = ?", (document_id,)).rowcount:
        rows = database.execute("SELECT id FROM passage WHERE document_id = ?", (document_id,)).fetchall()
        database.executemany("DELETE FROM words WHERE rowid = ?", rows)
        database.executemany("DELETE FROM passage WHERE id = ?", rows)
