"""A query's findings, which every job's end needs. They are only ever added to, so each is parsed once a process."""

from datetime import datetime
from functools import lru_cache
from uuid import UUID

from research.evidence.facts import Finding
from research.models import Query

_QUERIES_KEPT = 32


def findings_of(query: Query) -> list[Finding]:
    """The time of a row tells it from one of the same number that was rolled back."""
    parsed = _parsed(query.pk)
    rows = list(query.qa_pairs.values_list("number", "created"))
    if missing := [number for number, created in rows if (number, created) not in parsed]:
        parsed |= {(pair.number, pair.created): pair.finding for pair in query.qa_pairs.filter(number__gte=missing[0])}
    return [parsed[row] for row in rows if row in parsed]


@lru_cache(maxsize=_QUERIES_KEPT)
def _parsed(query_id: UUID) -> dict[tuple[int, datetime], Finding]:
    return {}
