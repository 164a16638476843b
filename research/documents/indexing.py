"""Keeps a collection's search index in step with its rows. The index is a file of its own, and can be lost."""

import sqlite3
from collections.abc import Callable, Iterator
from typing import TypeVar
from uuid import UUID

from django.db.models import Sum
from filelock import FileLock

from research.documents.aside import Aside
from research.documents.storage import discard_index, index_path
from research.models import Document, StoredText, Upload
from research.sources.entries import Document as IndexEntry
from research.sources.entries import label_of
from research.sources.index import Index

T = TypeVar("T")
OnProgress = Callable[[float], None]
_ROWS_A_READ = 100
_WORDS_IN_PROCESS = 20_000  # so few are not worth the start of a process
_LABEL = ("title", "upload__name", "external_id", "published")
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def update_index(collection_id: UUID) -> None:
    with_index(collection_id, lambda index: None)


def with_index(collection_id: UUID, use: Callable[[Index], T], *, patience: float = -1) -> T:
    """Brings the index up to date first. Raises filelock's Timeout if another has been at that for `patience`."""
    updating = _lock(collection_id, patience)
    try:
        with updating:
            index = _updated(collection_id)
        return use(index)
    except sqlite3.DatabaseError as error:
        _raise_unless_damage(error)
    with updating:
        discard_index(collection_id)
        return use(_updated(collection_id))


def index_upload(upload: Upload, on_progress: OnProgress = lambda share: None) -> None:
    """Its own documents alone, so that no file's fault falls on another."""
    with _lock(upload.collection_id):
        try:
            _add(upload, on_progress)
        except sqlite3.DatabaseError as error:
            _raise_unless_damage(error)
            discard_index(upload.collection_id)  # the next search puts the other files back
            _add(upload, on_progress)


def index_aside(upload: Upload, aside: Aside) -> None:
    """Raises Unreadable at a cap on time or memory."""
    if (upload.documents.aggregate(words=Sum("words"))["words"] or 0) > _WORDS_IN_PROCESS:
        aside.call(_index_by_id, upload.pk)
    else:
        index_upload(upload)


def drop_deleted(collection_id: UUID, patience: float = -1) -> None:
    """Raises filelock's Timeout."""
    with _lock(collection_id, patience):
        try:
            _pruned(collection_id)
        except sqlite3.DatabaseError as error:
            _raise_unless_damage(error)
            discard_index(collection_id)


def _lock(collection_id: UUID, patience: float = -1) -> FileLock:
    path = index_path(collection_id)
    path.parent.mkdir(parents=True, exist_ok=True)
    return FileLock(path.with_suffix(".updating"), timeout=patience)


def _raise_unless_damage(error: sqlite3.DatabaseError) -> None:
    if error.sqlite_errorcode & 0xFF not in _DAMAGED:
        raise error


def _updated(collection_id: UUID) -> Index:
    index, indexed = _pruned(collection_id)
    ready = Document.objects.filter(upload__collection=collection_id, upload__state=Upload.State.READY)
    missing = [row for row in ready.values_list("pk", "upload", "words") if row[0] not in indexed]
    if sum(words for _, _, words in missing) > _WORDS_IN_PROCESS:
        with Aside() as aside:
            for upload_id in sorted({upload_id for _, upload_id, _ in missing}):
                aside.call(_add_by_id, upload_id)
    elif missing:
        index.add(_entries(sorted(pk for pk, _, _ in missing), lambda share: None))
    return index


def _pruned(collection_id: UUID) -> tuple[Index, set[int]]:
    """A document whose title or date was corrected goes too, to be indexed anew."""
    index = Index(index_path(collection_id))
    indexed = index.labels()
    existing = Document.objects.filter(upload__collection=collection_id).values_list("pk", *_LABEL)
    current = {pk for pk, *label in existing if indexed.get(pk) == label_of(*label)}
    if gone := indexed.keys() - current:
        index.remove(gone)
    return index, current


def _index_by_id(upload_id: int) -> None:
    for upload in Upload.objects.filter(pk=upload_id):
        index_upload(upload)


def _add_by_id(upload_id: int) -> None:
    """For a caller that holds the lock."""
    for upload in Upload.objects.filter(pk=upload_id):
        _add(upload, lambda share: None)


def _add(upload: Upload, on_progress: OnProgress) -> None:
    ids = list(upload.documents.order_by("pk").values_list("pk", flat=True))
    Index(index_path(upload.collection_id)).add(_entries(ids, on_progress))


def _entries(ids: list[int], on_progress: OnProgress) -> Iterator[IndexEntry]:
    for start in range(0, len(ids), _ROWS_A_READ):
        on_progress(start / len(ids))
        rows = Document.objects.filter(pk__in=ids[start : start + _ROWS_A_READ]).order_by("pk")
        for pk, title, name, member, published, pages, digest in rows.values_list("pk", *_LABEL, "page_starts", "text"):
            # One text at a time, as each may be long.
            for text in StoredText.objects.filter(pk=digest).values_list("content", flat=True):
                yield IndexEntry(pk, title, text, name, member, published, pages)
