"""Puts runs through seeded kills and restarts of real processes, for the tests and for benchmarks/faults.py."""

import json
import random
import signal
import sqlite3
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field

from tests.processes import wait_for
from tests.standins.model import Refusal

SERVER_FAULTS = ("kill worker", "restart PostgreSQL", "restart Redis", "kill web", "stop worker")
EMBEDDED_FAULTS = ("kill serve", "stop serve", "interrupt serve")
_SIGNALS = {"kill": signal.SIGKILL, "stop": signal.SIGTERM, "interrupt": signal.SIGINT}
_FEWEST_CALLS_A_QUESTION = 5
_STALL_SECONDS = 300
_BEGIN = """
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
    outages: int = 0
    in_flight: int = 0  # model jobs that were in some worker's hands when a worker died
    slowest_stop: float = 0
    calls: int = 0
    repeated: int = 0
    complete: int = 0
    flaws: dict = field(default_factory=dict)
    log: str = ""


def _starts(worker):
    return worker.output.count("Working with")


class Chaos:
    """Faults are spaced by model calls, not by time, so all of them land while runs are under way on any machine."""

    def __init__(self, site, seed, longest_downtime=3):
        self.site, self.random, self.longest_downtime = site, random.Random(seed), longest_downtime
        self.outcome, self.answered, self.allowance, self.outage_ends = Outcome(), [], 0, 0
        site.standins.model.script = self._admit

    def _admit(self, request):
        if time.monotonic() < self.outage_ends:
            return Refusal(503, {"error": {"message": "Overloaded."}})
        self.answered.append(json.dumps(request.body, sort_keys=True))
        place = len(set(self.answered))
        while place > self.allowance:
            time.sleep(0.05)
        return None

    def run(self, runs, faults, questions=6, at_once=6):
        self.site.script(_BEGIN.format(runs=runs, questions=questions, at_once=at_once))
        self.workers = [self.site.start("worker") for _ in range(2)] if self.site.redis else []
        self.web = self.site.serve()
        wait_for(lambda: all(map(_starts, self.workers)), _STALL_SECONDS)
        spacing = runs * questions * _FEWEST_CALLS_A_QUESTION / faults
        try:
            for number, fault in enumerate(self._schedule(faults), 1):
                self.allowance = spacing * number
                wait_for(lambda: len(set(self.answered)) >= self.allowance - spacing / 2, _STALL_SECONDS)
                time.sleep(self.random.uniform(0, 0.5))
                self._strike(fault)
                if number % 10 == 1:
                    self.outage_ends, self.outcome.outages = time.monotonic() + 2, self.outcome.outages + 1
        finally:
            self.allowance = float("inf")
        wait_for(lambda: time.sleep(0.5) or not self._under_way(), _STALL_SECONDS + 10 * runs)
        return self._reckon()

    def _schedule(self, count):
        """Every kind comes once before any comes twice."""
        kinds = SERVER_FAULTS if self.site.redis else EMBEDDED_FAULTS
        return [kind for _ in range(count) for kind in self.random.sample(kinds, len(kinds))][:count]

    def _strike(self, fault):
        assert self._under_way(), "The runs ended before the faults did."
        self.outcome.faults[fault] += 1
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
        outcome.complete = len(self.site.sql("SELECT id FROM research_query WHERE status = 'complete'"))
        check = "import json\nfrom tests.operations.wholeness import flaws_of_all\nprint(json.dumps(flaws_of_all()))"
        outcome.flaws = json.loads(self.site.script(check))
        outcome.log = "".join(process.output for process in (*self.workers, self.web))
        return outcome
