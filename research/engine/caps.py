"""Caps on tokens, money and time. A call reserves the most that it can use before it starts."""

from django.db import transaction
from django.db.models import Sum

from research.engine.leases import still_held
from research.llm.errors import Interrupted
from research.models import Installation, Job, Pass, Query
from research.text.messages import Message

CLOSING_SHARE = 0.35  # of a time cap, kept for the questions in flight and the report


class OverCap(Exception):
    def __str__(self) -> str:
        return Message("cap_reached", "The run reached its cap. Ask again with a higher one for a fuller report.")


class CapIsHeld(Exception):
    """Calls in flight have reserved what is left, and will most likely give some back."""


def tokens_left(research_pass: Pass, *, at_worst: bool = False) -> int | None:
    """Money counts as the tokens that it would buy: at the mean of the two prices, or at worst at the higher."""
    limits = [] if research_pass.max_tokens is None else [research_pass.max_tokens - research_pass.tokens]
    if research_pass.max_cost is not None:
        prices = Installation.current()
        if price := max(prices.cost(1, 0), prices.cost(0, 1)) if at_worst else prices.cost(0.5, 0.5):
            limits.append(int((research_pass.max_cost - research_pass.cost) / price))
    return min(limits, default=None)


def time_is_short(research_pass: Pass, share_left: float = CLOSING_SHARE) -> bool:
    cap = research_pass.max_seconds
    return cap is not None and research_pass.elapsed >= cap * (1 - share_left)


def reserve(job: Job, tokens: int) -> None:
    if time_is_short(job.research_pass, share_left=0):
        raise OverCap
    if job.research_pass.max_tokens is None and job.research_pass.max_cost is None:
        return
    with transaction.atomic():
        Query.lock(job.research_pass.query_id)
        research_pass = Pass.objects.get(pk=job.research_pass_id)
        left = tokens_left(research_pass, at_worst=True)
        held = research_pass.jobs.exclude(pk=job.pk).aggregate(tokens=Sum("reserved", default=0))["tokens"]
        if left is not None and tokens > left:
            raise OverCap
        if left is not None and tokens > left - held:
            raise CapIsHeld
        if not still_held(job).update(reserved=tokens):  # nobody would ever give such a reservation back
            raise Interrupted
