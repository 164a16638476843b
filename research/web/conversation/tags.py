from typing import Any

from django import template

from research.access import Access
from research.models import DraftRevision, Exchange
from research.models.queries import UNDER_WAY
from research.reports.conversation import Conversation
from research.web.live.prose import Prose

register = template.Library()


@register.simple_tag
def conversation_entries(access: Access) -> list[dict[str, Any]]:
    """The latest first."""
    said = Conversation(access.query, access.closed)
    exchanges = said.exchanges
    worked_in = {each.works_in for each in exchanges if each.revision and each.decision != "undone"}

    def entry(exchange: Exchange) -> dict[str, Any]:
        answer = said.answers[exchange.number]
        return {
            "exchange": exchange,
            "run": exchange.research_pass,
            "is_open": exchange.research_pass.status in UNDER_WAY,
            "html": Prose(said.citations).section(answer.sections[0]) if answer.claims else "",
            "references": said.references(exchange),
            "is_worked_in": exchange.number in worked_in,
        }

    return list(map(entry, reversed(exchanges)))


@register.simple_tag
def exchange_behind(access: Access, old: DraftRevision, new: DraftRevision) -> Exchange | None:
    """The instruction that turned one into the other."""
    is_one_step = new.kind == DraftRevision.Kind.REWRITE and old.number == new.number - 1
    exchange = access.query.exchanges.filter(revision=new).first() if is_one_step else None
    return exchange if exchange and exchange.research_pass.keeps_from(access.closed) else None
