"""The ways to check, of which a run's options choose one."""

import re
from typing import NamedTuple

from research.evidence.facts import Quote
from research.text.words import terms

_ATTRIBUTED = re.compile(r"(?P<source>[^“]*): “(?P<words>.*)”", re.DOTALL)


class Checker(NamedTuple):
    id: str  # the name of its judge's step, and part of its verdicts' keys
    reads_in_context: bool  # otherwise its judge gets only cited sentences, and code passes those that copy a quote


READER = Checker("check", reads_in_context=True)
PLAIN = Checker("plain_check", reads_in_context=False)  # for a small model, which loses its way in a long prompt
ENTAILMENT = Checker("entailment_check", reads_in_context=False)  # the built-in judge is no better than word overlap


def is_copy(sentence: str, quote: Quote) -> bool:
    """Whether plain text is the quote itself, bare or after the name of its source."""
    said = _ATTRIBUTED.fullmatch(sentence)
    words = said["words"] if said and terms(said["source"]) <= terms(quote.setting) else sentence
    return words.split() == quote.text.removeprefix("- ").split()
