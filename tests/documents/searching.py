from research.documents.retrieval import Indexes
from research.models import Document, Upload


def search_collections(collections, text, limit):
    """The best passages, each with its document."""
    best = Indexes(collections).search(text, limit)
    ready = Document.objects.filter(upload__state=Upload.State.READY).select_related("upload", "text")
    documents = ready.in_bulk({hit.document_id for hit in best})
    return [(documents[hit.document_id], hit) for hit in best if hit.document_id in documents]
