import uuid

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from research.models.fields import MessageField

LONGEST_URL = 2000


class Event(models.TextChoices):
    FINISHED = "run.finished", _("A run finished")
    FAILED = "run.failed", _("A run failed")
    WAITING = "run.waiting", _("A run waits for you")
    SHARED = "report.shared", _("A report was shared")
    MENTIONED = "comment.mentioned", _("You were mentioned")
    REPLIED = "comment.replied", _("A reply in your thread")
    APPROVED = "revision.approved", _("A revision was approved")
    CHANGED = "watch.changed", _("A watched report changed")
    UNCHECKED = "watch.failed", _("A watch could not do its work")


class Notification(models.Model):
    """It holds none of the report's words, and is shown and sent only while its reader may see the report."""

    user = models.ForeignKey("User", models.CASCADE, related_name="notifications")
    query = models.ForeignKey("Query", models.CASCADE, related_name="notifications")
    event = models.CharField(max_length=30)
    actor = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+")
    research_pass = models.ForeignKey("Pass", models.CASCADE, null=True, related_name="notifications")
    status = models.CharField(max_length=20, blank=True)  # the pass's, at the time
    reason = MessageField()
    comment = models.ForeignKey("Comment", models.CASCADE, null=True, related_name="+")
    revision = models.PositiveIntegerField(null=True)
    earlier_revision = models.PositiveIntegerField(null=True)
    created = models.DateTimeField(default=timezone.now, db_index=True)
    is_read = models.BooleanField(default=False)

    class Meta:
        ordering = ["-pk"]
        indexes = [models.Index(fields=["user"], condition=Q(is_read=False), name="unread_notifications")]

    def __str__(self) -> str:
        return self.event

    def get_absolute_url(self) -> str:
        if self.event == Event.CHANGED:
            return reverse("compare", args=[self.query_id, self.earlier_revision, self.revision])
        if self.event == Event.APPROVED:
            return reverse("revision", args=[self.query_id, self.revision])
        return reverse("report", args=[self.query_id]) + (f"#{self.comment.sentence_id}" if self.comment else "")


class MailChoice(models.Model):
    user = models.OneToOneField("User", models.CASCADE, related_name="mail_choice")
    declined = models.JSONField(default=list)  # events, so that one that is added later is mailed
    language = models.CharField(max_length=20, blank=True)

    def __str__(self) -> str:
        return str(self.user)


class Webhook(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey("User", models.CASCADE, related_name="webhooks")
    url = models.CharField(max_length=LONGEST_URL)
    secret = models.CharField(max_length=100)  # as it is, since signing needs it
    events = models.JSONField()
    stopped = MessageField()  # why nothing is sent to it
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["created"]

    def __str__(self) -> str:
        return f"Webhook of {self.user}"


class Delivery(models.Model):
    """One notification on its way out: to a webhook, or else by mail. With no notification it is a webhook's test."""

    class State(models.TextChoices):
        PENDING = "pending", _("To be sent")
        DELIVERED = "delivered", _("Delivered")
        FAILED = "failed", _("Given up")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    notification = models.ForeignKey(Notification, models.CASCADE, null=True, related_name="deliveries")
    webhook = models.ForeignKey(Webhook, models.CASCADE, null=True, related_name="deliveries")
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    due = models.DateTimeField(default=timezone.now)  # a worker claims it by putting this off
    tries = models.PositiveSmallIntegerField(default=0)
    error = MessageField()
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-created"]
        verbose_name_plural = "deliveries"
        indexes = [models.Index(fields=["due"], condition=Q(state="pending"), name="pending_deliveries")]

    def __str__(self) -> str:
        return self.event

    @property
    def event(self) -> str:
        return self.notification.event if self.notification else "ping"
