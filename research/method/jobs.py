"""Lets the method read as straight-line code although every call is a separate, durable job.

A flow (the plan, one question, one writer's turn) is replayed from its start whenever one of its jobs ends. Asking for
a result that is not there yet names the job and leaves the flow with `Waiting`. A key's first part names its flow.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
Inputs = dict[str, Any]


class Waiting(Exception):
    pass


class JobFailed(Exception):
    pass


class JobSpec(NamedTuple):
    key: str
    task: str  # a step's name, or a tool's
    inputs: Inputs


class Outcome(NamedTuple):
    finished: bool
    value: Any = None
    error: str = ""


def flow_of(key: str) -> str:
    return key.partition("/")[0]


class Jobs:
    def __init__(self, load: Callable[[str], Mapping[str, Outcome]], busy: Collection[str] = ()) -> None:
        """`load` gives one flow's jobs by key. `busy` names flows that are known to be waiting still."""
        self.ready: list[JobSpec] = []
        self._load = load
        self._busy = set(busy)
        self._flows: dict[str, dict[str, Outcome]] = {}

    def result(self, key: str, task: str, inputs: Callable[[], Inputs]) -> Any:
        flow = flow_of(key)
        if flow not in self._flows:
            self._flows[flow] = dict(self._load(flow))
        known = self._flows[flow]
        if key not in known:
            self.ready.append(JobSpec(key, task, inputs()))
            known[key] = Outcome(finished=False)
        if not known[key].finished:
            raise Waiting
        if known[key].error:
            raise JobFailed(known[key].error)
        return known[key].value

    def finishes(self, flow: str, replay: Callable[[], None]) -> bool:
        if flow not in self._busy:
            try:
                replay()
            except Waiting:
                self._busy.add(flow)
        return flow not in self._busy


def together(branches: Iterable[Callable[[], T]]) -> list[T]:
    """Runs branches in parallel and gives the results of those that succeed. It fails only if all do."""
    results, failure, waiting = [], None, False
    for branch in branches:
        try:
            results.append(branch())
        except Waiting:
            waiting = True
        except JobFailed as error:
            failure = error
    if waiting:
        raise Waiting
    if failure and not results:
        raise failure
    return results
