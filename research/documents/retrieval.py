"""The best passages of some collections for a search."""

import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TypeVar
from uuid import UUID

from filelock import Timeout

from research.documents.indexing import with_index
from research.models import Collection, Document
from research.sources.index import Found, Index
from research.sources.passages import Span

T = TypeVar("T")
_PATIENCE_SECONDS = 1


class IndexBusy(Exception):
    """Another thread or process is building the index."""


class Indexes:
    """Some collections' indexes, for a few searches in a row. Each is brought up to date once. Raises IndexBusy."""

    def __init__(self, collections: Iterable[Collection]) -> None:
        self._ids = [collection.pk for collection in collections]
        self._current: dict[UUID, Index] = {}

    def search(self, text: str, limit: int, among: Sequence[int] | None = None) -> list[Found]:
        """`among` keeps to the documents with these ids."""
        found = [hit for pk in self._ids for hit in self._use(pk, lambda index: index.search(text, limit, among))]
        return sorted(found, key=lambda hit: -hit.score)[:limit]

    def holding(self, words: str, limit: int, among: Sequence[int] | None = None) -> list[int]:
        """The ids of the documents that may hold these exact words."""
        ids = [found for pk in self._ids for found in self._use(pk, lambda index: index.holding(words))]
        return (ids if among is None else sorted(set(ids).intersection(among)))[:limit]

    def passages(self, document: Document) -> list[Span]:
        return self._use(document.upload.collection_id, lambda index: index.passages(document.pk))

    def text(self, document: Document, span: Span) -> str:
        """Of one of its passages; nothing if it was deleted meanwhile."""
        return self._use(document.upload.collection_id, lambda index: index.text(document.pk, span.start))

    def fingerprint(self, document: Document) -> list[int]:
        return self._use(document.upload.collection_id, lambda index: index.fingerprint(document.pk))

    def _use(self, collection_id: UUID, use: Callable[[Index], T]) -> T:
        if collection_id in self._current:
            with suppress(sqlite3.DatabaseError):  # `with_index` mends a damaged one
                return use(self._current[collection_id])
        try:
            self._current[collection_id], result = with_index(
                collection_id, lambda index: (index, use(index)), patience=_PATIENCE_SECONDS
            )
        except Timeout as error:
            raise IndexBusy from error
        return result
