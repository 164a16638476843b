"""Caps on tokens, money and time. A call reserves the most that it can use before it starts."""

from dataclasses import replace

from django.db import transaction
from django.db.models import Sum

from research.engine.endpoints import tariffs
from research.engine.leases import still_held
from research.llm.endpoint import Usage
from research.llm.errors import Interrupted
from research.llm.prices import Tariff
from research.models import Job, Pass, Query
from research.text.messages import Message

CLOSING_SHARE = 0.35  # of a time cap, kept for the questions in flight and the report
_ROOMS_LEFT = 2  # one call may think away at most half of what a cap has left


class OverCap(Exception):
    def __str__(self) -> str:
        return Message("cap_reached", "The run reached its cap. Ask again with a higher one for a fuller report.")


class CapIsHeld(Exception):
    """Calls in flight have reserved what is left, and will most likely give some back."""


def tokens_left(research_pass: Pass) -> int | None:
    """Money counts as the tokens that it would buy from the dearer model, at the mean of its two prices."""
    limits = [] if research_pass.max_tokens is None else [research_pass.max_tokens - research_pass.tokens]
    if research_pass.max_cost is not None and (price := max(sum(tariff.rates) / 2 for tariff in tariffs())):
        limits.append(int((research_pass.max_cost - research_pass.cost) / price))
    return min(limits, default=None)


def tariff_of(job: Job) -> Tariff:
    prices = tariffs(job.installation)
    return prices.fast if job.role == Job.Role.LIGHT else prices.main


def time_is_short(research_pass: Pass, share_left: float = CLOSING_SHARE) -> bool:
    cap = research_pass.max_seconds
    return cap is not None and research_pass.elapsed >= cap * (1 - share_left)


def reserve(job: Job, most: Usage, room: int) -> int:
    """Gives the room to think that the call may have: what it would like, or less near a cap."""
    if time_is_short(job.research_pass, share_left=0):
        raise OverCap
    if job.research_pass.max_tokens is None and job.research_pass.max_cost is None:
        return room
    tariff = tariff_of(job)
    with transaction.atomic():
        Query.lock(job.research_pass.query_id)
        research_pass = Pass.objects.get(pk=job.research_pass_id)

        def needs(room: int) -> tuple[int, float]:
            usage = replace(most, output_tokens=most.output_tokens + room)
            return usage.input_tokens + usage.output_tokens, tariff.cost(usage)

        while room and not _fits(research_pass, *needs(_ROOMS_LEFT * room)):
            room //= 2
        tokens, cost = needs(room)
        if not _fits(research_pass, tokens, cost):
            raise OverCap
        others = research_pass.jobs.exclude(pk=job.pk).filter(reserved__gt=0)
        held = others.aggregate(tokens=Sum("reserved", default=0), cost=Sum("reserved_cost", default=0))
        if not _fits(research_pass, tokens + held["tokens"], cost + held["cost"]):
            raise CapIsHeld
        if not still_held(job).update(reserved=tokens, reserved_cost=cost):  # nobody would ever give it back
            raise Interrupted
    return room


def _fits(research_pass: Pass, tokens: int, cost: float) -> bool:
    most_tokens, most_cost = research_pass.max_tokens, research_pass.max_cost
    if most_tokens is not None and research_pass.tokens + tokens > most_tokens:
        return False
    return most_cost is None or research_pass.cost + cost <= most_cost
