"""The people of the load benchmark: they start runs, watch them over sockets, and read pages meanwhile."""

import asyncio
import random
import re
import time
import uuid
from collections import Counter

import httpx2
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

_REVISION = re.compile(r'data-revision="(\d+)"')
_ARRIVAL_SECONDS = 4  # over which the runs are started
_LINK_ARRIVAL_SECONDS = 10  # over which the holders of a link open it
_PAGES_A_RUN_A_SECOND = 0.2


class Crowd:
    def __init__(self, site, runs, sockets_a_run=5, by_link=False, **options):
        self.site, self.count, self.sockets_a_run, self.options = site, runs, sockets_a_run, options
        self.runs, self.errors, self.page_seconds, self.sightings, self.tasks = [], [], [], [], []
        self.random, self.by_link = random.Random(1), by_link

    def visit(self, patience, arrival=_ARRIVAL_SECONDS, linger=1.0):
        """Waits for the runs, but no longer than `patience` after the last began."""
        before, began = self.site.cpu_seconds(), time.monotonic()
        logged = len(self.site.logged_errors())
        asyncio.run(self._visit(patience, arrival, linger))
        self.seconds, self.cpu = time.monotonic() - began, Counter(self.site.cpu_seconds() - before)
        self.errors += self.site.logged_errors()[logged:]
        self.errors += [f"a run ended as {status}" for status, _ in self.ended.values() if status != "complete"]
        return self

    async def _visit(self, patience, arrival, linger):
        options = {"headers": self.site.headers, "timeout": 60, "trust_env": False, "verify": False}
        async with httpx2.AsyncClient(base_url=self.site.url, **options) as self.http:
            await asyncio.gather(*(self._ask(arrival * number / self.count) for number in range(self.count)))
            self._spawn(self._browse())
            give_up = time.monotonic() + patience
            while len(await self._ended()) < len(self.runs) and time.monotonic() < give_up:
                await asyncio.sleep(linger)
            self.stopped = time.time()
            await asyncio.sleep(linger)  # for the last revisions to arrive
            for task in self.tasks:
                task.cancel()
            await asyncio.gather(*self.tasks, return_exceptions=True)

    async def _ended(self):
        times = await asyncio.to_thread(self.site.run_times)
        self.ended = {run: times[run.hex] for run in self.runs if run.hex in times}
        return self.ended

    def _spawn(self, work):
        self.tasks.append(asyncio.create_task(work))

    async def _ask(self, delay):
        await asyncio.sleep(delay)
        # A topic of its own, so that no run finds its searches and pages in the cache.
        question = f"Should our city adopt heat pumps of type K{uuid.uuid4().hex[:8]}?"
        if reply := await self._request(
            "POST", "/api/v1/queries", {"question": question, "depth": "quick"} | self.options
        ):
            run = uuid.UUID(reply.json()["id"])
            self.runs.append(run)
            path = await self._share(run) if self.by_link else f"/reports/{run}/"
            for number in range(self.sockets_a_run):
                self._spawn(self._watch(run, path, number * _LINK_ARRIVAL_SECONDS * self.by_link / self.sockets_a_run))
            await self._read(path)

    async def _share(self, run):
        reply = await self._request("POST", f"/api/v1/queries/{run}/shares", {"follow": True})
        return httpx2.URL(reply.json()["url"]).path

    async def _watch(self, run, path, delay):
        await asyncio.sleep(delay)
        seen = {}
        self.sightings.append((run, time.time(), seen))
        address = f"ws{self.site.url.removeprefix('http')}/ws{path}"
        headers = {} if self.by_link else self.site.headers
        options = {"origin": self.site.url, "additional_headers": headers, "proxy": None, "max_size": None}
        try:
            async with connect(address, open_timeout=60, **options) as socket:
                async for html in socket:
                    if shown := _REVISION.search(html):  # a page may go straight to a later revision
                        seen |= dict.fromkeys(range(len(seen) + 1, int(shown[1]) + 1), time.time())
            self.errors.append("a socket was closed")
        except (OSError, WebSocketException) as error:
            self.errors.append(f"a socket met {error!r}")

    async def _browse(self):
        """Requests go out on time, whether or not earlier ones have been answered."""
        while True:
            await asyncio.sleep(self.random.expovariate(_PAGES_A_RUN_A_SECOND * self.count))
            report = f"/reports/{self.random.choice(self.runs)}/"
            self._spawn(self._read(self.random.choice(["/", report, report, f"{report}sources/"])))

    async def _read(self, path):
        started = time.monotonic()
        try:
            await self._request("GET", path)
        finally:  # one that is still unanswered at the end counts with its wait so far
            self.page_seconds.append(time.monotonic() - started)

    async def _request(self, method, path, body=None):
        try:
            return (await self.http.request(method, path, json=body)).raise_for_status()
        except httpx2.HTTPError as error:
            self.errors.append(f"{method} {path}: {error!r}")
            return None

    def push_seconds(self):
        """From the moment a revision's row was written, before its commit. One that never came counts as endless."""
        return [
            seen.get(number, float("inf")) - created
            for (revised, number), created in self.site.revision_times().items()
            for run, since, seen in self.sightings
            if revised == run.hex and since < created < self.stopped
        ]

    def slowest_run(self):
        return max(seconds for _, seconds in self.ended.values()) if len(self.ended) == self.count else float("inf")
