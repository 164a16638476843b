"""The best passages of some collections for a search."""

import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TypeVar

from filelock import Timeout

from research.documents.indexing import with_index
from research.documents.storage import index_path
from research.models import Collection, Document, Upload
from research.sources.index import Found, Index
from research.sources.passages import Span, cut_passages

T = TypeVar("T")
_PATIENCE_SECONDS = 1
_NEAR = 0.5  # of the best passage's score
_WIDER = 4


class IndexBusy(Exception):
    """Another thread or process is building the index."""


def best_in(
    collections: Iterable[Collection], text: str, limit: int, among: Sequence[int] | None = None
) -> list[Found]:
    """`among` keeps to the documents with these ids."""
    each = (_use(collection, lambda index: index.search(text, limit, among)) for collection in collections)
    return sorted((hit for found in each for hit in found), key=lambda hit: -hit.score)[:limit]


def holding(collections: Iterable[Collection], words: str, limit: int, among: Sequence[int] | None = None) -> list[int]:
    """The ids of the documents that may hold these exact words."""
    ids = [pk for collection in collections for pk in _use(collection, lambda index: index.holding(words))]
    return (ids if among is None else sorted(set(ids).intersection(among)))[:limit]


def passages_in(document: Document) -> list[Span]:
    """From the index, as cutting a long document anew is slow."""
    with suppress(sqlite3.DatabaseError):  # the next search mends a damaged index
        if spans := Index(index_path(document.upload.collection_id)).passages(document.pk):
            return spans
    return cut_passages(document.text.content)


def search_collections(collections: Iterable[Collection], text: str, limit: int) -> list[tuple[Document, Found]]:
    best = best_in(collections, text, limit)
    ready = Document.objects.filter(upload__state=Upload.State.READY).select_related("upload", "text")
    documents = ready.in_bulk({hit.document_id for hit in best})
    return [(documents[hit.document_id], hit) for hit in best if hit.document_id in documents]


def search_within(
    collections: Iterable[Collection], text: str, limit: int, request: str
) -> list[tuple[Document, Found]]:
    """Only passages that also match the request well, and the more so the better.

    Otherwise a section such as "Limits" finds the limits of anything.
    """
    near = [hit for _, hit in search_collections(collections, request, _WIDER * limit)]
    closeness = {(hit.document_id, hit.start): hit.score / near[0].score for hit in near}
    found = search_collections(collections, text, _WIDER * limit)
    if not near:  # the documents have other words for it, or another language
        return found[:limit]
    weighed = ((document, hit, closeness.get((hit.document_id, hit.start), 0)) for document, hit in found)
    return [(document, hit._replace(score=hit.score * share)) for document, hit, share in weighed if share >= _NEAR]


def _use(collection: Collection, use: Callable[[Index], T]) -> T:
    try:
        return with_index(collection.pk, use, patience=_PATIENCE_SECONDS)
    except Timeout as error:
        raise IndexBusy from error
