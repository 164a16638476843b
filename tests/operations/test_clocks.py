"""The clock jumps, as this process sees it."""

from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from research.engine import caps, execution, leases, sweeper
from research.models import Heartbeat, Job, Pass, Status
from research.runs.starting import Caps
from research.tools import webcache
from tests.driving import begin, work
from tests.operations.wholeness import flaws_of
from tests.standins.model import Refusal

pytestmark = pytest.mark.usefixtures("db", "standins")


@pytest.fixture
def move_clock(monkeypatch):
    moves = []

    class Moved(datetime):
        @classmethod
        def now(cls, tz=UTC):
            return sum(moves, datetime.now(tz))

    monkeypatch.setattr(timezone, "datetime", Moved)
    return lambda **by: moves.append(timedelta(**by))


@pytest.mark.parametrize("is_swept_first", [True, False])
def test_a_suspend_does_not_use_up_a_cap_on_time(move_clock, is_swept_first):
    query = work(begin(limits=Caps(max_seconds=600)), until=lambda query: query.latest)
    move_clock(hours=8)
    if is_swept_first:
        sweeper.sweep()
    assert flaws_of(query := work(query)) == []
    assert query.current_pass.elapsed < 600


def test_the_cap_still_ends_a_long_call(move_clock):
    begin(limits=Caps(max_seconds=60))
    job = leases.claim()
    for _ in range(12):
        move_clock(seconds=5)
        sweeper.sweep()
    with pytest.raises(caps.OverCap):
        execution._look_up(job)


def test_ready_jobs_start_after_the_clock_is_set_back(move_clock):
    begin()
    sweeper.sweep()
    move_clock(hours=-1)
    assert not leases.claimable().exists()
    sweeper.sweep()
    assert execution.work_once()
    assert Pass.objects.get().elapsed >= 0


def test_a_worker_that_died_before_the_clock_was_set_back_is_found_out(move_clock):
    begin()
    job = leases.claim()
    leases.holdings.jobs.clear()
    Heartbeat.objects.create(name="dead:1", seen=timezone.now())
    for seconds in (-3600, 16):
        move_clock(seconds=seconds)
        sweeper.sweep()
    assert Job.objects.get(pk=job.pk).state == Job.State.READY
    assert not Heartbeat.alive().filter(name="dead:1").exists()


def test_a_run_that_an_outage_paused_does_not_wait_out_the_hour(standins, move_clock):
    standins.model.script = lambda request: Refusal(503)
    assert work(begin()).status == Status.PAUSED
    move_clock(hours=-1)
    sweeper.sweep()
    assert Pass.objects.get().status == Status.RUNNING


def test_a_sites_turns_keep_their_spacing(move_clock, monkeypatch):
    monkeypatch.setattr(webcache, "time", SimpleNamespace(sleep=(waits := []).append))
    webcache.wait_turn("example.com", 100)
    assert webcache.claim_turn("pages", 100)
    move_clock(hours=-1)
    for _ in range(2):
        webcache.wait_turn("example.com", 100)
    assert [round(wait / 100) for wait in waits] == [0, 1, 2]
    assert [webcache.claim_turn("pages", 100) for _ in range(2)] == [True, False]
