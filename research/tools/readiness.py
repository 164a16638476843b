"""Whether a run's documents can be searched yet."""

from collections.abc import Iterator
from contextlib import contextmanager

from research.documents.retrieval import IndexBusy
from research.documents.rights import collections_of
from research.models import Query, Upload
from research.text.messages import Message


class NotYet(Exception):
    """Has a job wait a second and try again, with no fault counted. Its message, if any, is the run's notice."""


def await_documents(query: Query) -> None:
    if count := Upload.objects.filter(collection__in=collections_of(query), state__in=Upload.PENDING).count():
        one = Message("file_pending", "Waiting for %(number)s file to be read.", number=count)
        many = Message("files_pending", "Waiting for %(number)s files to be read.", number=count)
        raise NotYet(one if count == 1 else many)


@contextmanager
def awaiting_index() -> Iterator[None]:
    try:
        yield
    except IndexBusy as error:
        raise NotYet(Message("indexing", "Waiting for the documents to be indexed.")) from error


def closed_collections(query: Query) -> list[str]:
    if not query.collections.exclude(pk__in=collections_of(query)).exists():
        return []
    return [
        Message("collections_closed", "Some documents were not searched, as the report's owner may no longer use them.")
    ]


def unread_files(query: Query) -> list[str]:
    """Names no file, as a report's readers need not be the collection's. `--docs` has said it already."""
    uploaded = collections_of(query).filter(path="")
    count = Upload.objects.filter(collection__in=uploaded, state=Upload.State.REFUSED).count()
    one = Message(
        "file_unread", "%(number)s file could not be read; its collection, under Documents, says why.", number=count
    )
    many = Message(
        "files_unread", "%(number)s files could not be read; their collection, under Documents, says why.", number=count
    )
    return [one if count == 1 else many] if count else []
