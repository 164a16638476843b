"""A job belongs to one worker at a time, and one that has lost it can change nothing."""

from datetime import timedelta

import pytest
from django.utils import timezone

from research.engine import caps, leases
from research.engine.settling import Attempt, settle
from research.llm.endpoint import Usage
from research.llm.errors import Interrupted
from research.models import Job
from research.runs.starting import Caps
from tests.driving import begin


@pytest.fixture
def job(db, standins):
    """The run's only job so far, claimed."""
    begin(limits=Caps(max_tokens=50_000))
    return leases.claim()


def run_out():
    Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))


def seen_from_another_process(monkeypatch):
    monkeypatch.setattr(leases, "holdings", leases.Holdings())


def pass_to_another_worker(monkeypatch):
    run_out()
    seen_from_another_process(monkeypatch)
    assert leases.reclaim_lapsed() == 1
    return leases.claim()


def test_a_job_whose_lease_stands_is_not_taken(job, monkeypatch):
    seen_from_another_process(monkeypatch)
    assert (leases.reclaim_lapsed(), leases.claim()) == (0, None)


def test_a_living_worker_renews_its_lease(job, monkeypatch):
    run_out()
    leases.renew()
    seen_from_another_process(monkeypatch)
    assert leases.reclaim_lapsed() == 0


def test_of_two_workers_that_chose_one_job_only_the_first_gets_it(job, monkeypatch):
    monkeypatch.setattr(leases, "_fairest", lambda installation: job.pk)
    assert leases.claim() is None
    assert Job.objects.get().lease == job.lease


def test_a_late_result_is_dropped_while_another_worker_has_the_job(job, monkeypatch):
    taken_over = pass_to_another_worker(monkeypatch)
    settle(Attempt(job, result={"late": True}))
    assert Job.objects.values_list("state", "lease", "result").get() == ("running", taken_over.lease, None)


def test_a_worker_that_lost_its_job_reserves_nothing_and_makes_no_call(job, monkeypatch):
    pass_to_another_worker(monkeypatch)
    with pytest.raises(Interrupted):
        caps.reserve(job, Usage(1, 40_000), 0)
    assert Job.objects.get().reserved == 0
