"""Follows a run from the terminal until it stops, working on it too in embedded mode."""

import signal
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from uuid import UUID

from django.conf import settings
from django.db import connection
from rich.console import Console
from rich.markup import escape
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from research.connections import outwait
from research.documents.folders import mirror
from research.engine.forecast import forecast
from research.engine.worker import start_lookout, start_worker
from research.exports.markdown import write_markdown
from research.management.base import INCOMPLETE, RedraftCommand
from research.models import Collection, Pass, Query, Status, User
from research.refusal import Refused
from research.reports.as_json import run_as_json
from research.reports.building import build_report
from research.runs import control

_EXIT_STATUS: dict[str, int] = {Status.COMPLETE: 0, Status.PARTIAL: INCOMPLETE, Status.NO_EVIDENCE: INCOMPLETE}
_STAGES = {"plan": "Planning", "draft": "Writing the first draft", "report": "Writing the report"}
console = Console(stderr=True, soft_wrap=True, markup=False, highlight=False, emoji=False)


def progress_display() -> Progress:
    columns = (SpinnerColumn(), BarColumn(20), TimeElapsedColumn(), TextColumn("{task.description}"))
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal, refresh_per_second=4)


def read_documents(path: Path, owner: User | None) -> Collection:
    if not path.expanduser().exists():
        raise Refused(f"There is no file or folder at {path}. Check the path given to --docs.")
    with progress_display() as display:
        task = display.add_task(escape(f"Reading {path}"))
        return mirror(path, owner, lambda done, count: display.update(task, completed=done, total=count), console.print)


def follow(query_id: UUID) -> Query:
    """Ctrl-C pauses the run."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if settings.EMBEDDED:
            start_worker(only_pass=Query.objects.get(pk=query_id).current_pass.pk)
        else:
            start_lookout()
        _watch(query_id)
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        connection.close()  # it may have been caught in mid-read, and then could not write
        with suppress(Refused):
            control.pause(query_id)
    return Query.objects.get(pk=query_id)


def _watch(query_id: UUID) -> None:
    said, version = "", -1
    with progress_display() as display:
        task = display.add_task("Starting", total=1)
        while True:
            query = outwait(partial(Query.objects.get, pk=query_id))
            if query.version != version:
                version, progress = query.version, outwait(partial(_describe, query))
                if progress is None:
                    return
                line, detail, share = progress
                display.update(task, completed=share, description=escape(line + detail))
                # A log gets a line for each stage and each tenth of a download, not for each percent.
                gist = line[:-2] if line.endswith("%") else line
                if not console.is_terminal and gist != said:
                    console.print(line + detail)
                said = gist
            time.sleep(0.15)


def _describe(query: Query) -> tuple[str, str, float] | None:
    """None once the run has stopped."""
    research_pass = query.current_pass
    if research_pass.status not in (Status.QUEUED, Status.RUNNING):
        return None
    ahead = forecast(research_pass)
    if research_pass.notice:
        return research_pass.notice, "", ahead.share
    if research_pass.converses:
        return "Answering" if research_pass.kind == Pass.Kind.ASK else "Revising", "", ahead.share
    line = _STAGES.get(ahead.stage) or f"Researching: {ahead.answered} of {ahead.questions} questions answered"
    left = f", about {max(1, round(ahead.seconds_left / 60))} min left" if ahead.seconds_left else ""
    return line, f" ({research_pass.tokens:,} tokens{left})", ahead.share


def print_outcome(
    command: RedraftCommand, query: Query, *, as_json: bool, save: Callable[[Query], None] | None = None
) -> int:
    """Gives the exit status."""
    research_pass = query.current_pass
    if as_json:
        command.print_json(run_as_json(query))
    elif query.report and not save:
        command.stdout.write(write_markdown(build_report(query, query.report)))
    if query.answer:
        console.print(f"Answer: {query.answer}{' (not confirmed)' if query.answer_is_doubtful else ''}")
    for message in filter(None, (research_pass.error, *research_pass.other_troubles)):
        console.print(message)
    if research_pass.can_resume:
        console.print(f"The run is {research_pass.status}. To go on: redraft resume {query.pk}")
    elif research_pass.status != Status.COMPLETE:
        console.print(f"The run ended as: {research_pass.get_status_display().lower()}.")
    if save and query.report:
        try:
            save(query)
        except (OSError, Refused) as error:
            console.print(f"The report could not be written ({error}). It is kept: redraft resume {query.pk}")
            return 1
    return _EXIT_STATUS.get(research_pass.status, 1)
