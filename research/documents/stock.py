"""Notes which files a query's research had before it, since a collection changes afterwards."""

from collections.abc import Iterator

from django.db.models import Count, Max, Q

from research.documents.gaps import gaps_of, unread_member
from research.documents.rights import collections_of
from research.models import Collection, Query, Stock, Upload
from research.models.stock import StockedFile


def take_stock(query: Query) -> None:
    """Adds a row only for a collection that has changed since its last."""
    settled = ~Q(uploads__state__in=Upload.PENDING)
    collections = Collection.objects.filter(pk__in=collections_of(query))
    for collection in collections.annotate(files=Count("uploads", filter=settled), newest=Max("uploads")):
        stamp = f"{collection.files}-{collection.newest}"
        if not query.stocks.filter(collection=collection, stamp=stamp).exists():
            files = [file.model_dump(exclude_defaults=True) for file in _files(collection)]
            Stock.objects.create(query=query, collection=collection, stamp=stamp, files_data=files)


def _files(collection: Collection) -> Iterator[StockedFile]:
    uploads = collection.uploads.exclude(state__in=Upload.PENDING)
    gaps = gaps_of(uploads)
    rows = uploads.annotate(count=Count("documents")).values_list("pk", "name", "reason", "count")
    for pk, name, reason, count in rows:
        own = [gap for gap in gaps.get(pk, []) if not unread_member(gap.cause)]
        yield StockedFile(name=name, documents=count, reason=reason, gaps=own)
        for path, cause in filter(None, (unread_member(gap.cause) for gap in gaps.get(pk, []))):
            yield StockedFile(name=f"{name}#{path}", reason=cause)
