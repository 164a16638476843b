from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property, lru_cache
from hashlib import sha256
from typing import Self

from django.db import models
from django.db.models.functions import Substr

from research.evidence.calculations import Calculation
from research.evidence.papers import Paper
from research.models.fields import MessageField, MessagesField
from research.sources.layout import Layout, pack
from research.sources.reading import Reading
from research.text.spots import Spot


class StoredText(models.Model):
    """A text, kept once however many sources, documents and cached pages hold it."""

    digest = models.CharField(max_length=64, primary_key=True)
    content = models.TextField()

    def __str__(self) -> str:
        return self.digest

    @staticmethod
    def digest_of(content: str) -> str:
        return sha256(content.encode()).hexdigest()

    @classmethod
    def stretch(cls, digest: str | None, start: int, end: int) -> str:
        """Cut by the database, as the whole may be a book."""
        part = Substr("content", start + 1, max(0, end - start))
        return cls.objects.filter(pk=digest or "").values_list(part, flat=True).first() or ""

    @classmethod
    def keep(cls, content: str) -> Self:
        return cls.keep_all([content])[content]

    @classmethod
    def keep_all(cls, contents: Iterable[str]) -> dict[str, Self]:
        """In one order for everybody, so that two transactions with texts in common cannot deadlock."""
        texts = {content: cls(cls.digest_of(content), content) for content in sorted(contents)}
        cls.objects.bulk_create(texts.values(), ignore_conflicts=True)
        return texts

    @classmethod
    def keep_readings(cls, readings: Iterable[Reading]) -> dict[str, Self]:
        """Their texts, and the regions that `description_of` points to."""
        return cls.keep_all(content for read in readings for content in (read.text, pack(read.regions) or read.text))


class Described(models.Model):
    """What a reader found out about a text."""

    title = models.TextField(blank=True)
    publisher = models.TextField(blank=True)
    published = models.DateField(null=True)
    page_starts = models.JSONField(default=list)
    links = models.JSONField(default=list)  # the label and address of each link in a page's main text
    gaps = MessagesField()  # what could not be read
    packed_regions = models.ForeignKey(StoredText, models.PROTECT, null=True, related_name="+")  # large, so apart

    class Meta:
        abstract = True

    def page_at(self, offset: int) -> int | None:
        return max(1, bisect_right(self.page_starts, offset)) if self.page_starts else None

    @cached_property
    def layout(self) -> Layout:
        return _layout(self.packed_regions_id) if self.packed_regions_id else Layout()


@lru_cache(maxsize=32)
def _layout(digest: str) -> Layout:
    return Layout(StoredText.objects.values_list("content", flat=True).get(pk=digest))


def description_of(read: Described | Reading) -> dict[str, object]:
    """The fields of `Described`, to carry over to another row. A reading's regions need `StoredText.keep_readings`."""
    if isinstance(read, Reading):
        regions = StoredText.digest_of(pack(read.regions)) if read.regions else None
    else:
        regions = read.packed_regions_id
    return {
        "title": read.title,
        "publisher": read.publisher,
        "published": read.published,
        "page_starts": list(read.page_starts),
        "links": [list(link) for link in read.links],
        "gaps": list(read.gaps),
        "packed_regions_id": regions,
    }


class MaybePaper(models.Model):
    paper_data = models.JSONField(null=True)  # a catalogue's record

    class Meta:
        abstract = True

    @property
    def paper(self) -> Paper | None:
        return Paper.model_validate(self.paper_data) if self.paper_data else None


class Source(Described, MaybePaper):
    """A page or file as one query read it. If it changes, the new version is another row."""

    class Kind(models.TextChoices):
        PAGE = "page"
        FILE = "file"
        BRIEF = "brief"
        RESULT = "result"  # of a query over other sources' tables
        REPORT = "report"  # an earlier one

    query = models.ForeignKey("Query", models.CASCADE, related_name="sources")
    kind = models.CharField(max_length=10, choices=Kind)
    url = models.TextField()  # a file's name, with "#id" for a row of a corpus
    text = models.ForeignKey(StoredText, models.PROTECT, null=True, related_name="sources")
    original = models.CharField(max_length=64, blank=True)  # the digest of the file that was uploaded
    member = models.TextField(blank=True)  # the document's `external_id` within that file
    collection = models.ForeignKey("Collection", models.SET_NULL, null=True, related_name="+")
    calculation = models.JSONField(null=True)  # a result's
    revision = models.ForeignKey("DraftRevision", models.SET_NULL, null=True, related_name="readings")  # a report's
    grounds = models.JSONField(default=list)  # for each of its sentences: start, end, and the ids of its quotes there
    is_withheld = models.BooleanField(default=False)  # its collection was deleted while closed to the report's owner
    reason = MessageField()  # why it could not be read
    fingerprint = models.JSONField(default=list)
    copy_of = models.ForeignKey("self", models.SET_NULL, null=True, related_name="copies")
    excluded = models.BooleanField(default=False)
    dead = MessageField()  # why a refresh could not read it again
    stale_quotes = models.JSONField(default=list)
    read_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title or self.url

    def spot(self, start: int, end: int) -> Spot:
        return self.layout.spot(start, end, page=self.page_at(start) or 0, name=self.url)

    @cached_property
    def computed(self) -> Calculation | None:
        return Calculation.model_validate(self.calculation) if self.calculation else None

    @property
    def rests_on(self) -> list[int]:
        """The ids of the sources that a result was computed from."""
        return [operand.source_id for operand in self.computed.operands] if self.computed else []

    @property
    def file_name(self) -> str:
        """Of the upload, which may be an archive or a mail that holds this source."""
        return self.url.removesuffix(f"#{self.member}") if self.member else self.url

    @property
    def origin(self) -> int:
        return self.copy_of_id or self.pk

    @property
    def link(self) -> str:
        return self.url if self.kind == self.Kind.PAGE and self.url.startswith(("http://", "https://")) else ""


class Lead(MaybePaper):
    """A page that a search gave, which the query's research may therefore open."""

    query = models.ForeignKey("Query", models.CASCADE, related_name="leads")
    url = models.TextField()
    title = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.url
