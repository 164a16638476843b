"""Which of the passages that match a query about equally are read first."""

import re
from datetime import date

from research.sources.web.scope import host_of
from research.text.titles import split_status
from research.text.words import overlap

_FIRST_HAND_SITE = re.compile(r"\.(gov|edu|int|mil)$|\.(gov|go|gouv|ac|edu)\.[a-z]{2}$|(^|\.)europa\.eu$")
_FIRST_HAND, _COPY, _NOT_IN_FORCE = 1.15, 0.7, 0.85
_NAMED = 0.5
_RECENT, _RECENT_YEARS = 0.1, 5


def is_primary(url: str) -> bool:
    return bool(_FIRST_HAND_SITE.search(host_of(url)))


def weight(query: str, title: str, address: str, published: date | None, *, is_copy: bool = False) -> float:
    """A factor for the scores of one source's passages. It is mild, so that the better match still wins."""
    factor = 1 + _NAMED * overlap(query, title)
    if published:
        years = max(0, (date.today() - published).days) / 365
        factor *= 1 + _RECENT * max(0, 1 - years / _RECENT_YEARS)
    if split_status(title)[1]:
        factor *= _NOT_IN_FORCE
    return factor * (_FIRST_HAND if is_primary(address) else 1) * (_COPY if is_copy else 1)
