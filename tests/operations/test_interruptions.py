"""A run is interrupted at every job, in every way that a worker can die, and every task is delivered twice."""

from contextlib import suppress
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from research.engine import advancing, broker, execution, leases, settling, sweeper, tasks
from research.method.options import choose_options
from research.models import Job, Query, Status
from research.reports.as_json import run_as_json
from tests.driving import begin, research
from tests.operations.wholeness import flaws_of

pytestmark = pytest.mark.usefixtures("transactional_db")
EVOLVED = choose_options("quick", plan=(2, 1), question=(2, 0), answer=(2, 0), questions=2, at_once=1, words=200)


class Killed(BaseException):
    """No handler of the product's may catch it, as none would run in a killed process."""


class Broker:
    def __init__(self, monkeypatch):
        self.messages = 0
        monkeypatch.setattr(broker.app, "send_task", self.take)

    def take(self, name, **options):
        self.messages += 2

    def deliver_until_done(self, query):
        for _ in range(2000):
            if Query.objects.get(pk=query.pk).status != Status.RUNNING:
                return Query.objects.get(pk=query.pk)
            if not self.messages:
                sweeper.sweep()
            self.messages -= 1
            try:
                tasks.work()
            except Killed:
                self.messages = 0  # the broker went down too
                lapse_leases()
        raise AssertionError("The run never ended.")


def lapse_leases():
    leases.holdings.jobs.clear()
    Job.objects.filter(state=Job.State.RUNNING).update(lease_until=timezone.now() - timedelta(seconds=1))
    leases.reclaim_lapsed()


def at_each_job(monkeypatch, name, interruption):
    """Has `interruption(carry_on)` take the place of that step of `work_once`, the first time each job reaches it."""
    original, met = getattr(execution, name), set()

    def step(subject, *arguments):
        key = getattr(subject, "job", subject).key
        if key in met:
            return original(subject, *arguments)
        met.add(key)
        return interruption(lambda: original(subject, *arguments))

    monkeypatch.setattr(execution, name, step)
    return met


def die(*ignored, **also_ignored):
    raise Killed


def die_afterwards(carry_on):
    carry_on()
    raise Killed


def die_before_the_commit(carry_on):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(advancing, "_conclude", die)
        carry_on()


def come_back_from_the_dead(carry_on):
    """Another worker takes the job over and finishes it; then the first one turns up with its own result."""
    lapse_leases()
    with suppress(Killed):
        execution.work_once()
    carry_on()


def lose_the_database_once(carry_on):
    conclude = advancing._conclude

    def fail(*arguments):
        patch.setattr(advancing, "_conclude", conclude)
        raise OperationalError

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(advancing, "_conclude", fail)
        patch.setattr("research.connections._RETRY_SECONDS", 0)
        carry_on()


def gist(query):
    run = run_as_json(query)
    return [(row["kind"], row["text"]) for row in run["revisions"]], [row["answer"] for row in run["qa_pairs"]]


@pytest.mark.parametrize(
    ("step", "interruption", "costs_the_call"),
    [
        ("_perform", die, False),
        ("settle", die, True),
        ("settle", die_before_the_commit, True),
        ("settle", die_afterwards, False),
        ("settle", come_back_from_the_dead, True),
        ("settle", lose_the_database_once, False),
    ],
)
def test_a_run_comes_out_as_if_nothing_had_happened(standins, monkeypatch, step, interruption, costs_the_call):
    messages = Broker(monkeypatch)
    undisturbed = research(options=EVOLVED)
    calls = len(standins.model.calls)
    standins.model.calls.clear()

    interrupted = at_each_job(monkeypatch, step, interruption)
    query = messages.deliver_until_done(begin(options=EVOLVED))

    assert flaws_of(query) == []
    assert interrupted == set(query.current_pass.jobs.values_list("key", flat=True))
    assert gist(query) == gist(undisturbed)
    assert calls <= len(standins.model.calls) <= calls * (2 if costs_the_call else 1)


def test_a_job_that_kills_every_worker_ends_with_that_cause(standins, monkeypatch):
    monkeypatch.setattr(execution, "perform", die)
    query = Broker(monkeypatch).deliver_until_done(begin())
    assert query.status == Status.FAILED
    assert str(settling.KeepsCrashing()) in query.current_pass.error


def test_a_result_that_cannot_be_stored_fails_its_job_with_a_cause(standins, monkeypatch):
    monkeypatch.setattr(execution, "perform", lambda *arguments: object())
    query = Broker(monkeypatch).deliver_until_done(begin())
    assert query.status == Status.FAILED
    assert "unexpected error (TypeError)" in query.current_pass.error
