"""A quote as a sentence of the report. Its words are never altered; where they would mislead, its source is named."""

import re
from datetime import date
from textwrap import shorten

from research.evidence.facts import Quote
from research.method.writers.extractive.statements import ITSELF
from research.text.inline import literal
from research.text.rows import read_row
from research.text.titles import split_status

_NEEDS_ITS_SOURCE = re.compile(
    r"\b(?:[Ww]e|[Oo]ur|us|my|here|above|below|I(?=['’]| (?:am|have|was|will|do|think|believe|propose)\b))\b(?!-)"
    r"|^(?:He|She|His|Her|It|Its|They|Their|This|These)\b"
    rf"|\b[Tt]his (?:{ITSELF})\b"
    r"|\b(?i:current(?:ly)?|now|today|recently|at present|presently|yet)\b"  # true as of its date
)
_SHORT_NAME_WORDS, _LONGEST_NAME = 3, 60


def as_stated(quote: Quote) -> str:
    is_in_force = not split_status(quote.title)[1]
    is_plain = read_row(quote.text) or not _NEEDS_ITS_SOURCE.search(quote.text)
    return literal(_words(quote)) if is_in_force and is_plain else attributed(quote)


def attributed(quote: Quote) -> str:
    title, status = split_status(quote.title)
    month = f"{date.fromisoformat(quote.published):%B %Y}" if quote.published else ""
    name, standing = title.partition(":")[0], ", ".join(filter(None, [month, status]))
    name = re.sub("[“”]", "", name if len(name.split()) <= _SHORT_NAME_WORDS else title).rstrip(".")
    name = shorten(name, _LONGEST_NAME, placeholder="…") if " " in name else name
    return literal(f"{name}{f' ({standing})' if standing else ''}: “{_words(quote)}”")


def _words(quote: Quote) -> str:
    return " ".join(quote.text.removeprefix("- ").split())
