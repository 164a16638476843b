"""Questions about a finished report, through the API's own routes."""

from pydantic import Field

from research.api import conversation
from research.api.conversation import Exchange, Question
from research.api.fields import Number
from research.api.guards import Call
from research.api.mcp.tool import OfReport
from research.refusal import Refused


class Asked(Question, OfReport):
    pass


class Entry(OfReport):
    number: Number = Field(description="As ask_report gave it")


def ask_report(request: Call, given: Asked) -> Exchange:
    """Answers a question about a finished report, with checked citations. The report stays as it is.

    If the status is still `queued` or `running`, call read_answer with the number, and do not ask again.
    """
    return Exchange(**conversation.ask_about(request, given.id, given))


def read_answer(request: Call, given: Entry) -> Exchange:
    """Gives the answer to a question that ask_report began, waiting for it for up to 50 seconds."""
    if not request.query.exchanges.filter(number=given.number).exists():
        raise Refused(f"The report has no question {given.number}. Use the number that ask_report gave.")
    conversation.wait_while_busy(query=given.id, exchange__number=given.number)
    return Exchange(**conversation.get_exchange(request, given.id, given.number))
