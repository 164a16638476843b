"""Records pages and documents as sources of a query."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Any

from django.db import transaction

from research.models import Collection, Document, Query, Source, StoredText
from research.models.sources import description_of
from research.sources.copies import are_copies, are_nearly_same, fingerprint_if_long, may_hold_a_copy
from research.sources.editions import are_editions
from research.sources.layout import pack
from research.sources.preference import is_primary
from research.sources.web.pages import Page
from research.text.messages import Message
from research.text.words import printable
from research.tools.readable import Readable
from research.tools.texts import keep_in_memory, text_of

FILE_GONE = Message("file_gone", "The file was deleted, or is no longer open to the report's owner.")
_LONG_FILE = 10_000  # words
Sketches = list[tuple[int, list[int]]]  # by source


@dataclass
class Entry:
    kind: str
    url: str
    content: str = ""
    reason: str = ""
    description: dict[str, object] = field(default_factory=dict)
    packed_regions: str = ""  # a page's; a document's are stored already
    stored: str = ""  # the digest of a document's text, which stands for `content`
    sketch: list[int] = field(default_factory=list)  # its fingerprint
    is_long: bool = False

    @classmethod
    def of_document(cls, document: Document, sketch: list[int]) -> "Entry":
        upload = document.upload
        file = {"original": upload.digest, "member": document.external_id, "collection_id": upload.collection_id}
        entry = cls(Source.Kind.FILE, document.address, reason=FILE_GONE, description=description_of(document) | file)
        return replace(entry, stored=document.text_id, sketch=sketch, is_long=document.words > _LONG_FILE)

    @cached_property
    def digest(self) -> str:
        return self.stored or StoredText.digest_of(self.content)


def page_entry(page: Page) -> Entry:
    if page.reading is None:
        return Entry(Source.Kind.PAGE, printable(page.url), reason=page.reason)
    url, reading = printable(page.final_url), page.reading
    description = description_of(reading) | {"paper_data": page.paper and page.paper.model_dump(mode="json")}
    return Entry(Source.Kind.PAGE, url, reading.text, "", description, pack(reading.regions))


def document_entry(document: Document) -> Entry:
    """With its text, to be compared."""
    content = document.text.content
    return replace(Entry.of_document(document, fingerprint_if_long(content)), content=content, reason="")


def record_readables(query: Query, readables: Iterable[Readable]) -> None:
    new = {r: r.row for r in readables if r.source is None and isinstance(r.row, Document)}
    entries = [
        Entry.of_document(document, readable.indexes.fingerprint(document)) for readable, document in new.items()
    ]
    for readable, source in zip(new, record(query, entries), strict=True):
        readable.source = source


def record(query: Query, entries: list[Entry]) -> list[Source]:
    """A source for each entry, in order. One that the query has already, with the same text, is reused."""
    same = query.sources.filter(url__in=[entry.url for entry in entries]).exclude(text=None).order_by("-pk")
    held = {(source.kind, source.url, source.text_id): source for source in same}
    sources = [held.get((entry.kind, entry.url, entry.digest)) for entry in entries]
    for entry, source in zip(entries, sources, strict=True):
        if source and entry.description.get("paper_data") not in (None, source.paper_data):
            update_paper(source, entry)
    added = iter(_add(query, [entry for entry, source in zip(entries, sources, strict=True) if not source]))
    return [source or next(added) for source in sources]


def update_paper(source: Source, entry: Entry) -> None:
    """A record changes while the text stays, as when the paper is retracted."""
    names = ["paper_data", "title", "publisher", "published"]
    for name in names:
        setattr(source, name, entry.description[name])
    source.save(update_fields=names)


def _add(query: Query, entries: list[Entry]) -> list[Source]:
    if not entries:
        return []
    sketches = [entry.sketch or fingerprint_if_long(entry.content) for entry in entries]
    pooled = {value for sketch in sketches for value in sketch}
    recorded: dict[int, Source] = {}
    with transaction.atomic():
        Query.lock(query.pk)
        earlier = query.sources.filter(copy_of=None).exclude(text=None).values_list("pk", "fingerprint")
        originals = [(pk, sketch) for pk, sketch in earlier if may_hold_a_copy(pooled, sketch)]
        known = list(query.sources.filter(url__in=[entry.url for entry in entries]))
        texts = _texts(entries)
        _forget_deleted(entries)
        batch: list[Source] = []

        def store_batch() -> None:
            Source.objects.bulk_create(source for source in batch if source.pk is None)
            known.extend([source for source in batch if source not in known])
            originals.extend((source.pk, source.fingerprint) for source in batch if source.copy_of_id is None)
            batch.clear()

        for index in sorted(range(len(entries)), key=lambda index: _precedence(entries[index])):
            entry, sketch = entries[index], sketches[index]
            if any(source.url == entry.url or are_copies(sketch, source.fingerprint) for source in batch):
                store_batch()  # this one may have to point at it
            versions = [source for source in known if (source.kind, source.url) == (entry.kind, entry.url)]
            recorded[index] = _record(query, entry, texts.get(entry.digest), versions, sketch, originals)
            batch.append(recorded[index])
        store_batch()
    return [recorded[index] for index in range(len(entries))]


def _texts(entries: list[Entry]) -> dict[str, StoredText]:
    """By digest. A document's is not loaded, and is missing if it was deleted meanwhile."""
    new = StoredText.keep_all(text for entry in entries for text in (entry.content, entry.packed_regions) if text)
    for entry in entries:
        if entry.content:
            keep_in_memory(entry.digest, entry.content)  # it is about to be searched
    stored = StoredText.objects.filter(pk__in=[entry.stored for entry in entries if entry.stored])
    held = stored.defer("content").order_by("pk").select_for_update(no_key=True)
    return {text.pk: text for text in (*held, *new.values())}


def _forget_deleted(entries: list[Entry]) -> None:
    """A document may have been deleted since it was read, and its regions and its collection with it."""
    for name, table in (("packed_regions_id", StoredText), ("collection_id", Collection)):
        wanted: set[Any] = {entry.description.get(name) for entry in entries} - {None}
        gone = wanted - set(table.objects.filter(pk__in=wanted).values_list("pk", flat=True))
        for entry in entries:
            if entry.description.get(name) in gone:
                entry.description[name] = None


def _precedence(entry: Entry) -> tuple[bool, str]:
    """Of several copies, the original is a first-hand site's, or else the earliest."""
    return not is_primary(entry.url), str(entry.description.get("published") or date.max)


def _record(
    query: Query, entry: Entry, text: StoredText | None, versions: list[Source], sketch: list[int], originals: Sketches
) -> Source:
    """A new source is left for the caller to save."""
    if text is None:
        return versions[-1] if versions else Source(query=query, kind=entry.kind, url=entry.url, reason=entry.reason)
    source = next((version for version in versions if version.text_id in (text.pk, None)), None)
    if source and source.text_id:
        source.text = text
        return source
    source = source or Source(query=query, kind=entry.kind, url=entry.url)
    for name, value in entry.description.items():
        setattr(source, name, value)
    source.text, source.reason, source.fingerprint = text, "", sketch
    alike = (pk for pk, other in originals if sketch and are_copies(sketch, other))
    source.copy_of_id = next((pk for pk in alike if not _is_edition_of(pk, entry, sketch)), None)
    source.excluded = any(version.excluded for version in versions) or bool(source.copy_of and source.copy_of.excluded)
    if source.pk:
        source.save()
    return source


def _is_edition_of(source_id: int, entry: Entry, sketch: list[int]) -> bool:
    kind, digest, other = Source.objects.values_list("kind", "text", "fingerprint").get(pk=source_id)
    are_files = kind == entry.kind == Source.Kind.FILE
    if digest == entry.digest:
        return False
    if are_files and entry.is_long and not are_nearly_same(sketch, other):
        return True  # more has changed than a header and a footer, so the texts need not be read
    return are_editions(text_of(digest), entry.content or text_of(entry.stored), are_files=are_files)
