"""The terms by which the library finds a report."""

import re
import unicodedata
from collections.abc import Iterator

from research.drafts.draft import Draft
from research.models import Query, SearchText
from research.text.quotes import source_of
from research.text.words import UNSPACED

_PAIRED = UNSPACED + "\u3005\uac00-\ud7af\u0e00-\u0eff\U00020000-\U0003134f"  # also Korean, Thai, Lao and rare Han
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # whose vowel signs are no letters to `re`
WORD = re.compile(rf"([{_PAIRED}]+)|\d+(?:\.\d+)+|(?:[^\W_{_PAIRED}]|[{_INDIC}])+")
_ACCENTS = re.compile("[\u0300-\u036f]")
IN_HEADING = "_"  # marks a second copy of the terms of the question and the title
LONGEST_TERM = 40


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


def fold(text: str) -> str:
    unaccented = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", unaccented).replace("・", " ")


def _terms(text: str) -> Iterator[str]:
    """Words; and where spaces don't part words, each character with its follower, so that any stretch is found."""
    for match in WORD.finditer(fold(text)):
        if run := match[1]:
            yield from (run[start : start + 2] for start in range(len(run)))
        else:
            yield match[0][:LONGEST_TERM]
