"""A small run with the services that are set, made as a person would make it."""

import json
import subprocess
import sys

from research.operations.diagnosis import Result

_QUESTION = "What does published research say about how efficient heat pumps are in cold climates?"
_SMALL = ("--depth", "quick", "--questions", "2", "--words", "300", "--max-minutes", "10", "--json")


def try_run() -> Result:
    """In a process of its own, as `ask` ends the one that it runs in."""
    command = [sys.executable, "-c", "from config.cli import main; main()", "ask", _QUESTION, *_SMALL]
    ended = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
    try:
        run = json.loads(ended.stdout)
    except ValueError:
        return Result(False, f"The run did not start. {ended.stderr[-400:]}")
    if run["status"] != "complete":
        return Result(False, f"Run {run['id']} ended as {run['status']}. {run['error'] or 'Its page says why.'}")
    cited = {quote["source_id"] for sentence in run["sentences"] for quote in sentence["citations"]}
    asked = ", ".join(dict.fromkeys(search["provider"] for search in run["searches"])) or "the cache"
    return Result(True, f"Run {run['id']} cites {len(cited)} sources from {asked}, in {run['usage']['calls']} calls.")
