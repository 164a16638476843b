"""Researches one large CSV file in a real installation, under caps on memory and time.

python -m benchmarks.large [--megabytes 47] [--most-memory 3000] [--most-minutes 20]
"""

import argparse
import csv
import random
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import httpx2
import psutil

from tests.processes import Site
from tests.standins.server import StandIns

QUESTION = "Which districts fitted heat pumps, and what did the work cost?"
WORDS = "heat pump boiler radiator meter survey grant fitted repaired quiet noisy roof loft wall tank pipe".split()  # noqa: SIM905
ACCOUNT = """
from django.test import Client
from research.teams.tokens import issue_token
(client := Client()).force_login(owner := User.objects.create_user("owner@example.com"))
print(issue_token(owner, "benchmark"), client.cookies["sessionid"].value)
"""


def write_orders(path: Path, megabytes: int) -> None:
    draw = random.Random(1)
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(("order", "date", "district", "cost", "note"))
        for number in range(10**9):
            day = f"2025-{draw.randint(1, 12):02}-{draw.randint(1, 28):02}"
            note = " ".join(draw.choices(WORDS, k=10))
            rows.writerow((number, day, f"District {draw.randint(1, 400)}", draw.randint(100, 20_000), note))
            if not number % 1000 and file.tell() >= megabytes * 10**6:
                return


class Meter:
    def __init__(self, process: psutil.Process, most_memory: int, most_minutes: int) -> None:
        self.process, self.most_memory, self.deadline = process, most_memory, time.monotonic() + 60 * most_minutes

    def stage(self, name: str, is_done: Callable[[], object]) -> None:
        began, cpu, own, together = time.monotonic(), sum(self.process.cpu_times()[:4]), 0, 0
        while True:
            has_ended, sizes = is_done(), self._megabytes()
            own, together = max(own, sizes[0]), max(together, sum(sizes))
            if together > self.most_memory or time.monotonic() > self.deadline:
                sys.exit(f"{name}: stopped at a cap, with {together} MB, of which {own} MB in `serve`")
            if has_ended:
                break
            time.sleep(0.2)
        spent = f"{time.monotonic() - began:.1f} s, {sum(self.process.cpu_times()[:4]) - cpu:.1f} s CPU"
        print(f"{name:<10}peak {own} MB in `serve`, {together} MB with its children; {spent}", flush=True)

    def _megabytes(self) -> list[int]:
        sizes = []
        for process in (self.process, *self.process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                sizes.append(process.memory_info().rss // 2**20)
        return sizes


def measure(site: Site, file: Path, most_memory: int, most_minutes: int) -> None:
    token, session = site.script(ACCOUNT).split()
    meter = Meter(psutil.Process(site.serve().popen.pid), most_memory, most_minutes)
    signed = {"Authorization": f"Bearer {token}", "Cookie": f"sessionid={session}"}
    with httpx2.Client(base_url=site.url, headers=signed, timeout=300, trust_env=False) as client:

        def api(method: str, path: str, **options: object) -> dict:
            return client.request(method, f"/api/v1{path}", **options).raise_for_status().json()

        collection = api("POST", "/collections", json={"name": "Orders"})["id"]
        meter.stage("idle", lambda: client.get("/").raise_for_status())
        with file.open("rb") as content:
            api("POST", f"/collections/{collection}/files", files={"files": content})
        meter.stage("indexing", lambda: site.sql("SELECT 1 FROM research_upload WHERE state IN ('ready', 'refused')"))
        asked = api("POST", "/queries", json={"question": QUESTION, "depth": "quick", "collections": [collection]})
        meter.stage("research", lambda: site.sql("SELECT 1 FROM research_query WHERE status <> 'running'"))
        run = api("GET", f"/queries/{asked['id']}")
        if run["status"] != "complete":
            sys.exit(f"The run ended as {run['status']}: {run['error']}")
        cited = next(sentence["id"] for sentence in run["sentences"] if sentence["citations"])
        card = f"/reports/{run['id']}/revisions/{len(run['revisions'])}/sentences/{cited}/"
        meter.stage("evidence", lambda: client.get(card).raise_for_status())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--megabytes", type=int, default=47)
    parser.add_argument("--most-memory", type=int, default=3000, help="in MB, of all processes together")
    parser.add_argument("--most-minutes", type=int, default=20)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, StandIns(speed=100) as standins:
        site, file = Site(Path(folder), standins), Path(folder) / "orders.csv"
        write_orders(file, given.megabytes)
        try:
            measure(site, file, given.most_memory, given.most_minutes)
        finally:
            site.close()


if __name__ == "__main__":
    main()
