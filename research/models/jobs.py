from django.db import models
from django.utils import timezone

from research.models.fields import MessageField


class Job(models.Model):
    """One model call, or one search with its page reads."""

    class State(models.TextChoices):
        READY = "ready"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    research_pass = models.ForeignKey("Pass", models.CASCADE, related_name="jobs")
    key = models.CharField(max_length=120)
    flow = models.CharField(max_length=40)
    task = models.CharField(max_length=20)
    uses_model = models.BooleanField()
    inputs = models.JSONField()  # emptied once it is done
    state = models.CharField(max_length=10, choices=State, default=State.READY)
    result = models.JSONField(null=True)
    error = MessageField()

    run_after = models.DateTimeField(default=timezone.now)
    lease = models.UUIDField(null=True)
    lease_until = models.DateTimeField(null=True)
    faults = models.PositiveSmallIntegerField(default=0)  # bad replies and errors of its own
    outages = models.PositiveSmallIntegerField(default=0)
    lapses = models.PositiveSmallIntegerField(default=0)  # workers that died holding it
    reserved = models.PositiveIntegerField(default=0)  # tokens held against a cap

    model = models.CharField(max_length=200, blank=True)
    input_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(default=0)
    finished = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["research_pass", "key"], name="one_job_a_key")]
        indexes = [
            models.Index(fields=["research_pass", "flow"]),
            models.Index(fields=["research_pass", "finished"]),
            models.Index(fields=["state", "run_after"]),
        ]

    def __str__(self) -> str:
        return self.key
