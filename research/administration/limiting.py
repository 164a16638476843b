"""Sets limits: the defaults for every person or team, or those of one."""

import re
import unicodedata
from collections.abc import Mapping
from decimal import Decimal

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from research.audit import Action, record
from research.engine import limits
from research.models import Installation, Pass, Status, Team, User
from research.refusal import Refused

NONE, DEFAULT = "none", "default"
_RANGES = {"dollars": (0, 10**9), "tokens": (0, 10**15), "runs": (1, 10_000)}
_AMOUNT = re.compile(r"(\d+|[1-9]\d{0,2}(?:[,_]\d{3})+)(\.\d+)?\s?([km]?)")  # "1,5" is refused, and not read as 15
_SCALES = {"": 1, "k": 1000, "m": 10**6}


def set_limits(holder: User | Team | str, typed: Mapping[str, str]) -> None:
    """`holder` is "person" or "team" for the defaults. Kinds that are left out of `typed` stay as they are."""
    typed = {kind: unicodedata.normalize("NFKC", text).strip().lower() or DEFAULT for kind, text in typed.items()}
    own = {kind: _amount(kind, text) for kind, text in typed.items() if text != DEFAULT}
    with transaction.atomic():
        if isinstance(holder, str):
            names = {kind: f"max_{kind}_per_{holder}" for kind in typed}
            values = {name: own.get(kind, getattr(Installation(), name)) for kind, name in names.items()}
            Installation.objects.filter(pk=Installation.current().pk).update(**values)
            whose: dict[str, object] = {"each": holder}
        else:
            holder.limits = {kind: most for kind, most in holder.limits.items() if kind not in typed} | own
            holder.save(update_fields=["limits"])
            whose = {"team" if isinstance(holder, Team) else "person": holder}
        shown = {kind: written(own[kind]) if kind in own else DEFAULT for kind in typed}
        record(Action.LIMITS_CHANGED, None, by=None, **whose, **shown)
    _wake_paused_runs()


def written(limit: float | None) -> str:
    """As `set_limits` reads it."""
    return NONE if limit is None else f"{Decimal(str(limit)).normalize():,f}"


def _amount(kind: str, text: str) -> float | None:
    if text == NONE:
        return None
    least, most = _RANGES[kind]
    if found := _AMOUNT.fullmatch(text.removeprefix("$") if kind == "dollars" else text):
        amount = Decimal(re.sub("[,_]", "", found[1]) + (found[2] or "")) * _SCALES[found[3]]
        if least <= amount <= most and kind == "dollars":
            return float(amount)
        if least <= amount <= most and amount == int(amount) and (found[3] or not found[2]):
            return int(amount)
    example = {"dollars": "12.50", "tokens": "20,000,000", "runs": "3"}[kind]
    raise Refused(
        _("“%(text)s” is no limit that can be set. Write a number from %(least)d, such as %(example)s, or “none”.")
        % {"text": text[:40], "least": least, "example": example}
    )


def _wake_paused_runs() -> None:
    """Those that a limit paused and that may now go on. The sweeper takes them up."""
    paused = Pass.objects.filter(status=Status.PAUSED, resume_at=limits.next_month())
    for payer in User.objects.filter(pk__in=paused.values("payer")):
        if not limits.why_barred(limits.allowances_of(payer)):
            paused.filter(payer=payer).update(resume_at=timezone.now())
