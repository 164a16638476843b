from django.db import models
from django.utils import timezone

from research.method import current_version
from research.models.fields import MessageField
from research.models.installation import Installation


class Job(models.Model):
    """One model call, or one turn of look-ups."""

    class State(models.TextChoices):
        READY = "ready"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    class Role(models.TextChoices):
        MAIN = "main"
        LIGHT = "light"  # a cheaper model will do
        TOOL = "tool"

    research_pass = models.ForeignKey("Pass", models.CASCADE, related_name="jobs")
    key = models.CharField(max_length=120)
    flow = models.CharField(max_length=40)
    task = models.CharField(max_length=20)
    role = models.CharField(max_length=10, choices=Role, default=Role.MAIN)
    variant = models.PositiveSmallIntegerField(null=True)  # from 0, for a job of self-evolution
    stage = models.CharField(max_length=10, blank=True)  # critique, revision or merge; empty for an attempt
    leads_on = models.BooleanField(default=False)  # its flow can go on from it alone
    method = models.PositiveSmallIntegerField(default=current_version)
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
    reserved_cost = models.FloatField(default=0)  # stands only while `reserved` does

    model = models.CharField(max_length=200, blank=True)
    input_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(default=0)
    finished = models.DateTimeField(null=True)

    installation: Installation  # no column: as it stood when a worker claimed the job

    class Meta:
        constraints = [models.UniqueConstraint(fields=["research_pass", "method", "key"], name="one_job_a_key")]
        indexes = [
            models.Index(fields=["research_pass", "flow"]),
            models.Index(fields=["research_pass", "finished"]),
            models.Index(fields=["state", "run_after"]),
        ]

    def __str__(self) -> str:
        return self.key

    @property
    def uses_model(self) -> bool:
        return self.role != self.Role.TOOL
