"""One run of the speed benchmark: a new `redraft serve`, a reader on its socket, and the stand-in's own count."""

import json
import re
import tempfile
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import pairwise, starmap
from os.path import commonprefix
from pathlib import Path

import httpx2
import psutil
from websockets.sync.client import connect

from benchmarks.load_site import SIGN_IN, timestamp
from benchmarks.speed_chain import Link, longest_chain
from tests.processes import Site
from tests.standins.model import CHARACTERS_A_TOKEN, FIRST_TOKEN_SECONDS, TOKENS_A_SECOND
from tests.standins.replies import NUMBERED
from tests.standins.server import StandIns
from tests.standins.web import PAGE_SECONDS, SEARCH_SECONDS

QUESTION = "Should our city adopt heat pumps?"
_SHORTEST_CACHED = 1024  # tokens
_TYPING_SECONDS = 3  # between the server's start and the question
_SIGHTS = {
    "first words": re.compile(r'id="stream-[^"]+" hx-swap-oob="innerHTML">[^<]'),
    "first draft words": re.compile(r'id="stream-draft[^"]+" hx-swap-oob="innerHTML">[^<]'),
    "first draft": re.compile(r'id="revision-1"'),
}
_TOOL_SECONDS = {"survey": SEARCH_SECONDS, "search": SEARCH_SECONDS + PAGE_SECONDS}


@dataclass
class Measured:
    seconds: float
    cpu_seconds: float
    seen: dict  # seconds until each of _SIGHTS came over the socket
    calls: list
    searches: int
    chain: list

    @property
    def input_tokens(self):
        return sum(call.input_tokens for call in self.calls)

    @property
    def output_tokens(self):
        return sum(call.output_tokens for call in self.calls)

    @property
    def distinct_source_tokens(self):
        """Of the sources' sentences that reached the model, each counted once."""
        passages = (call.request.text_of("passages") for call in self.calls)
        return sum(map(len, {text for shown in passages for _, text in NUMBERED.findall(shown)})) // CHARACTERS_A_TOKEN

    @property
    def repeated_prefix_tokens(self):
        """The input that begins as some other call's does, counted once less than it occurs."""
        prompts = sorted(call.request.system + call.request.user for call in self.calls)
        shared = (commonprefix(pair) for pair in pairwise(prompts))  # noqa: RUF071  (these are no paths)
        return sum(map(len, shared)) // CHARACTERS_A_TOKEN

    @property
    def cacheable_tokens(self):
        """The input that begins as that of a call which had been read by then, where that is long enough to count."""
        prompts = [(call.started, call.request.system + call.request.user) for call in self.calls]

        def cached(started, prompt):
            read = (other for sent, other in prompts if sent + FIRST_TOKEN_SECONDS <= started)
            shared = (commonprefix([prompt, other]) for other in read)  # noqa: RUF071
            return max(map(len, shared), default=0) // CHARACTERS_A_TOKEN

        return sum(tokens for tokens in starmap(cached, prompts) if tokens >= _SHORTEST_CACHED)


def measure(speed, warm, **options):
    with (
        tempfile.TemporaryDirectory() as folder,
        StandIns(speed=100) as standins,
        closing(Site(Path(folder), standins)) as site,
    ):
        headers = json.loads(site.script(SIGN_IN))
        server = psutil.Process(site.serve().popen.pid)
        time.sleep(_TYPING_SECONDS)
        if warm:
            _watch(site, headers, {"question": "Are trams cheaper than buses?", "depth": "quick", "questions": 1})
        standins.set_speed(speed)
        standins.model.calls.clear()
        standins.web.requests.clear()
        cpu_before = sum(server.cpu_times()[:4])
        seconds, seen = _watch(site, headers, {"question": QUESTION} | options)
        cpu_seconds = sum(server.cpu_times()[:4]) - cpu_before
        searches = sum(path.startswith("/search") for path in standins.web.requests)
        chain = longest_chain(list(_links(site, standins.model.calls, speed)))
        return Measured(seconds, cpu_seconds, seen, standins.model.calls, searches, chain)


def _watch(site, headers, request):
    """Does what a browser does: asks, loads the report's page, and opens its socket."""
    seen = {}
    with httpx2.Client(base_url=site.url, headers=headers, trust_env=False, timeout=60) as http:
        asked = time.time()
        run = http.post("/api/v1/queries", json=request).raise_for_status().json()["id"]
        http.get(f"/reports/{run}/").raise_for_status()
    address = f"ws://127.0.0.1:{site.port}/ws/reports/{run}/"
    with connect(address, origin=site.url, additional_headers=headers, proxy=None, max_size=None) as socket:
        while True:
            with suppress(TimeoutError):
                while html := socket.recv(timeout=0.5):
                    seen = {name: time.time() - asked for name, sign in _SIGHTS.items() if sign.search(html)} | seen
            status, ended = site.sql("SELECT status, updated FROM research_query ORDER BY created DESC")[0]
            if status != "running":
                assert status == "complete", f"The run ended as {status}.\n{site.processes[-1].output}"
                return timestamp(ended) - asked, seen


def _links(site, calls, speed):
    jobs = site.sql(
        "SELECT key, task, run_after, finished, output_tokens FROM research_job "
        "WHERE research_pass_id = (SELECT max(id) FROM research_pass) AND finished IS NOT NULL"
    )
    assert sum(job[-1] for job in jobs) == sum(call.output_tokens for call in calls), "A call belongs to no job."
    for key, task, made, ended, tokens in jobs:
        seconds = FIRST_TOKEN_SECONDS + tokens / TOKENS_A_SECOND if tokens else _TOOL_SECONDS.get(task, 0)
        yield Link(key, timestamp(made), timestamp(ended), seconds / speed)
