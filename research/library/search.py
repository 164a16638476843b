"""Full-text search over questions, titles, drafts and the titles of cited sources."""

from django.db.models import BooleanField, Q, QuerySet
from django.db.models.functions import Coalesce

from research.drafts.draft import Draft
from research.models import Query, SearchText
from research.models.library import Forms
from research.reports.search_text import IN_HEADING
from research.text.inline import plain
from research.text.search_words import Word, words_sought
from research.text.word_forms import fold

_SHORTEST_PREFIX = 3
_MOST_TERMS = 32


def search(queries: QuerySet[Query], words: str) -> QuerySet[Query]:
    """Those that have all the words: first the ones whose question or title has them, and then by date."""
    wanted = _wanted(words)
    if not wanted:
        return queries.none()
    in_heading = _has([tuple((IN_HEADING + term, is_prefix) for term, is_prefix in forms) for forms in wanted])
    return queries.filter(_has(wanted)).order_by(in_heading.desc(), "-updated", "pk")


def _has(words: list[Forms]) -> Coalesce:
    """Wrapped so that it runs once into a hash. As a join, PostgreSQL may run it again for every report."""
    return Coalesce(Q(pk__in=SearchText.queries_with(words)), False, output_field=BooleanField())


def best_sentence(draft: Draft, words: str) -> str:
    """The first sentence with the most of the words, or nothing if none has any."""
    # Only the query is cut into words, as cutting a page of reports would be slow. A stem writes a last "y" as "i".
    wanted = [[term.removesuffix("i") or term for term, _ in forms] for forms in _wanted(words)]
    texts = {claim.text: fold(claim.text) for claim in draft.claims}
    hits = {text: sum(any(map(folded.__contains__, terms)) for terms in wanted) for text, folded in texts.items()}
    best = max(hits, key=hits.__getitem__, default="")
    return plain(best) if hits.get(best) else ""


def _wanted(words: str) -> list[Forms]:
    return list(dict.fromkeys(map(_forms, words_sought(words))))[:_MOST_TERMS]


def _forms(word: Word) -> Forms:
    """A word also finds longer ones that it begins."""
    size = len(word.plain)
    begins = size == 1 if word.is_paired else size >= _SHORTEST_PREFIX and not word.plain[-1].isdigit()
    exact = [(form, False) for form in word.forms if not (begins and form.startswith(word.plain))]
    return (*exact, (word.plain, True)) if begins else tuple(exact)
