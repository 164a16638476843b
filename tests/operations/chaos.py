"""Puts runs through seeded faults of real processes, for the tests and for benchmarks/faults.py."""

import json
import random
import signal
import sqlite3
import sys
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field
from itertools import cycle

import psycopg

from tests.processes import wait_for
from tests.standins.model import Refusal, Stream

SERVER_FAULTS = ("kill worker", "restart PostgreSQL", "restart Redis", "kill web", "stop worker")
SERVER_FAULTS += ("freeze worker", "fill disk", "fail model")
EMBEDDED_FAULTS = ("kill serve", "stop serve", "interrupt serve")
_SIGNALS = {"kill": signal.SIGKILL, "stop": signal.SIGTERM, "interrupt": signal.SIGINT}
_FEWEST_CALLS_A_QUESTION = 5
_STALL_SECONDS = 300
_MODEL_ERRORS = (
    Refusal(503, {"error": {"message": "Overloaded."}}),
    Refusal(429, {"error": {"message": "Slow down."}}, {"Retry-After": "1"}),
    Refusal(502, "<html>Bad gateway</html>"),
    Stream(["Cut off in the mid"], finish=None),
)
# While the sequence `disk` stands at 2, every write fails with a full disk's error. `claims` notes each job's states.
_TRIGGERS = """
CREATE SEQUENCE disk;
CREATE FUNCTION need_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    IF (SELECT last_value FROM disk) = 2 THEN RAISE disk_full; END IF;
    RETURN NULL;
END $$;
DO $$ DECLARE name text; BEGIN
    FOR name IN SELECT tablename FROM pg_tables WHERE tablename LIKE 'research%' LOOP
        EXECUTE format('CREATE TRIGGER room BEFORE INSERT OR UPDATE ON %I EXECUTE FUNCTION need_room()', name);
    END LOOP;
END $$;
CREATE TABLE claims (pass bigint, key text, state text, number serial);
CREATE FUNCTION note_claim() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO claims VALUES (NEW.research_pass_id, NEW.key, NEW.state);
    RETURN NULL;
END $$;
CREATE TRIGGER claims AFTER UPDATE ON research_job FOR EACH ROW WHEN (OLD.state <> NEW.state)
    EXECUTE FUNCTION note_claim();
"""
_REDONE = """
SELECT 1 FROM claims done JOIN claims again USING (pass, key)
WHERE done.state = 'done' AND again.state = 'running' AND again.number > done.number
"""
BEGIN = """
from research.models import Installation
from tests.driving import begin
Installation.objects.update(max_runs_per_person={at_once})
owner = User.objects.create_user("owner@example.com")
for number in range({runs}):
    begin(owner, f"Should district {{number}} adopt heat pumps?", questions={questions}, words=800)
"""


@dataclass
class Outcome:
    faults: Counter = field(default_factory=Counter)
    frozen_with_lock: int = 0
    in_flight: int = 0  # model jobs that were in some worker's hands when a worker died or froze
    slowest_stop: float = 0
    calls: int = 0
    repeated: int = 0
    redone: int = 0  # jobs that were taken up after their result had been saved
    complete: int = 0
    flaws: dict = field(default_factory=dict)
    log: str = ""


def _starts(worker):
    return worker.output.count("Working with")


def freeze_holding_a_lock(site, worker, patience=_STALL_SECONDS):
    """Keeps the lock under which jobs are claimed until the worker asks for it, and stops the worker just then."""
    waiting = f"""SELECT 1 FROM pg_stat_activity WHERE application_name LIKE 'redraft {worker.popen.pid}@%'
        AND wait_event_type = 'Lock' AND query LIKE '%research_installation%'"""
    with psycopg.connect(site.postgres.url) as database:
        database.execute("SELECT 1 FROM research_installation FOR UPDATE")
        deadline = time.monotonic() + patience
        while not (has_asked := bool(site.sql(waiting))) and time.monotonic() < deadline:
            time.sleep(0.1)
        worker.popen.send_signal(signal.SIGSTOP)
    return has_asked


class Chaos:
    """Faults are spaced by model calls, not by time, so all of them land while runs are under way on any machine."""

    def __init__(self, site, seed, longest_downtime=3, kinds=()):
        self.site, self.random, self.longest_downtime = site, random.Random(seed), longest_downtime
        self.outcome, self.answered, self.allowance, self.outage_ends = Outcome(), [], 0, 0
        self.kinds = kinds or (SERVER_FAULTS if site.redis else EMBEDDED_FAULTS)
        self.model_errors = cycle(_MODEL_ERRORS)
        self.hindrances = {"freeze worker": self._freeze, "fill disk": self._fill_disk, "fail model": self._fail_model}
        site.standins.model.script = self._admit

    def _admit(self, request):
        if time.monotonic() < self.outage_ends:
            return next(self.model_errors)
        self.answered.append(json.dumps(request.body, sort_keys=True))
        place = len(set(self.answered))
        while place > self.allowance:
            time.sleep(0.05)
        return None

    def run(self, runs, faults, questions=6, at_once=6):
        self.site.script(BEGIN.format(runs=runs, questions=questions, at_once=at_once))
        if self.site.postgres:
            with psycopg.connect(self.site.postgres.url) as database:
                database.execute(_TRIGGERS)
        self.workers = [self.site.start("worker") for _ in range(2)] if self.site.redis else []
        self.web = self.site.serve()
        wait_for(lambda: all(map(_starts, self.workers)), _STALL_SECONDS)
        spacing = runs * questions * _FEWEST_CALLS_A_QUESTION / faults
        try:
            for number, fault in enumerate(self._schedule(faults), 1):
                self.allowance = spacing * number
                wait_for(lambda: len(set(self.answered)) >= self.allowance - spacing / 2, _STALL_SECONDS)
                time.sleep(self.random.uniform(0, 0.5))
                assert self._under_way(), "The runs ended before the faults did."
                self.outcome.faults[fault] += 1
                print(f"{number}: {fault}, after {len(self.answered)} calls", file=sys.stderr)
                if fault in self.hindrances:
                    self.allowance += spacing / 2  # so that calls end, and others start, while it lasts
                    self.hindrances[fault]()
                else:
                    self._strike(fault)
        finally:
            self.allowance = float("inf")
        wait_for(lambda: time.sleep(0.5) or not self._under_way(), _STALL_SECONDS + 10 * runs)
        return self._reckon()

    def _schedule(self, count):
        """Every kind comes once before any comes twice."""
        return [kind for _ in range(count) for kind in self.random.sample(self.kinds, len(self.kinds))][:count]

    def _freeze(self):
        """Now and then for longer than a lease, so that it wakes with results that another has taken over."""
        victim = self.random.choice(self.workers)
        self.outcome.frozen_with_lock += freeze_holding_a_lock(self.site, victim, patience=3)
        self.outcome.in_flight += len(self._in_flight())
        time.sleep(self.random.uniform(0, 8 * self.longest_downtime))
        victim.popen.send_signal(signal.SIGCONT)

    def _fill_disk(self):
        self.site.sql("SELECT setval('disk', 2)")
        time.sleep(self.random.uniform(0, 8 * self.longest_downtime))
        self.site.sql("SELECT setval('disk', 1)")

    def _fail_model(self):
        self.outage_ends = time.monotonic() + 2

    def _strike(self, fault):
        how, what = fault.split()
        victim = {"PostgreSQL": self.site.postgres, "Redis": self.site.redis}.get(what, self.web)
        if what == "worker":
            victim = self.random.choice(self.workers)
        if how == "restart":
            victim.kill()
        else:
            self._end(victim, _SIGNALS[how], does_work=what != "web")
        time.sleep(self.random.uniform(0, self.longest_downtime))
        if what == "serve" and not self.longest_downtime:  # as if it had stayed down until its leases lapsed
            with closing(sqlite3.connect(self.site.folder / "data" / "redraft.sqlite3")) as database, database:
                database.execute("UPDATE research_job SET lease_until = run_after")
        starts = _starts(victim) if what == "worker" else None
        victim.start()
        wait_for(lambda: starts is None or _starts(victim) > starts, _STALL_SECONDS)

    def _end(self, process, number, does_work):
        assert process.popen.poll() is None, f"It had died by itself:\n{process.output}"
        held = self._in_flight()
        sent = time.monotonic()
        process.popen.send_signal(number)
        held |= self._in_flight()
        process.popen.wait(30)
        self.outcome.slowest_stop = max(self.outcome.slowest_stop, time.monotonic() - sent)
        self.outcome.in_flight += len(held | self._in_flight()) * does_work

    def _in_flight(self):
        return set(self.site.sql("SELECT id FROM research_job WHERE state = 'running' AND role <> 'tool'"))

    def _under_way(self):
        return self.site.sql("SELECT id FROM research_pass WHERE status IN ('queued', 'running', 'paused')")

    def _reckon(self):
        outcome = self.outcome
        outcome.calls = len(set(self.answered))
        outcome.repeated = len(self.answered) - outcome.calls
        outcome.redone = len(self.site.sql(_REDONE)) if self.site.postgres else 0
        outcome.complete = len(self.site.sql("SELECT id FROM research_query WHERE status = 'complete'"))
        check = "import json\nfrom tests.operations.wholeness import flaws_of_all\nprint(json.dumps(flaws_of_all()))"
        outcome.flaws = json.loads(self.site.script(check))
        outcome.log = "".join(process.output for process in (*self.workers, self.web))
        return outcome
