import uuid
from collections.abc import Iterable
from functools import cached_property

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from research.checking.answers import is_confirmed
from research.evidence.facts import Fact
from research.method import current_version
from research.method.options import Options
from research.method.state import PlanItem, Progress
from research.models.documents import Collection
from research.models.drafts import DraftRevision
from research.models.fields import MessageField
from research.models.workers import SILENCE
from research.sources.web.scope import Scope

LONGEST_QUESTION = 10_000


class Status(models.TextChoices):
    QUEUED = "queued", _("Queued")
    RUNNING = "running", _("Running")
    WAITING = "waiting", _("Review plan")
    PAUSED = "paused", _("Paused")
    COMPLETE = "complete", _("Finished")
    PARTIAL = "partial", _("Partial")
    NO_EVIDENCE = "no_evidence", _("No evidence")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


UNDER_WAY = (Status.QUEUED, Status.RUNNING, Status.WAITING, Status.PAUSED)
FINISHED = (Status.COMPLETE, Status.PARTIAL)


class Query(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    # None for a run made on the command line before any account existed; admins own those.
    owner = models.ForeignKey("User", models.PROTECT, null=True, related_name="queries")
    is_inherited = models.BooleanField(default=False)  # from a deleted account
    question = models.TextField()
    request_digest = models.CharField(max_length=64, blank=True)  # to know the same form or API call again
    given = models.JSONField(default=list)  # the facts that the question itself states, which a report may cite
    title = models.CharField(max_length=300, blank=True)  # set by renaming
    planned_title = models.CharField(max_length=300, blank=True)
    depth = models.CharField(max_length=20)
    language = models.CharField(max_length=20, blank=True)

    use_web = models.BooleanField(default=True)
    web_scope = models.JSONField(default=dict)
    must_read = models.JSONField(default=list)
    collections = models.ManyToManyField(Collection, related_name="queries")

    # The latest pass's status, except that a later pass that fails leaves a finished report finished.
    status = models.CharField(max_length=20, choices=Status, default=Status.QUEUED)
    latest = models.ForeignKey("DraftRevision", models.SET_NULL, null=True, related_name="+")
    report = models.ForeignKey("DraftRevision", models.SET_NULL, null=True, related_name="+")
    answer = models.TextField(blank=True)
    deleted = models.DateTimeField(null=True)  # it can be brought back until it is purged
    version = models.PositiveIntegerField(default=0)  # rises with every change that a page could show
    created = models.DateTimeField(auto_now_add=True)
    updated = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        verbose_name_plural = "queries"

    def __str__(self) -> str:
        return self.title or self.planned_title or Truncator(" ".join(self.question.split())).chars(160)

    def get_absolute_url(self) -> str:
        return reverse("report", args=[self.pk])

    @classmethod
    def lock(cls, query_id: uuid.UUID) -> "Query":
        """Until the transaction ends. Rows that only point at the query can still be added meanwhile."""
        return cls.objects.select_for_update(no_key=True).get(pk=query_id)

    @cached_property
    def current_pass(self) -> "Pass":
        return self.passes.latest("pk")

    @property
    def scope(self) -> Scope:
        stored = self.web_scope
        allow, block = tuple(stored.get("allow", ())), tuple(stored.get("block", ()))
        return Scope(allow, block, stored.get("days"), stored.get("region", ""), tuple(stored.get("providers", ())))

    @property
    def given_facts(self) -> list[Fact]:
        return [Fact.model_validate(fact) for fact in self.given]

    @property
    def current_plan(self) -> list[PlanItem]:
        plan = self.plans.order_by("pk").last()
        return plan.items if plan else []

    @property
    def shown_revision(self) -> DraftRevision | None:
        """The draft while research goes on; afterwards the report, if there is one."""
        return self.latest if self.is_under_way else self.report or self.latest

    @property
    def answer_is_doubtful(self) -> bool:
        return bool(self.answer) and not (self.report and is_confirmed(self.answer, self.report.draft))

    @property
    def is_under_way(self) -> bool:
        return self.status in UNDER_WAY


class Pass(models.Model):
    """One stretch of research on a query."""

    class Kind(models.TextChoices):
        FIRST = "first"
        FOLLOW_UP = "follow_up"
        DEEPEN = "deepen"
        REFRESH = "refresh"
        MEND = "mend"  # after a source was excluded
        CHECK = "check"
        ASK = "ask"
        REVISE = "revise"

    query = models.ForeignKey(Query, models.CASCADE, related_name="passes")
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.FIRST)
    base_revision = models.PositiveIntegerField(default=0)  # the number of the revision that it began on
    method = models.PositiveSmallIntegerField(default=current_version)
    closed = models.JSONField(default=list)  # what it must not read, as whoever began it may not: `access.closed_to`
    options_data = models.JSONField()
    progress_data = models.JSONField(default=dict)
    status = models.CharField(max_length=20, choices=Status, default=Status.QUEUED, db_index=True)
    error = MessageField()
    notice = MessageField()  # why it is waiting just now
    resume_at = models.DateTimeField(null=True)  # set when an outage or a limit paused it, not a person

    payer = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+")  # whose limits it counts against
    max_tokens = models.PositiveIntegerField(null=True)
    max_cost = models.FloatField(null=True)
    max_seconds = models.PositiveIntegerField(null=True)
    calls = models.PositiveIntegerField(default=0)
    input_tokens = models.PositiveBigIntegerField(default=0)
    output_tokens = models.PositiveBigIntegerField(default=0)
    searches = models.PositiveIntegerField(default=0)
    cost = models.FloatField(default=0)
    seconds = models.FloatField(default=0)  # spent running, before `running_since`
    running_since = models.DateTimeField(null=True)

    watch = models.ForeignKey("Watch", models.SET_NULL, null=True, related_name="passes")  # which started it
    held_until = models.DateTimeField(null=True)  # while `redraft ask` works on it alone
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "passes"

    def __str__(self) -> str:
        return f"{self.kind} pass of {self.query_id}"

    @cached_property
    def options(self) -> Options:
        return Options.model_validate(self.options_data)

    @cached_property
    def progress(self) -> Progress:
        is_current = self.method == current_version()
        return (Progress.model_validate if is_current else Progress.of_another_version)(self.progress_data)

    def keeps_from(self, closed: Iterable[str]) -> bool:
        """Whether it reads none of these, so that someone who may not see them can direct it and see its answer."""
        return set(closed) <= set(self.closed)

    @property
    def instructions(self) -> list[str]:
        """Not those of a person who may not see all that it reads."""
        given = self.query.instructions.values_list("text", "closed")
        return [text for text, closed in given if self.keeps_from(closed)]

    @property
    def converses(self) -> bool:
        """Then it has an `exchange`."""
        return self.kind in (self.Kind.ASK, self.Kind.REVISE)

    @property
    def rechecks(self) -> list[str]:
        """The sentences that wait for the judge, also while the pass stands still."""
        wished = self.wishes.filter(kind="edit").values_list("ids", flat=True)
        return [*self.progress.rechecks, *(sentence_id for ids in wished for sentence_id in ids)]

    @property
    def can_resume(self) -> bool:
        if self.status == Status.NO_EVIDENCE:
            return bool(self.progress.dead_end) and self.progress.ending in ("cap", "nothing_new")
        return self.status in (Status.PAUSED, Status.FAILED)

    @property
    def other_troubles(self) -> list[str]:
        """Those that `error` does not spell out already."""
        return [trouble for trouble in self.progress.troubles if trouble not in self.error]

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    @property
    def elapsed(self) -> float:
        """Workers move `running_since` on every few seconds, so in a longer gap none was at work."""
        gap = timezone.now() - self.running_since if self.running_since else SILENCE
        return self.seconds + (max(0, gap.total_seconds()) if gap < SILENCE else 0)


class Wish(models.Model):
    """What a person, or a cap, asks of a pass. The method takes it up when the pass next advances."""

    research_pass = models.ForeignKey(Pass, models.CASCADE, related_name="wishes")
    kind = models.CharField(max_length=10)
    ids = models.JSONField(default=list)

    class Meta:
        ordering = ["pk"]
        verbose_name_plural = "wishes"

    def __str__(self) -> str:
        return self.kind
