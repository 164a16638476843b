"""Finds the figures that are written in words."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from research.checking.figures.figure import Figure
from research.checking.figures.lexicon import any_of, scale_words
from research.checking.figures.numerals import combine, roman_value
from research.checking.figures.units import CURRENCY
from research.text.numbers import number_words

# A writer counts up to about here what the evidence only lists.
_LARGEST_COUNT = 12
_AND = "(?:and|und|et|y|e|en)"
_IMPLYING = {
    0: "no none nil",
    1: "a an single once sole",
    2: "both twice double doubled doubles doubling pair couple twin dual doppelt verdoppelt beide beiden doble",
    3: "thrice triple tripled triples tripling trio trilogy",
    4: "quadruple quadrupled quartet",
    10: "decade",
    14: "fortnight",
    100: "century",
}
_IMPLIED = {word: number for number, words in _IMPLYING.items() for word in words.split() if len(word) > 2}
_ROMAN = re.compile(
    r"\b(?=[IVX]{2}|[VX]\b|XL|L[IVX])((?:XL|L?X{0,3})(?:IX|IV|V?I{0,3}))(?<=[IVXL])(?:e|ème)?\b"
    r"|(?<=[a-z] )(I)\b(?! [a-z])"
)
_NIL_CELL = re.compile(rf"[:|] (?:[A-Z]{{,2}}(?:{CURRENCY}))? ?[—–-](?=;| \||$)", re.MULTILINE)
_DECADES = re.compile(r"\b(twen|thir|for|fif|six|seven|eigh|nine)ties\b")


def spelled_figures(text: str, language: str) -> Iterator[Figure]:
    phrase, word, vocabulary = _grammar(language)
    for match in phrase.finditer(text.lower().replace("-", " ") if len(text.lower()) == len(text) else text):
        parts: list[re.Match[str]] = []
        for part in word.finditer(match.string, *match.span()):
            if parts and not _continues([vocabulary[p[0]] for p in parts], vocabulary[part[0]]):
                yield _figure(text, parts, vocabulary)
                parts = []
            parts.append(part)
        yield _figure(text, parts, vocabulary)


def implied_figures(text: str) -> Iterator[Figure]:
    """Numbers that evidence can give in passing: "twice", "Henry VIII", "the nineties", a dash in a table."""
    for word in _IMPLIED.keys() & re.findall(r"\w+", text.lower()):
        yield Figure(word, (Decimal(_IMPLIED[word]),), loose=True)
    if _NIL_CELL.search(text):
        yield Figure("—", (Decimal(0),), loose=True)
    for match in _ROMAN.finditer(text):
        yield Figure(match[0], (Decimal(roman_value(match[1] or match[2] or "I")),), loose=True)
    for match in _DECADES.finditer(text.lower()):
        tens = Decimal(number_words("en")[match[1] + "ty"])
        yield Figure(match[0], (tens, 1900 + tens), loose=True)


@cache
def _grammar(language: str) -> tuple[re.Pattern[str], re.Pattern[str], dict[str, int]]:
    scales = {word: size for word, size in scale_words(language).items() if len(word) > 4}
    hundreds = {"hundert": 100, "honderd": 100, "mila": 1000} if language != "en" else {}
    hundreds |= {"cents": 100} if language == "fr" else {}
    vocabulary = scales | hundreds | number_words("en") | number_words(language)
    # "One hundred" is two parts, so that "twenty-one hundred" and "a hundred" need no entries.
    vocabulary = {word: number for word, number in vocabulary.items() if number < 100 or " " not in word}
    word = any_of(vocabulary)
    joint = f"(?: (?:{_AND} )?)" + ("?" if language in ("de", "nl", "it") else "")
    ending = "(?:fold|[nrsm](?<=te.))?" if language == "de" else "(?:fold)?"
    return re.compile(rf"\b(?<!per )(?<!pour ){word}(?:{joint}{word}){{,12}}{ending}\b"), re.compile(word), vocabulary


def _continues(numbers: list[int], number: int) -> bool:
    """True for "two hundred" and "hundred and five"; false for "five and six", which are two figures."""
    last = numbers[-1]
    return _is_scale(number) or number == 12 > last if number > last else number < last >= 100


def _is_scale(number: int) -> bool:
    return number == 100 or number >= 1000


def _figure(text: str, parts: list[re.Match[str]], vocabulary: dict[str, int]) -> Figure:
    numbers = [vocabulary[part[0]] for part in parts]
    value = combine((Decimal(number), _is_scale(number)) for number in numbers)
    start, end = parts[0].start(), parts[-1].end()
    if parts[-1][0] == "dozen" and len(parts) == 2:
        value = Decimal(numbers[0] * 12)
    vague = len(parts) == 1 and _is_scale(numbers[0]) and not text[:start].endswith((" a ", "A "))
    step = Decimal(numbers[-1] if _is_scale(numbers[-1]) else 1)
    loose = vague or value <= _LARGEST_COUNT or (text[start].isupper() and start > 0)
    return Figure(text[start:end], (value,), start, end, step, scaled=step > 1, loose=loose)
