"""Limits on a person and on each of their teams: what they may spend in a month, and how many runs go at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.db.models import F, Q, Sum
from django.utils import timezone
from django.utils.translation import gettext

from research.models import Installation, Pass, Spending, Status, Team, User
from research.refusal import Refused
from research.text.messages import Message, joined, render

KINDS = ("dollars", "tokens", "runs")
_ADMINS_NAMED = 3


class OverLimit(Exception):
    """Its message says whose limit, and who can raise it."""


@dataclass(frozen=True)
class Allowance:
    """A limit of None is no limit."""

    holder: User | Team
    dollars: float | None
    tokens: int | None
    runs: int | None
    spent_dollars: float
    spent_tokens: int

    @property
    def is_team(self) -> bool:
        return isinstance(self.holder, Team)

    @property
    def reached(self) -> str:
        """The limit on spending that has been reached, in words, if one has."""
        if self.tokens is not None and self.spent_tokens >= self.tokens:
            return Message("amount_of_tokens", "%(count)s tokens", count=f"{self.tokens:,}")
        if self.dollars is not None and self.spent_dollars >= self.dollars:
            return f"${self.dollars:,.2f}"
        return ""

    @property
    def is_crowded(self) -> bool:
        payers = Q(payer__memberships__team=self.holder) if self.is_team else Q(payer=self.holder)
        return self.runs is not None and 0 < self.runs <= Pass.objects.filter(payers, status=Status.RUNNING).count()


def this_month() -> date:
    return timezone.localdate().replace(day=1)


def next_month() -> datetime:
    return timezone.make_aware(datetime.combine((this_month() + timedelta(days=31)).replace(day=1), time()))


def default_limits(scope: str, installation: Installation) -> dict[str, float | None]:
    """`scope` is "person" or "team"."""
    return {kind: getattr(installation, f"max_{kind}_per_{scope}") for kind in KINDS}


def allowances(
    people: Sequence[User] = (), teams: Sequence[Team] = (), installation: Installation | None = None
) -> list[Allowance]:
    installation = installation or Installation.current()
    rows = Spending.objects.filter(Q(team=None, payer__in=people) | Q(team__in=teams), month=this_month())
    spent: dict[tuple[str, int], tuple[float, int]] = {}
    for team, payer, dollars, tokens in rows.values_list("team", "payer").annotate(Sum("dollars"), Sum("tokens")):
        key = ("team", team) if team else ("person", payer)
        before = spent.get(key, (0, 0))
        spent[key] = (before[0] + dollars, before[1] + int(tokens))

    def of(scope: str, holder: User | Team) -> Allowance:
        limits = default_limits(scope, installation) | holder.limits
        dollars, tokens = spent.get((scope, holder.pk), (0, 0))
        return Allowance(holder, **limits, spent_dollars=dollars, spent_tokens=tokens)

    return [*(of("person", person) for person in people), *(of("team", team) for team in teams)]


def allowances_of(payer: User | None, installation: Installation | None = None) -> list[Allowance]:
    """Nothing limits the command line of an installation that has no account."""
    return allowances([payer], list(Team.objects.filter(memberships__user=payer)), installation) if payer else []


def why_barred(held_to: list[Allowance]) -> str:
    """Why no more may be spent, if that is so."""
    full = next((allowance for allowance in held_to if allowance.reached), None)
    if full is None:
        return ""
    day = next_month().date()
    if full.is_team:
        cause = Message(
            "team_limit",
            "The team “%(name)s” has reached its monthly limit of %(limit)s, until %(day)s.",
            name=full.holder,
            limit=full.reached,
            day=day,
        )
    else:
        cause = Message(
            "person_limit",
            "%(name)s has reached the monthly limit of %(limit)s, until %(day)s.",
            name=full.holder,
            limit=full.reached,
            day=day,
        )
    return joined(cause, who_can_raise())


def why_queued(held_to: list[Allowance]) -> str:
    full = next((allowance for allowance in held_to if allowance.is_crowded), None)
    if full is None:
        return ""
    if full.is_team:
        cause = Message(
            "queued_in_team",
            "Waiting for other runs of the team “%(name)s”: the limit is %(most)s at once.",
            name=full.holder,
            most=full.runs,
        )
    else:
        cause = Message("queued", "Waiting for your other runs: the limit is %(most)s at once.", most=full.runs)
    return joined(cause, who_can_raise())


def who_can_raise() -> str:
    admins = User.objects.filter(is_admin=True, is_active=True).order_by("pk").values_list("email", flat=True)
    return Message(
        "who_raises_limits",
        "An admin (%(admins)s) can raise limits, under Admin › Limits.",
        admins=", ".join(admins[:_ADMINS_NAMED]) or "redraft limits",
    )


def expect_may_spend(payer: User | None) -> None:
    if payer and not payer.is_active:
        raise Refused(gettext("The account %(email)s is disabled. An admin can enable it.") % {"email": payer})
    if reason := why_barred(allowances_of(payer)):
        raise Refused(render(reason, gettext))


def charge(research_pass: Pass, tokens: int, dollars: float) -> None:
    """To its payer, and to each team that they are in. The caller holds the query's lock, which guards these rows."""
    if not (research_pass.payer_id and (tokens or dollars)):
        return
    whose = {"research_pass": research_pass, "payer_id": research_pass.payer_id, "month": this_month()}
    if not Spending.objects.filter(**whose).update(tokens=F("tokens") + tokens, dollars=F("dollars") + dollars):
        teams = [None, *Team.objects.filter(memberships__user=research_pass.payer_id)]
        Spending.objects.bulk_create(Spending(**whose, team=team, tokens=tokens, dollars=dollars) for team in teams)
