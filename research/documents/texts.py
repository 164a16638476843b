"""Writes and removes the rows that hold a file's text, in transactions short enough to leave SQLite's writer free."""

from collections.abc import Callable, Iterator

from django.db import transaction

from research.documents.corrections import apply_corrections
from research.documents.storage import bytes_path
from research.models import Document, StoredText, Upload
from research.models.sources import description_of
from research.sources.reading import Reading
from research.text.messages import Message
from research.text.words import count_words

_ROWS_A_TRANSACTION = 200
_CHARACTERS_A_TRANSACTION = 2_000_000


def store_readings(upload: Upload, readings: list[Reading], before_batch: Callable[[], None] = lambda: None) -> None:
    """`before_batch` runs inside each transaction, and may raise to stop."""
    for batch in _batches(readings):
        with transaction.atomic():
            before_batch()
            texts = StoredText.keep_readings(batch)
            documents = [_document(upload, reading, texts[reading.text]) for reading in batch]
            apply_corrections(upload, documents)
            Document.objects.bulk_create(documents)
    upload.readers_version = Upload.READERS_VERSION
    Upload.objects.filter(pk=upload.pk).update(readers_version=upload.readers_version)


def clear_readings(upload: Upload) -> None:
    while ids := list(upload.documents.values_list("pk", flat=True)[:_ROWS_A_TRANSACTION]):
        Document.objects.filter(pk__in=ids).delete()


def remove_upload(upload: Upload) -> None:
    """Reports that cite the file keep their own hold on its text. The caller updates the index."""
    row = Upload.objects.filter(pk=upload.pk)
    unfinished = Message("deleting_unfinished", "Deleting it has not finished. Delete it again.")
    row.update(state=Upload.State.REFUSED, reason=unfinished, lease=None)
    bytes_path(upload).unlink(missing_ok=True)
    clear_readings(upload)
    row.delete()


def _batches(readings: list[Reading]) -> Iterator[list[Reading]]:
    batch, characters = [], 0
    for reading in readings:
        batch.append(reading)
        characters += len(reading.text)
        if len(batch) == _ROWS_A_TRANSACTION or characters >= _CHARACTERS_A_TRANSACTION:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _document(upload: Upload, reading: Reading, text: StoredText) -> Document:
    words = count_words(reading.text)
    return Document(upload=upload, text=text, words=words, external_id=reading.external_id, **description_of(reading))
