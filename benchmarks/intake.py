"""Times a folder from upload to search: python -m benchmarks.intake FOLDER QUESTIONS [--copies 1 10] [--workers N]

A real installation is sent FOLDER's files one by one, as a browser sends them, while its pages are asked for.
QUESTIONS is a JSONL file whose rows each have a "question". Each size gets a new installation.
"""

import argparse
import json
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import httpx2
import psutil

from benchmarks.load_site import LoadedSite, loaded_site
from research.documents.disk import list_files

PAUSE_SECONDS = 0.25
SEARCH = """
import json, time
from pathlib import Path
from research.documents.retrieval import Indexes
times = []
for line in filter(bytes.strip, Path({questions!r}).read_bytes().splitlines()):
    began, cpu = time.perf_counter(), time.process_time()
    Indexes(Collection.objects.all()).search(json.loads(line)["question"], 10)
    times.append((time.perf_counter() - began, time.process_time() - cpu))
pages = sum(len(starts) or 1 for starts in Document.objects.values_list("page_starts", flat=True))
print(json.dumps([pages, times]))
"""


class Sample(NamedTuple):
    page_seconds: float
    megabytes: float


def megabytes(site: LoadedSite) -> float:
    """Of the site, its workers and all their children. Where the system can tell, a shared page counts once."""
    total = 0
    for parent in (psutil.Process(process.popen.pid) for process in (site.web, *site.workers)):
        for process in (parent, *parent.children(recursive=True)):
            with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
                memory = process.memory_full_info()
                total += getattr(memory, "pss", memory.rss)
    return total / 2**20


def send(client: httpx2.Client, collection: str, files: dict[str, Path], copies: int) -> None:
    page = f"/documents/{collection}/"
    client.get(page).raise_for_status()
    headers = {"HX-Request": "true", "X-CSRFToken": client.cookies["csrftoken"]}
    for copy in range(1, copies + 1):
        for name, path in files.items():
            body, named = {"files": ("file", path.read_bytes())}, {"paths": f"{copy}/{name}"}
            client.post(f"{page}files/", files=body, data=named, headers=headers).raise_for_status()


def watch(site: LoadedSite, client: httpx2.Client, page: str) -> Sample:
    began = time.perf_counter()
    client.get(page).raise_for_status()
    return Sample(time.perf_counter() - began, megabytes(site))


def spread(seconds: list[float]) -> str:
    ordered = sorted(1000 * one for one in seconds)
    high = ordered[int(0.95 * len(ordered))]
    return f"median {statistics.median(ordered):.0f} ms, 95th percentile {high:.0f}, slowest {ordered[-1]:.0f}"


def measure(files: dict[str, Path], questions: Path, copies: int, workers: int) -> float:
    """Gives the seconds until the last file was ready."""
    with loaded_site(workers) as site, ThreadPoolExecutor(1) as pool:
        cookies = dict([site.headers["Cookie"].split("=")])
        with httpx2.Client(base_url=site.url, cookies=cookies, timeout=120, trust_env=False) as client:
            made = client.post("/api/v1/collections", json={"name": "Room"}, headers=site.headers)
            collection = made.raise_for_status().json()["id"]
            page = f"/documents/{collection}/"
            idle = watch(site, client, page)
            began, cpu, samples = time.perf_counter(), site.cpu_seconds(), []
            sending = pool.submit(send, client, collection, files, copies)
            while not sending.done() or site.sql("SELECT 1 FROM research_upload WHERE state IN ('waiting', 'reading')"):
                samples.append(watch(site, client, page))
                time.sleep(PAUSE_SECONDS)
            seconds, cpu = time.perf_counter() - began, site.cpu_seconds() - cpu
            sending.result()
        states = dict(site.sql("SELECT state, COUNT(*) FROM research_upload GROUP BY state"))
        pages, searches = json.loads(site.script(SEARCH.format(questions=str(questions.resolve()))))
        print(f"{copies} × the folder: {states.get('ready', 0)} files ready, {states.get('refused', 0)} refused")
        print(f"  {pages:,} pages ready in {seconds:.0f} s ({cpu['web'] + cpu['workers']:.0f} s CPU)")
        print(f"  peak memory {max(one.megabytes for one in samples):.0f} MB, idle {idle.megabytes:.0f} MB")
        print(f"  the collection's page meanwhile: {spread([one.page_seconds for one in samples])}")
        wall, busy = (spread(list(times)) for times in zip(*searches, strict=True))
        print(f"  a search afterwards: {wall} (CPU {busy})")
        print(f"  errors logged: {len(site.logged_errors())}", flush=True)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--copies", type=int, nargs="+", default=[1, 10], help="each copy is read and indexed anew")
    parser.add_argument("--workers", type=int, default=0, help="run in server mode, with this many")
    options = parser.parse_args()
    files = list_files(options.folder).files
    if not files:
        parser.error(f"{options.folder} holds no file that can be read")
    first, *others = (measure(files, options.questions, copies, options.workers) for copies in options.copies)
    for copies, seconds in zip(options.copies[1:], others, strict=True):
        print(f"{copies / options.copies[0]:g} times the files took {seconds / first:.1f} times as long")


if __name__ == "__main__":
    main()
