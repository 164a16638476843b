"""Gives the method what a person asked of a finished report, and stores what came of it."""

from research.method.state import Order, Response
from research.models import DraftRevision, Pass
from research.models.drafts import DRAFT_JSON
from research.reports.conversation import Conversation

_EARLIER_SHOWN = 6


def order_of(research_pass: Pass) -> Order | None:
    if not research_pass.converses:
        return None
    exchange, answers = research_pass.exchange, Conversation(research_pass.query, research_pass.closed).answers
    earlier = [section for answer in reversed(answers.values()) for section in answer.sections]
    material = answers[exchange.works_in].sections[0] if exchange.works_in else None
    return Order(
        id=f"answer{exchange.number}",
        text=exchange.text,
        is_question=exchange.is_question,
        selected=exchange.selected,
        material=material,
        earlier=earlier[:_EARLIER_SHOWN],
    )


def store(research_pass: Pass, response: Response) -> None:
    exchange = research_pass.exchange
    exchange.content = DRAFT_JSON.dump_python(response.answer, mode="json", exclude_defaults=True)
    exchange.notes = list(response.notes)
    own = research_pass.query.revisions.filter(number__gt=research_pass.base_revision, kind=DraftRevision.Kind.REWRITE)
    exchange.revision = own.last()
    exchange.save()
