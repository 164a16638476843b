"""Claims jobs fairly, and keeps or gives back this process's hold on them."""

import logging
import threading
import time
import uuid
from collections import Counter
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F, OuterRef, QuerySet, Subquery
from django.utils import timezone

from research.connections import DATABASE_DOWN, release_connection
from research.engine.endpoints import configured_endpoints
from research.llm.builtin.status import runs_elsewhere
from research.method import current_version
from research.models import Installation, Job, Pass, Status
from research.space import has_room

log = logging.getLogger(__name__)
LEASE = timedelta(seconds=15)
_RENEW_AFTER = timedelta(seconds=3)


class Holdings:
    """What this process holds."""

    def __init__(self) -> None:
        self.jobs: dict[uuid.UUID | None, Job] = {}  # by lease
        self.only_pass: int | None = None  # `redraft ask` works on its own run alone
        self.stopping = False
        self.writing = threading.Lock()  # threads queue here, where they hold no connection
        self._unwanted: set[uuid.UUID | None] = set()
        self._looked = time.monotonic()

    def is_wanted(self, job: Job) -> bool:
        """Whether its run still runs and its lease still stands. One query a second answers for all threads."""
        if time.monotonic() - self._looked >= 1:
            self._looked, held = time.monotonic(), set(self.jobs)
            wanted = _leased(held).filter(research_pass__status=Status.RUNNING)
            with suppress(*DATABASE_DOWN):  # a database that is restarting is no reason to throw a paid call away
                self._unwanted = held - set(wanted.values_list("lease", flat=True))
            release_connection()
        return job.lease not in self._unwanted


holdings = Holdings()


def claimable() -> QuerySet[Job]:
    now = timezone.now()
    ready = Job.objects.filter(
        state=Job.State.READY, run_after__lte=now, research_pass__status=Status.RUNNING, method=current_version()
    )
    if holdings.only_pass:
        return ready.filter(research_pass=holdings.only_pass)
    return ready.exclude(research_pass__held_until__gt=now)


def model_slots(installation: Installation) -> int:
    return installation.max_model_calls if configured_endpoints(installation) else 1


def claim() -> Job | None:
    """The oldest ready job of the run that has the fewest running, if a model slot is free for it."""
    lease = uuid.uuid4()
    with holdings.writing:
        if holdings.stopping or not has_room():
            return None
        with transaction.atomic():
            installation = Installation.current(lock=True)  # the lock keeps the limit exact across workers
            if (job_id := _fairest(installation)) is None:
                return None
            fairest = Job.objects.filter(pk=job_id, state=Job.State.READY)
            if not fairest.update(state=Job.State.RUNNING, lease=lease, lease_until=timezone.now() + LEASE):
                return None
            job = Job.objects.select_related("research_pass__query", "research_pass__payer").get(pk=job_id)
        job.installation = installation
        holdings.jobs[lease] = job
    return job


def _fairest(installation: Installation) -> int | None:
    is_out_of_reach = not configured_endpoints(installation) and runs_elsewhere(settings.MODEL_DIR)
    slots = 0 if is_out_of_reach else model_slots(installation)
    either = claimable() | Job.objects.filter(state=Job.State.RUNNING)
    jobs = list(either.order_by("-pk").values_list("pk", "research_pass", "state", "role"))
    running = [(research_pass, role) for _, research_pass, state, role in jobs if state == Job.State.RUNNING]
    has_slot = sum(role != Job.Role.TOOL for _, role in running) < slots
    oldest = {
        research_pass: pk
        for pk, research_pass, state, role in jobs
        if state == Job.State.READY and (has_slot or role == Job.Role.TOOL)
    }
    if not oldest:
        return None
    load = Counter(research_pass for research_pass, _ in running)
    least = min(load[research_pass] for research_pass in oldest)
    return oldest[_served_longest_ago([research_pass for research_pass in oldest if load[research_pass] == least])]


def _served_longest_ago(passes: list[int]) -> int:
    if len(passes) == 1:
        return passes[0]
    latest = Job.objects.filter(research_pass=OuterRef("pk"), finished__isnull=False).order_by("-finished")
    served = Subquery(latest.values("finished")[:1])
    return Pass.objects.filter(pk__in=passes).order_by(served.asc(nulls_first=True), "pk").values_list("pk")[0][0]


def still_held(job: Job) -> QuerySet[Job]:
    """The job's row, unless its lease has passed to another worker."""
    return Job.objects.filter(pk=job.pk, lease=job.lease, state=Job.State.RUNNING)


def renew() -> None:
    until = timezone.now() + LEASE
    _leased(set(holdings.jobs)).filter(lease_until__lt=until - _RENEW_AFTER).update(lease_until=until)
    if holdings.only_pass:
        Pass.objects.filter(pk=holdings.only_pass).update(held_until=until)


def release_all() -> None:
    """On the way out, so that the next start need not wait for leases to lapse."""
    holdings.stopping = True
    with holdings.writing:
        _leased(set(holdings.jobs)).update(state=Job.State.READY, lease=None, reserved=0)
    Pass.objects.filter(pk=holdings.only_pass or 0).update(held_until=timezone.now())


def reclaim_lapsed() -> int:
    lapsed = Job.objects.filter(state=Job.State.RUNNING, lease_until__lt=timezone.now())
    lapsed = lapsed.exclude(lease__in=set(holdings.jobs))
    names = list(lapsed.values_list("research_pass__query", "key"))
    for query_id, key in names:
        log.info("run=%s job=%s lost its worker, and is ready again", query_id, key)
    return lapsed.update(state=Job.State.READY, lease=None, reserved=0, lapses=F("lapses") + 1) if names else 0


def _leased(leases: set[uuid.UUID | None]) -> QuerySet[Job]:
    return Job.objects.filter(state=Job.State.RUNNING, lease__in=leases)
