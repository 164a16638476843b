from django.db import models
from django.utils import timezone

from research.models.sources import Described, StoredText


class CachedSearch(models.Model):
    key = models.CharField(max_length=64, primary_key=True)
    hits = models.JSONField()
    fetched = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key


class CachedPage(Described):
    key = models.CharField(max_length=64, primary_key=True)
    final_url = models.TextField()
    text = models.ForeignKey(StoredText, models.CASCADE, related_name="cached_pages")
    fetched = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.final_url


class Pace(models.Model):
    """When a search provider or a site may next be asked, by any worker."""

    name = models.CharField(max_length=300, primary_key=True)
    next_turn = models.DateTimeField()
    booked = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class SentSearch(models.Model):
    """Words that a query's research sent to a search provider."""

    query = models.ForeignKey("Query", models.CASCADE, related_name="sent_searches")
    provider = models.CharField(max_length=30)
    text = models.TextField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text
