"""What the installation has used, what waits, and what failed: the figures of the admin's page."""

from datetime import timedelta
from functools import cached_property
from typing import Any

from django.db.models import Count, F, Max, Q, QuerySet, Sum
from django.db.models.functions import TruncDate
from django.utils import timezone

from research.engine.leases import model_slots
from research.models import Heartbeat, Installation, Job, Pass, Status

LISTED = 50
_TOTALS = {
    "runs": Count("pk"),
    "model_calls": Sum("calls", default=0),
    "tokens": Sum(F("input_tokens") + F("output_tokens"), default=0),
    "web_searches": Sum("searches", default=0),
    "money": Sum("cost", default=0),
}


class Usage:
    """Of the passes that began in the last `days` days, today included."""

    def __init__(self, days: int) -> None:
        self.days = [timezone.localdate() - timedelta(days=back) for back in reversed(range(days))]
        self.passes = Pass.objects.filter(created__date__gte=self.days[0])

    @cached_property
    def total(self) -> dict[str, Any]:
        return self.passes.aggregate(**_TOTALS)

    @cached_property
    def by_person(self) -> list[Any]:
        people = self.passes.values(email=F("query__owner__email")).annotate(**_TOTALS)
        return list(people.order_by(F("tokens").desc()))

    @cached_property
    def by_day(self) -> list[dict[str, Any]]:
        rows = self.passes.values(day=TruncDate("created")).annotate(spent=_TOTALS["tokens"])
        tokens = {row["day"]: row["spent"] for row in rows}
        return [{"day": day, "tokens": tokens.get(day, 0)} for day in self.days]

    @cached_property
    def failed_runs(self) -> list[Pass]:
        return list(_listed(self.passes.filter(status=Status.FAILED).order_by("-pk")))

    @cached_property
    def failed_steps(self) -> list[Any]:
        """By cause. Most of these cost a run one variant or one search, and no more."""
        failed = Job.objects.filter(state=Job.State.FAILED, finished__date__gte=self.days[0])
        causes = failed.values("error").annotate(count=Count("pk"), last=Max("finished"))
        return list(causes.order_by("-count", "-last")[:LISTED])


class Queue:
    """The present moment."""

    def __init__(self) -> None:
        self.installation = Installation.current()
        self.workers = list(Heartbeat.alive().order_by("name"))
        self.slots = model_slots(self.installation)
        self.calls = Job.objects.filter(state=Job.State.RUNNING).exclude(role=Job.Role.TOOL).count()
        self.ready = Job.objects.filter(state=Job.State.READY, research_pass__status=Status.RUNNING).count()
        under_way = Pass.objects.filter(Q(status__in=[Status.RUNNING, Status.QUEUED]) | Q(resume_at__isnull=False))
        self.run_count = under_way.count()
        steps = {state: Count("jobs", filter=Q(jobs__state=state)) for state in ("running", "ready")}
        self.runs = list(_listed(under_way.annotate(**steps).order_by("pk")))


def _listed(passes: QuerySet[Pass]) -> QuerySet[Pass]:
    return passes.select_related("query__owner").defer("progress_data", "options_data")[:LISTED]
