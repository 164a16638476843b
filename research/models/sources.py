from bisect import bisect_right
from collections.abc import Iterable
from hashlib import sha256
from typing import Self

from django.db import models

from research.models.fields import MessageField
from research.sources.reading import Reading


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
    def keep(cls, content: str) -> Self:
        return cls.keep_all([content])[content]

    @classmethod
    def keep_all(cls, contents: Iterable[str]) -> dict[str, Self]:
        """In one order for everybody, so that two transactions with texts in common cannot deadlock."""
        texts = {content: cls(cls.digest_of(content), content) for content in sorted(contents)}
        cls.objects.bulk_create(texts.values(), ignore_conflicts=True)
        return texts


class Described(models.Model):
    """What a reader found out about a text."""

    title = models.TextField(blank=True)
    publisher = models.TextField(blank=True)
    published = models.DateField(null=True)
    page_starts = models.JSONField(default=list)
    links = models.JSONField(default=list)  # the label and address of each link in a page's main text

    class Meta:
        abstract = True

    def page_at(self, offset: int) -> int | None:
        return max(1, bisect_right(self.page_starts, offset)) if self.page_starts else None


def description_of(read: Described | Reading) -> dict[str, object]:
    """The fields of `Described`, to carry over to another row."""
    return {
        "title": read.title,
        "publisher": read.publisher,
        "published": read.published,
        "page_starts": list(read.page_starts),
        "links": [list(link) for link in read.links],
    }


class Source(Described):
    """A page or file as one query read it. If it changes, the new version is another row."""

    class Kind(models.TextChoices):
        PAGE = "page"
        FILE = "file"
        BRIEF = "brief"

    query = models.ForeignKey("Query", models.CASCADE, related_name="sources")
    kind = models.CharField(max_length=10, choices=Kind)
    url = models.TextField()  # a file's name, with "#id" for a row of a corpus
    text = models.ForeignKey(StoredText, models.PROTECT, null=True, related_name="sources")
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

    @property
    def origin(self) -> int:
        return self.copy_of_id or self.pk

    @property
    def link(self) -> str:
        return self.url if self.kind == self.Kind.PAGE and self.url.startswith(("http://", "https://")) else ""


class Lead(models.Model):
    """A page that a search gave, which the query's research may therefore open."""

    query = models.ForeignKey("Query", models.CASCADE, related_name="leads")
    url = models.TextField()
    title = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.url
