from datetime import datetime
from itertools import count

from dateutil.relativedelta import relativedelta
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from research.models.fields import MessageField
from research.models.users import User


class Watch(models.Model):
    """Refreshes a report at intervals, as its owner. It changes only under the query's lock."""

    class Every(models.TextChoices):
        WEEK = "week", _("Every week")
        MONTH = "month", _("Every month")

    query = models.OneToOneField("Query", models.CASCADE, related_name="watch")
    owner = models.ForeignKey("User", models.CASCADE, related_name="watches")
    every = models.CharField(max_length=10, choices=Every)
    max_tokens = models.PositiveIntegerField()
    max_cost = models.FloatField(null=True)
    muted = models.ManyToManyField(User, related_name="+")
    since = models.DateTimeField()
    due = models.DateTimeField(db_index=True)
    last_run = models.DateTimeField(null=True)
    outcome = MessageField()  # of the last run

    class Meta:
        verbose_name_plural = "watches"

    def __str__(self) -> str:
        return f"Watch on {self.query_id}"

    def turn_after(self, moment: datetime) -> datetime:
        """Counted from its start on the local clock, so that a late run, a short month or summer time shifts none."""
        step = relativedelta(weeks=1) if self.every == self.Every.WEEK else relativedelta(months=1)
        turns = (timezone.localtime(self.since) + step * number for number in count(1))
        return next(turn for turn in turns if turn > moment)
