"""Runs a query in a process of its own, which holds only the tables that it names and is ended at the limits."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import psutil

from research.sources.children import import_path
from research.sources.tables.results import QueryFailed
from research.sources.tables.table import Table

_POLL_SECONDS = 0.02
_LONGEST_QUERY = 20_000
_NEEDED_TO_START = ("SYSTEMROOT", "LD_LIBRARY_PATH")  # keys and passwords stay behind


class Limits(NamedTuple):
    seconds: float = 20
    megabytes: int = 500
    rows: int = 200
    characters: int = 100_000  # of a whole result
    places: int = 50  # of the rows behind it, for each table


LIMITS = Limits()


def run(sql: str, tables: list[Table], names: list[str], limits: Limits) -> dict[str, Any]:
    if len(sql) > _LONGEST_QUERY:
        raise QueryFailed(f"The query is longer than {_LONGEST_QUERY:,} characters. Shorten it.")
    with TemporaryDirectory(prefix="redraft-query-") as name:
        folder = Path(name)
        for number, table in enumerate(tables):
            (folder / f"{number}.csv").write_bytes(table.content)
        given = {table.name: {column.name: column.type for column in table.columns} for table in tables}
        (folder / "request").write_text(json.dumps({"sql": sql, "tables": given, "names": names} | limits._asdict()))
        environment = {key: os.environ[key] for key in _NEEDED_TO_START if key in os.environ} | import_path()
        command = (sys.executable, "-P", "-m", "research.sources.sql.engine")
        silent = subprocess.DEVNULL
        with subprocess.Popen(
            command, cwd=folder, env=environment, stdin=silent, stdout=silent, stderr=silent
        ) as child:
            try:
                _watch(child, limits)
            finally:
                child.kill()
        if child.returncode:
            raise QueryFailed("The engine stopped on this query. Write it in a simpler way.")
        reply = json.loads((folder / "reply").read_text())
    if "error" in reply:
        raise QueryFailed(reply["error"])
    return reply


def _watch(child: subprocess.Popen[bytes], limits: Limits) -> None:
    deadline = time.monotonic() + limits.seconds
    while time.monotonic() < deadline:
        with suppress(subprocess.TimeoutExpired):
            child.wait(_POLL_SECONDS)
            return
        # DuckDB's own limit leaves out what its functions allocate.
        with suppress(psutil.NoSuchProcess):
            if psutil.Process(child.pid).memory_info().rss > limits.megabytes * 2**20:
                raise QueryFailed(f"The query needs more than {limits.megabytes} MB of memory. Filter or group sooner.")
    raise QueryFailed(f"The query was stopped after {limits.seconds:g} seconds. Check its joins and any recursion.")
