"""Starting a run, following it and cancelling it."""

from typing import Any
from uuid import UUID

from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from research.api import asking, conversation
from research.api.guards import Call
from research.api.mcp.tool import OfReport
from research.engine.forecast import forecast
from research.models import Query, Status
from research.runs import control
from research.teams.addresses import full_url

_NEXT = {
    Status.QUEUED: "Call follow_research.",
    Status.RUNNING: "Call follow_research.",
    Status.WAITING: "The person must review the plan at the url before it goes on.",
    Status.PAUSED: "The person can resume it at the url.",
}


class Brief(asking.Ask):
    evolve: SkipJsonSchema[dict[Any, Any]] = Field({}, max_length=0)  # many clients take no nested schema


class Followed(OfReport):
    wait: bool = Field(True, description="Whether to wait for the run to stop, for up to 50 seconds")


class Progress(BaseModel):
    id: UUID
    url: str = Field(description="Its page, for the person")
    status: Status
    stage: str | None = Field(description="While it runs: plan, draft, research or report")
    questions_answered: int
    questions_planned: int
    seconds_left: int | None = Field(description="An estimate")
    notice: str | None = Field(description="Why it waits, was paused or failed")
    has_report: bool
    next: str = Field(description="What to do now")


def start_research(request: Call, given: Brief) -> Progress:
    """Starts research on a question, and returns at once. Only `question` is needed; `depth` sets the time and cost.

    To research in the person's documents, give ids from list_collections. The web is then off, because search queries
    would draw on the documents: set `web` with them only if the person has agreed to that.
    """
    return _progress(request, asking.start(request, given).value["id"])


def follow_research(request: Call, given: Followed) -> Progress:
    """Says how far a run has come. It waits for the end first, so call it again at once while the run is `running`."""
    if given.wait:
        conversation.wait_while_busy(query=given.id)
    return _progress(request, given.id)


def cancel_research(request: Call, given: OfReport) -> Progress:
    """Ends a run, or the answering of a question, for good. A report that it had before stays."""
    control.cancel(given.id)
    return _progress(request, given.id)


def _progress(request: Call, query_id: UUID) -> Progress:
    query = Query.objects.get(pk=query_id)
    current, status = query.current_pass, Status(query.status)
    ahead, is_running = forecast(current), status == Status.RUNNING
    at_the_end = "Call read_report." if query.report_id else "It ended without a report. Tell the person why."
    return Progress(
        id=query.pk,
        url=full_url(query.get_absolute_url(), request),
        status=status,
        stage=ahead.stage if is_running else None,
        questions_answered=ahead.answered,
        questions_planned=ahead.questions,
        seconds_left=round(ahead.seconds_left) if is_running and ahead.seconds_left else None,
        notice=current.error or current.notice or None,
        has_report=bool(query.report_id),
        next=_NEXT.get(status, at_the_end),
    )
