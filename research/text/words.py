"""Measures of text that hold for scripts with and without spaces between words."""

import re
import unicodedata
from functools import lru_cache

UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"  # kana and Han, as a character class
_UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")
_TERM = re.compile(rf"([{UNSPACED}\uac00-\ud7af]+)|\d+(?:[.,]\d+)*|[^\W\d_{UNSPACED}\uac00-\ud7af]+")
_STEM_LETTERS = 5
_FUNCTION_WORDS = """a about also an and any are as at be been being but by can could did do does for from had has have
how however i if in into is it its may might more most of on or our should so some such than that the their them then
there these they this those to was we were what when where which while who why will with would you your"""
STOP_WORDS = frozenset(_FUNCTION_WORDS.split())


@lru_cache(maxsize=8192)
def terms(text: str) -> frozenset[str]:
    """The content words of a text, roughly stemmed; character pairs for Chinese, Japanese and Korean."""
    found: set[str] = set()
    for match in _TERM.finditer(unicodedata.normalize("NFKC", text).casefold()):
        word = match.group()
        if match.group(1):
            found.update(word[start : start + 2] for start in range(max(1, len(word) - 1)))
        elif word not in STOP_WORDS:
            found.add(word if word[0].isdigit() else word.removesuffix("s")[:_STEM_LETTERS] or word)
    return frozenset(found)


def overlap(text: str, other: str) -> float:
    """The share of `text`'s terms that `other` has too."""
    own = terms(text)
    return len(own & terms(other)) / len(own) if own else 0.0


def similarity(one: str, other: str) -> float:
    if one == other:
        return 1.0
    left, right = terms(one), terms(other)
    # Just under 1, so that an untouched sentence beats one that has the same words in another order.
    return 0.99 * 2 * len(left & right) / (len(left) + len(right)) if left and right else 0.0


def count_words(text: str) -> int:
    """Counts two kana or Han characters as a word."""
    spaced, unspaced = _UNSPACED_CHARACTER.subn(" ", text)
    return len(spaced.split()) + unspaced // 2


def estimate_tokens(text: str) -> int:
    """Four bytes a token is about right for English and errs high for other scripts."""
    return len(text.encode(errors="replace")) // 4 + 1


def printable(text: str) -> str:
    """Drops what PostgreSQL, XML and terminals cannot take: control characters and lone surrogates."""
    return re.sub("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]", "", text)


def printable_line(text: str) -> str:
    return " ".join(printable(text).split())


def printable_lines(text: str) -> str:
    """As typed into a text area, whose line ends a browser sends as CRLF."""
    return printable(text).replace("\r\n", "\n").strip()
