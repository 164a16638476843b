"""Tells a copy from another edition: next year's filing, or a lease on the same form, is a witness of its own."""

import re
import unicodedata
from typing import NamedTuple

from research.text.money import CURRENCY_SIGNS
from research.text.words import UNSPACED

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=。)|\n\s*\n")
_WORD = re.compile(rf"[{CURRENCY_SIGNS}]? ?\d+(?:[.,]\d+)*%?|[{UNSPACED}]|[^\W\d_{UNSPACED}]+")
_AMOUNT = re.compile(rf"[{CURRENCY_SIGNS}%]|\d[.,]\d|^(?!(19|20)\d\d$)\d{{3}}")
_SPELLED_FIGURES = """one two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty
sixty seventy eighty ninety hundred thousand million billion january february march april may june july august september
october november december"""
_SPELLED = frozenset(_SPELLED_FIGURES.split())
_NEGATIONS = frozenset(["not", "no", "never"])
_FRAME = 2  # sentences at either end, where a carrier puts its own name and date
_BYLINE = 6  # words
_ALIKE = 0.6
_MOST_CHANGED = 300  # sentences


class _Sentence(NamedTuple):
    words: frozenset[str]
    figures: frozenset[str]
    is_frame: bool


def are_editions(one: str, other: str, *, are_files: bool) -> bool:
    """For two texts that have much in common.

    Sites edit a release lightly, so pages differ only where the same sentence has other figures or dates, or is
    negated. Nobody edits the files that they hand in, so any change to the body of one counts.
    """
    first, second = _sentences(one), _sentences(other)
    left, right = _own(first, second, are_files), _own(second, first, are_files)
    if max(len(left), len(right)) > _MOST_CHANGED:
        return True
    if are_files and not all(sentence.is_frame for sentence in (*left, *right)):
        return True
    return any(_conflict(a, b, are_files) for a in left for b in right)


def _sentences(text: str) -> list[list[str]]:
    sentences = _SENTENCE_END.split(unicodedata.normalize("NFKC", text).casefold())
    return [words for sentence in sentences if (words := [word.strip() for word in _WORD.findall(sentence)])]


def _own(sentences: list[list[str]], others: list[list[str]], are_files: bool) -> list[_Sentence]:
    """Those that the other text lacks, however it breaks its lines."""
    lines = [" ".join(words) for words in others]
    whole, known = f" {' '.join(lines)} ", set(lines)
    own: dict[int, list[str]] = {}
    for place, words in enumerate(sentences):
        if (line := " ".join(words)) not in known and f" {line} " not in whole:
            own[place] = words
        if len(own) > _MOST_CHANGED:
            break
    frame = {place for place in own if place < _FRAME or place >= len(sentences) - _FRAME}
    return [_described(words, place in frame, are_files) for place, words in own.items()]


def _described(words: list[str], is_frame: bool, are_files: bool) -> _Sentence:
    figures = {word for word in words if word in _SPELLED or any(map(str.isdigit, word))}
    wording = frozenset(words) - figures
    if is_frame and not are_files:
        figures = set(filter(_AMOUNT.search, figures))
    elif is_frame and len(words) <= _BYLINE:
        figures = {figure for figure in figures if len(figure) > 2}
    return _Sentence(wording, frozenset(figures), is_frame)


def _conflict(a: _Sentence, b: _Sentence, are_files: bool) -> bool:
    if len(a.words & b.words) < _ALIKE * len(a.words | b.words):
        return False
    is_reworded = are_files and a.words != b.words and len(a.words) > _BYLINE
    is_negated = bool(a.words & _NEGATIONS) != bool(b.words & _NEGATIONS) and not a.is_frame
    return is_reworded or is_negated or bool(a.figures - b.figures and b.figures - a.figures)
