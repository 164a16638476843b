"""Fair turns, the admin's limits, and what a waiting run is told."""

from datetime import timedelta

import pytest
from django.utils import timezone

from research.engine import execution, heartbeat, leases, sweeper
from research.engine.waiting import explain_waits
from research.models import Heartbeat, Installation, Job, Pass, Status
from research.runs import control
from research.tools.readiness import NotYet
from tests.driving import begin, work
from tests.operations.wholeness import flaws_of
from tests.standins.model import Refusal

pytestmark = pytest.mark.usefixtures("db", "standins")


def limit(**limits):
    Installation.objects.update_or_create(pk=1, defaults=limits)


def ago(**span):
    return timezone.now() - timedelta(**span)


def surveyed(**options):
    """A run whose next jobs need the model."""
    return work(begin(**options), until=lambda query: query.current_pass.jobs.filter(task="plan").exists())


def pass_of(query):
    return Pass.objects.get(query=query)


def test_a_quick_run_behind_ten_deep_ones_gets_the_next_free_slot():
    limit(max_model_calls=12)
    for _ in range(10):
        surveyed(depth="deep")
    held = list(iter(leases.claim, None))
    quick = surveyed()
    assert (len(held), len({job.research_pass_id for job in held}), leases.claim()) == (12, 10, None)
    Job.objects.filter(pk=held[-1].pk).update(state=Job.State.READY)
    assert leases.claim().research_pass.query == quick


def test_with_one_slot_runs_take_turns():
    limit(max_model_calls=1)
    deep, quick = begin(depth="deep"), begin()
    for _ in range(6):
        execution.work_once()
    turns = Job.objects.exclude(finished=None).order_by("finished").values_list("research_pass__query", flat=True)
    assert list(turns) == [deep.pk, quick.pk] * 3


def test_a_run_past_the_limit_on_calls_says_so_until_its_turn_comes():
    limit(max_model_calls=1)
    heartbeat.beat()
    first, second = surveyed(), surveyed()
    held = leases.claim()
    Job.objects.update(run_after=ago(seconds=5))
    explain_waits()
    assert pass_of(first).notice == ""
    assert "the limit on model calls is 1 at once" in pass_of(second).notice
    Job.objects.filter(pk=held.pk).delete()
    execution.work_once()
    assert pass_of(second).notice == ""


def test_a_run_says_when_no_worker_is_there():
    query = begin()
    Heartbeat.objects.create(name="gone", seen=ago(minutes=1), threads=8)
    Job.objects.update(run_after=ago(seconds=5))
    explain_waits()
    assert "no worker is running" in pass_of(query).notice


def test_a_run_past_its_owners_limit_waits_and_holds_up_nobody_else(owner, outsider):
    limit(max_runs_per_person=1)
    first, second, others = begin(owner), begin(owner), begin(outsider)
    sweeper.sweep()
    assert [pass_of(query).status for query in (first, second, others)] == ["running", "queued", "running"]
    assert "the limit is 1 at once" in pass_of(second).notice
    control.cancel(first.pk)
    sweeper.sweep()
    assert (pass_of(second).status, pass_of(second).notice) == ("running", "")


def test_a_job_can_wait_with_a_notice_and_no_fault(monkeypatch):
    def not_yet(*arguments):
        raise NotYet("Waiting for 2 files to be read.")

    query = surveyed()
    monkeypatch.setattr(execution, "perform", not_yet)
    execution.work_once()
    job = Job.objects.get(task="plan")
    assert (job.state, job.faults, job.run_after > timezone.now() - timedelta(seconds=60)) == ("ready", 0, True)
    assert pass_of(query).notice == "Waiting for 2 files to be read."


def test_a_long_outage_of_the_model_pauses_a_run_and_the_sweeper_resumes_it(standins):
    query = work(begin(), until=lambda query: query.latest)
    standins.model.script = lambda request: Refusal(503)
    query = work(query)
    assert (query.status, query.latest.number) == (Status.PAUSED, 1)
    standins.model.script = None
    Pass.objects.update(resume_at=ago(seconds=1))
    sweeper.sweep()
    assert flaws_of(work(query)) == []


def test_a_worker_never_takes_back_a_lease_that_it_holds_itself():
    begin()
    leases.claim()
    Job.objects.update(lease_until=ago(seconds=1))
    assert leases.reclaim_lapsed() == 0
    leases.holdings.jobs.clear()
    assert leases.reclaim_lapsed() == 1
