"""The terms by which the library finds a report."""

from collections.abc import Iterator

from research.drafts.draft import Draft
from research.models import Query, SearchText
from research.text.quotes import source_of
from research.text.search_words import words_in

IN_HEADING = "_"  # marks a second copy of the terms of the question and the title


def update_search_text(query: Query) -> None:
    """The caller holds the query's lock."""
    draft = query.latest.draft if query.latest else Draft()
    cited = {source_of(quote_id) for claim in draft.claims for quote_id in claim.cites}
    titles = query.sources.filter(pk__in=cited).values_list("title", flat=True)
    sentences = (sentence.text for block in draft.blocks for sentence in block.sentences)
    body = "\n".join([*(section.title for section in draft.sections), *sentences, *titles])
    terms = stored_terms(f"{query.title or query.planned_title}\n{query.question}", body)
    if not SearchText.objects.filter(query=query).update(terms=terms):
        SearchText.objects.create(query=query, terms=terms)


def stored_terms(heading: str, body: str) -> str:
    leading = set(_terms(heading))
    return " ".join(sorted({*leading, *(IN_HEADING + term for term in leading), *_terms(body)}))


def _terms(text: str) -> Iterator[str]:
    """Each word also as it is written, so that its beginning finds it."""
    return (term for word in words_in(text) for term in (word.plain, *word.forms))
