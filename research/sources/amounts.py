"""A question about amounts is answered by a table more often than by prose, though prose repeats its words more."""

import re
from collections.abc import Sequence

from research.sources.labels import years_in
from research.text.money import CURRENCY_SIGNS
from research.text.search_words import Word

_QUANTITY = re.compile(
    rf"[%{CURRENCY_SIGNS}]|\bhow (?:much|many)\b"
    r"|\b(?:amount|total|average|number of|percent(?:age)?|ratio|margin|revenue|profit)s?\b",
    re.IGNORECASE,
)
_AMOUNT = re.compile(r"(?!(?:19|20)\d\d$)\d[\d.]{2,}")  # not a year, a day or an item's number
_FULL, _FEWEST_WORDS = 0.15, 30


def asks_for_figures(query: str) -> bool:
    return bool(years_in(query) or _QUANTITY.search(query))


def richness(words: Sequence[Word]) -> float:
    """From 0 for a passage without amounts to 1 for a table of them."""
    amounts = sum(1 for word in words if word.plain[0] <= "9" and _AMOUNT.match(word.plain))
    return min(1.0, amounts / max(_FEWEST_WORDS, len(words)) / _FULL)
