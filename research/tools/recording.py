"""Records pages and documents as sources of a query."""

from dataclasses import dataclass, field
from datetime import date

from django.db import transaction

from research.models import Document, Query, Source, StoredText
from research.models.sources import description_of
from research.sources.choice import is_primary
from research.sources.copies import are_copies, fingerprint, may_hold_a_copy
from research.sources.web.pages import Page
from research.text.words import printable

_SHORTEST_COPY = 300  # characters; shorter texts on one pattern look alike without being copies
Sketches = list[tuple[int, list[int]]]  # by source


@dataclass
class Entry:
    kind: str
    url: str
    content: str = ""
    reason: str = ""
    description: dict[str, object] = field(default_factory=dict)


def page_entry(page: Page) -> Entry:
    if page.reading is None:
        return Entry(Source.Kind.PAGE, printable(page.url), reason=page.reason)
    return Entry(
        Source.Kind.PAGE, printable(page.final_url), page.reading.text, description=description_of(page.reading)
    )


def document_entry(document: Document) -> Entry:
    return Entry(Source.Kind.FILE, document.address, document.text.content, description=description_of(document))


def record(query: Query, entries: list[Entry]) -> list[Source]:
    """A source for each entry, in order. One that the query has already, with the same text, is reused."""
    if not entries:
        return []
    sketches = [fingerprint(entry.content) if len(entry.content) >= _SHORTEST_COPY else [] for entry in entries]
    pooled = {value for sketch in sketches for value in sketch}
    recorded: dict[int, Source] = {}
    with transaction.atomic():
        Query.lock(query.pk)
        earlier = query.sources.filter(copy_of=None).exclude(text=None).values_list("pk", "fingerprint")
        originals = [(pk, sketch) for pk, sketch in earlier if may_hold_a_copy(pooled, sketch)]
        known = list(query.sources.filter(url__in=[entry.url for entry in entries]))
        texts = StoredText.keep_all(entry.content for entry in entries if entry.content)
        for index in sorted(range(len(entries)), key=lambda index: _precedence(entries[index])):
            entry = entries[index]
            versions = [source for source in known if (source.kind, source.url) == (entry.kind, entry.url)]
            source = _record(query, entry, texts.get(entry.content), versions, sketches[index], originals)
            recorded[index] = source
            known += [] if source in known else [source]
            if source.copy_of_id is None:
                originals.append((source.pk, source.fingerprint))
    return [recorded[index] for index in range(len(entries))]


def _precedence(entry: Entry) -> tuple[bool, str]:
    """Of several copies, the original is a first-hand site's, or else the earliest."""
    return not is_primary(entry.url), str(entry.description.get("published") or date.max)


def _record(
    query: Query, entry: Entry, text: StoredText | None, versions: list[Source], sketch: list[int], originals: Sketches
) -> Source:
    if text is None:
        return versions[-1] if versions else query.sources.create(kind=entry.kind, url=entry.url, reason=entry.reason)
    source = next((version for version in versions if version.text_id in (text.pk, None)), None)
    if source and source.text_id:
        source.text = text
        return source
    source = source or Source(query=query, kind=entry.kind, url=entry.url)
    for name, value in entry.description.items():
        setattr(source, name, value)
    source.text, source.reason, source.fingerprint = text, "", sketch
    source.copy_of_id = next((pk for pk, other in originals if sketch and are_copies(sketch, other)), None)
    source.excluded = any(version.excluded for version in versions) or bool(source.copy_of and source.copy_of.excluded)
    source.save()
    return source
