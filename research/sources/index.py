"""A full-text index of passages, in a SQLite file of its own or in memory."""

import json
import sqlite3
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from pathlib import Path

from filelock import FileLock

from research.sources.copies import fingerprint_if_long
from research.sources.entries import Document, Entry, Passage, entry_of
from research.sources.index_rows import SCHEMA, VERSION, delete, store
from research.sources.passages import Span, cut_passages, passages_of
from research.sources.postings import holders_of
from research.sources.ranking import Found, best_passages
from research.text.search_words import words_sought

__all__ = ["Document", "Found", "Index", "MemoryIndex", "rank"]

_BATCH_CHARACTERS = 1_000_000
_LONGEST_KEPT = 50_000  # characters
_LOCK_SECONDS = 120


class Index:
    """Every call opens its own connection, so threads and processes can share the file."""

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        # Switching to WAL fails at once, without waiting, when two connections try it together.
        with FileLock(f"{self.path}.lock"), self._connect() as database:
            if database.execute("PRAGMA user_version").fetchone() != (VERSION,):
                database.executescript(f"PRAGMA journal_mode = WAL; {SCHEMA}")

    def add(self, documents: Iterable[Document]) -> None:
        """An id that is already there is replaced. Each document appears whole or not at all."""
        with self._connect() as database:
            database.execute("PRAGMA synchronous = NORMAL")
            for batch in _batches(documents):
                with database:
                    for entry in batch:
                        store(database, entry)

    def remove(self, ids: Iterable[int]) -> None:
        with self._connect() as database, database:
            for document_id in ids:
                delete(database, document_id)

    def labels(self) -> dict[int, str]:
        """By id, the `label_of` each document as it was indexed."""
        with self._connect() as database:
            return dict(database.execute("SELECT id, label FROM document"))

    def search(self, query: str, limit: int, among: Sequence[int] | None = None) -> list[Found]:
        """The best `limit` passages, of which several may come from one document."""
        with self._connect() as database:
            database.execute("BEGIN")  # one snapshot, whatever a writer does meanwhile
            return best_passages(database, query, limit, among)

    def passages(self, document_id: int) -> list[Span]:
        with self._connect() as database:
            rows = "SELECT start, stop, heading FROM passage WHERE document_id = ? ORDER BY start"
            return [Span(*row) for row in database.execute(rows, (document_id,))]

    def text(self, document_id: int, start: int) -> str:
        """Of the passage that starts there, so that a search never loads a whole document."""
        wording = "SELECT text FROM passage JOIN wording USING (id) WHERE document_id = ? AND start = ?"
        with self._connect() as database:
            return "".join(text for (text,) in database.execute(wording, (document_id, start)))

    def fingerprint(self, document_id: int) -> list[int]:
        with self._connect() as database:
            rows = database.execute("SELECT sketch FROM document WHERE id = ?", (document_id,))
            return [value for (sketch,) in rows for value in array("I", sketch)]

    def holding(self, words: str) -> list[int]:
        """The documents that may hold these exact words, those with the most such passages first."""
        holders = """SELECT document_id FROM passage WHERE id IN (SELECT value FROM json_each(?))
            GROUP BY document_id ORDER BY count(*) DESC"""
        with self._connect() as database:
            database.execute("BEGIN")
            rows = holders_of(database, words_sought(words)).tolist()
            return [document_id for (document_id,) in database.execute(holders, (json.dumps(rows),))]

    def _connect(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(self.path, timeout=_LOCK_SECONDS, isolation_level="IMMEDIATE"))


class MemoryIndex:
    """The same ranking over a few pages, with no file."""

    def __init__(self) -> None:
        self._database = sqlite3.connect(":memory:")
        self._database.executescript(SCHEMA)

    def add(self, documents: Iterable[Document]) -> None:
        for document in documents:
            store(self._database, _page_entry(document))

    def search(self, query: str, limit: int, among: Sequence[int] | None = None) -> list[Found]:
        return best_passages(self._database, query, limit, among)

    def close(self) -> None:
        self._database.close()


def rank(query: str, documents: Iterable[Document], limit: int) -> list[Found]:
    with closing(MemoryIndex()) as index:
        index.add(documents)
        return index.search(query, limit)


def _page_entry(page: Document) -> Entry:
    if len(page.text) > _LONGEST_KEPT:
        return entry_of(page, passages_of(page.text))
    entry, passages = _kept_entry(page._replace(id=0, page_starts=tuple(page.page_starts)))
    return entry._replace(id=page.id, passages=iter(passages))


@lru_cache(maxsize=128)
def _kept_entry(page: Document) -> tuple[Entry, tuple[Passage, ...]]:
    """Each question of a follow-up ranks the report's earlier pages again."""
    entry = entry_of(page, passages_of(page.text))
    return entry, tuple(entry.passages)


def _batches(documents: Iterable[Document]) -> Iterator[list[Entry]]:
    """Cuts passages ahead of the transaction, so that the write lock is held only briefly."""
    batch, size = [], 0
    for document in documents:
        batch.append(
            entry_of(document, cut_passages(document.text, document.page_starts), fingerprint_if_long(document.text))
        )
        size += len(document.text)
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch
