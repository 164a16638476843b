"""The long rests of search providers, which all workers and commands share through the database."""

from datetime import UTC, datetime

from django.utils import timezone

from research.models import Pace
from research.sources.web.search import new_gates

GATES = new_gates()
_REST, _MENDED = "rest:", "mended"


def share_rests() -> None:
    rows = Pace.objects.filter(name__in=[_REST + name for name in GATES], next_turn__gt=timezone.now())
    known = {row.name: row.next_turn.timestamp() for row in rows}
    for name, gate in GATES.items():
        if until := gate.share(known.get(_REST + name, 0)):
            Pace.objects.update_or_create(name=_REST + name, defaults={"next_turn": datetime.fromtimestamp(until, UTC)})


def end_rest(name: str) -> None:
    """For a provider that has been seen to answer again."""
    Pace.objects.filter(name=_REST + name).delete()


def note_mended() -> None:
    """A person says that a fault is mended, so each provider and site that failed gets one more try."""
    Pace.objects.filter(name__startswith=_REST).delete()
    Pace.objects.update_or_create(name=_MENDED, defaults={"next_turn": timezone.now()})


def last_mended() -> datetime | None:
    return Pace.objects.filter(name=_MENDED).values_list("next_turn", flat=True).first()
