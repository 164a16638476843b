"""An installation under load: its processes, with the stand-ins in one of their own, and what they use."""

import json
import sys
import tempfile
from collections import Counter
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import psutil

from tests.processes import ROOT, Process, Site, wait_for
from tests.standins.server import StandIns

SIGN_IN = """
import json
from django.test import Client
from research.teams.tokens import issue_token
from research.models import Installation
Installation.objects.update(max_runs_per_person=None, max_tokens_per_person=None)
owner, client = User.objects.create_user("owner@example.com", is_admin=True), Client()
client.force_login(owner)
cookie = "sessionid=" + client.cookies["sessionid"].value
print(json.dumps({"Cookie": cookie, "Authorization": "Bearer " + issue_token(owner, "load")}))
"""


class LoadedSite(Site):
    def set_up(self, workers):
        """With no workers, it is embedded."""
        self.stand_in = None
        self.set_speed(10_000)
        if workers:
            self.use_server_mode()
        self.headers = json.loads(self.script(SIGN_IN))
        self.workers = [self.start("worker") for _ in range(workers)]
        self.web = self.serve()
        wait_for(lambda: len(self.sql("SELECT name FROM research_heartbeat")) == max(1, workers))

    def set_speed(self, speed):
        if self.stand_in:
            self.stand_in.kill()
        port = self.standins.server_port
        command = [sys.executable, "-m", "tests.standins", "--port", port, "--speed", speed]
        self.stand_in = Process(command, self.folder / "stand-in.log", port, cwd=ROOT)
        self.processes.append(self.stand_in)

    def parts(self):
        """Process ids by name."""
        own = {"web": [self.web], "workers": self.workers, "stand-in": [self.stand_in]}
        parts = {name: [process.popen.pid for process in processes] for name, processes in own.items() if processes}
        if self.postgres:
            postmaster = int((self.postgres.folder / "data" / "postmaster.pid").read_text().split()[0])
            parts |= {"PostgreSQL": [postmaster], "Redis": [self.redis.popen.pid]}
        return parts

    def cpu_seconds(self):
        used = Counter({"benchmark": sum(psutil.Process().cpu_times()[:2])})
        for name, pids in self.parts().items():
            for parent in map(psutil.Process, pids):
                for process in (parent, *parent.children(recursive=True)):
                    with suppress(psutil.NoSuchProcess):
                        used[name] += sum(process.cpu_times()[:4])
        return used

    def megabytes(self):
        parts = self.parts()
        sizes = {name: sum(psutil.Process(pid).memory_info().rss for pid in parts[name]) for name in ("web", "workers")}
        return {name: size / 2**20 for name, size in sizes.items()}

    def logged_errors(self):
        lines = (line for process in (self.web, *self.workers) for line in process.output.splitlines())
        return [line for line in lines if " ERROR " in line or " CRITICAL " in line]

    def revision_times(self):
        rows = self.sql("SELECT query_id, number, created FROM research_draftrevision")
        return {(_plain_id(query), number): timestamp(created) for query, number, created in rows}

    def run_times(self):
        """Of the runs that have stopped: the status, and the seconds from the start."""
        rows = self.sql("SELECT id, status, created, updated FROM research_query WHERE status <> 'running'")
        return {_plain_id(run): (status, timestamp(end) - timestamp(start)) for run, status, start, end in rows}


def _plain_id(value):
    return str(value).replace("-", "")


def timestamp(value):
    return (datetime.fromisoformat(value).replace(tzinfo=UTC) if isinstance(value, str) else value).timestamp()


@contextmanager
def loaded_site(workers):
    with StandIns() as address_only:
        pass
    with tempfile.TemporaryDirectory() as folder:
        site = LoadedSite(Path(folder), address_only)
        try:
            site.set_up(workers)
            yield site
        finally:
            site.close()
