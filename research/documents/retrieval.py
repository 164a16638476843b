"""The best passages of some collections for a search."""

from collections.abc import Iterable

from filelock import Timeout

from research.documents.indexing import with_index
from research.models import Collection, Document, Upload
from research.sources.index import Found

_PATIENCE_SECONDS = 1
_NEAR = 0.5  # of the best passage's score
_WIDER = 4


class IndexBusy(Exception):
    """Another thread or process is building the index."""


def search_collections(collections: Iterable[Collection], text: str, limit: int) -> list[tuple[Document, Found]]:
    found = [hit for collection in collections for hit in _search(collection, text, limit)]
    best = sorted(found, key=lambda hit: -hit.score)[:limit]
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


def _search(collection: Collection, text: str, limit: int) -> list[Found]:
    try:
        return with_index(collection.pk, lambda index: index.search(text, limit), patience=_PATIENCE_SECONDS)
    except Timeout as error:
        raise IndexBusy from error
