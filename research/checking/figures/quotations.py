"""Finds words that a sentence puts in quotation marks and the evidence does not say."""

import re
import unicodedata
from collections.abc import Sequence

from rapidfuzz import fuzz

from research.text.inline import plain
from research.text.languages import detect_language
from research.text.words import count_words, overlap

_QUOTED = re.compile(
    r'(?<!\d)"([^"]+)"|„([^“”]+)[“”]|“([^”]+)”|«([^»]+)»|»([^«]+)«|「([^」]+)」|(?<!\w)[\'‘](\w.+?)[\'’](?!\w)'
)
_OMISSION = re.compile(r"\.\.\.|…|\[[^\]]*\]")
_FEWEST_WORDS = 3  # fewer are a term or a nickname
_SAME_SPELLING = 97


def missing_quotation(sentence: str, evidence: Sequence[str]) -> str:
    sentence = plain(re.sub("`[^`]*`", "", sentence))
    said = _letters(" ".join(evidence))
    for match in _QUOTED.finditer(sentence):
        quotation = match[match.lastindex or 0].strip()
        if count_words(quotation) < _FEWEST_WORDS or _is_title(quotation):
            continue
        found = all(_is_in(_letters(piece), said) for piece in _OMISSION.split(quotation))
        if not found and not any(_may_translate(sentence, quotation, passage) for passage in evidence):
            return quotation
    return ""


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _is_in(piece: str, said: str) -> bool:
    return piece in said or (len(piece) <= len(said) and fuzz.partial_ratio(piece, said) >= _SAME_SPELLING)


def _is_title(quotation: str) -> bool:
    """A work's name is often shortened or respelt, so it is the judge's to weigh."""
    long_words = re.findall(r"[^\W\d_]{4,}", quotation)
    return (
        bool(long_words)
        and all(word[0].isupper() for word in long_words)
        and len(re.findall(r"\b[A-Z]", quotation)) > 1
    )


def _may_translate(sentence: str, quotation: str, passage: str) -> bool:
    own, source = detect_language(sentence), detect_language(passage[:1000])
    if source and detect_language(quotation) == source:
        return False
    return own != source if own and source else overlap(sentence, passage) < 0.4
