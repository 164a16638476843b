"""The quotes behind a quote of an earlier report."""

from collections.abc import Iterator
from typing import NamedTuple

from research.access import Visitor
from research.documents.rights import may_see_whole
from research.models import Source, StoredText
from research.text.quotes import Place
from research.text.spots import Spot


class Original(NamedTuple):
    source: Source  # of the earlier report
    place: Place

    @property
    def text(self) -> str:
        return StoredText.stretch(self.source.text_id, self.place.start, self.place.end)

    @property
    def spot(self) -> Spot:
        return self.source.spot(self.place.start, self.place.end)


def originals_of(source: Source, place: Place, reader: Visitor | None) -> list[Original]:
    """Through as many reports as the reader may see. The command line, which has no reader, sees all."""
    return list(dict.fromkeys(_originals(source, place, reader)))


def _originals(source: Source, place: Place, reader: Visitor | None) -> Iterator[Original]:
    if not source.revision_id or (reader and not may_see_whole(reader, source)):
        return
    ids = (
        quote for start, end, quotes in source.grounds if start < place.end and place.start < end for quote in quotes
    )
    places = list(map(Place.of, dict.fromkeys(ids)))
    sources = Source.objects.defer("fingerprint", "links").in_bulk({each.source_id for each in places})
    for each in places:
        yield from originals_of(sources[each.source_id], each, reader) or [Original(sources[each.source_id], each)]
