"""Full-text search over questions, titles, drafts and the titles of cited sources."""

import re

from django.db.models import BooleanField, Q, QuerySet
from django.db.models.functions import Coalesce

from research.drafts.draft import Draft
from research.models import Query, SearchText
from research.reports.search_text import IN_HEADING, LONGEST_TERM, WORD, fold
from research.text.inline import plain

_SHORTEST_PREFIX = 3
_MOST_TERMS = 32


def search(queries: QuerySet[Query], words: str) -> QuerySet[Query]:
    """Those that have all the words: first the ones whose question or title has them, and then by date."""
    wanted = _wanted(words)
    if not wanted:
        return queries.none()
    in_heading = _has([(IN_HEADING + term, is_prefix) for term, is_prefix in wanted])
    return queries.filter(_has(wanted)).order_by(in_heading.desc(), "-updated", "pk")


def _has(terms: list[tuple[str, bool]]) -> Coalesce:
    """Wrapped so that it runs once into a hash. As a join, PostgreSQL may run it again for every report."""
    return Coalesce(Q(pk__in=SearchText.queries_with(terms)), False, output_field=BooleanField())


def best_sentence(draft: Draft, words: str) -> str:
    """The first sentence with the most of the words, or nothing if none has any."""
    wanted = [term for term, _ in _wanted(words)]
    hits = {claim.text: sum(map(fold(claim.text).__contains__, wanted)) for claim in draft.claims}
    best = max(hits, key=hits.__getitem__, default="")
    return plain(best) if hits.get(best) else ""


def _wanted(words: str) -> list[tuple[str, bool]]:
    """A word also finds longer ones that it begins, and an English plural finds its singular."""
    wanted: list[tuple[str, bool]] = []
    for match in WORD.finditer(fold(words)):
        word = match[0]
        if match[1]:
            wanted += [(word[start : start + 2], len(word) == 1) for start in range(max(1, len(word) - 1))]
        elif word[-1].isdigit() or len(word) < _SHORTEST_PREFIX:
            wanted.append((word[:LONGEST_TERM], False))
        else:
            wanted.append((re.sub("(?<=...)(ies|s)$", "", word)[:LONGEST_TERM], True))
    return list(dict.fromkeys(wanted))[:_MOST_TERMS]
