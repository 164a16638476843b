import uuid

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from research.models.fields import MessageField
from research.models.sources import Described, StoredText
from research.text.spots import Spot


class Collection(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=200)
    owner = models.ForeignKey("User", models.PROTECT, null=True, related_name="collections")
    team = models.ForeignKey("Team", models.SET_NULL, null=True, blank=True, related_name="collections")
    path = models.TextField(blank=True)  # for one that mirrors what `--docs` named
    is_attachment = models.BooleanField(default=False)  # it came with a question, and goes with its last report
    is_joint = models.BooleanField(default=False)  # others than its owner have added files
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("collection", args=[self.pk])


class Upload(models.Model):
    """One file of a collection."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        READING = "reading", _("Reading")
        READY = "ready", _("Ready")
        REFUSED = "refused", _("Not read")

    PENDING = (State.WAITING, State.READING)
    READERS_VERSION = 1  # raise it when files that were read before are worth reading again

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="uploads")
    name = models.TextField()
    digest = models.CharField(max_length=64)
    size = models.PositiveBigIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    reason = MessageField()
    stored_as = models.UUIDField(default=uuid.uuid4)  # names its bytes on disk, while they wait to be read
    readers_version = models.PositiveSmallIntegerField(default=0)  # of those that read it
    percent = models.PositiveSmallIntegerField(default=0)
    lease = models.UUIDField(null=True)
    lease_until = models.DateTimeField(null=True)
    lapses = models.PositiveSmallIntegerField(default=0)  # workers that died holding it
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name


class Document(Described):
    """The text of a file, or of one row of a corpus."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="documents")
    external_id = models.TextField(blank=True)
    text = models.ForeignKey(StoredText, models.PROTECT, related_name="documents")
    words = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.title

    def spot(self, start: int, end: int) -> Spot:
        return self.layout.spot(start, end, page=self.page_at(start) or 0, name=self.address)

    @property
    def address(self) -> str:
        return f"{self.upload.name}#{self.external_id}" if self.external_id else self.upload.name


class Correction(models.Model):
    """A document's title or date as a person gave it. It goes by the file's name, so as to outlive a re-upload."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="corrections")
    name = models.TextField()
    external_id = models.TextField(blank=True)
    digest = models.CharField(max_length=64, blank=True)  # of the file that `as_read` came from
    given = models.JSONField(default=dict)  # "title", "published" or both
    as_read = models.JSONField(default=dict)  # the same, as the reader had them

    def __str__(self) -> str:
        return self.name
