"""Reads all the figures and dates of a text."""

import re
import unicodedata
from collections.abc import Hashable
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from research.checking.figures.context import hedge_of, in_context
from research.checking.figures.dates import Date, lift_dates
from research.checking.figures.digits import digit_figures
from research.checking.figures.figure import Figure
from research.checking.figures.fractions import fraction_figures, with_decimal_halves
from research.checking.figures.lexicon import MAJOR
from research.checking.figures.spelled import spelled_figures
from research.drafts.markers import lift_markers
from research.text.inline import plain
from research.text.languages import detect_language
from research.text.words import printable

_LIST_NUMBER = re.compile(
    r"(?:^[ \t#>*-]*|(?<=[:：;；])\s+)(?:\d{1,3}(?:\.(?!\d)|[)、])|(?:step|schritt|étape|paso) \d+[:.])"
    r"(?:(?<=[)、])|(?=\s+\S|[^\x00-\x7f])|(?<![: ]\d\.)(?<![: ]\d\d\.)(?<![: ]\d\d\d\.))|(?<![\w)])\(\d\d?\)(?= ?\w)",
    re.IGNORECASE | re.MULTILINE,
)
_INLINE_ITEM = re.compile(r"(?<=\s)\(?(\d\d?)[.)](?= \w)")
_ROW_NUMBER = re.compile(r"^\| ?1?\d\.? ?(?=\| ?[^\W\d])")
_CODE = re.compile(r"(?<![\\`])(`+)(?!`).+?(?<!`)\1(?!`)")
_ADDRESS = re.compile(r"https?://[^\s)]+")
_LONGEST_NUMBER = 40


class Reading(NamedTuple):
    text: str  # normalised, with its dates blanked out
    language: str
    figures: tuple[Figure, ...]
    fractions: tuple[Figure, ...]  # these overlap the figures that they are made of
    dates: tuple[Date, ...]


@lru_cache(maxsize=4096)
def figures(text: str) -> frozenset[Hashable]:
    """The values in inline Markdown, equal however they are spelt: Decimals, versions and (month, day) pairs."""
    reading = read_sentence(text)
    days = [date.readings[0] for date in reading.dates if not date.loose]
    counted = (figure for figure in reading.figures if not figure.loose or figure.values[0] > 1)
    return frozenset(
        [_identity(figure) for figure in counted]
        + [Decimal(day.year) for day in days if day.year]
        + [(day.month, day.day) for day in days]
    )


def read_claim(sentence: str) -> Reading:
    """What a sentence asserts. Code is often an example, with values of the writer's own."""
    return read_sentence(_CODE.sub("¦", sentence))


@lru_cache(maxsize=2048)
def read_sentence(sentence: str) -> Reading:
    """Leaves out what states nothing: markup, citation markers, addresses and list numbers."""
    text = _ADDRESS.sub("", normalise(plain(lift_markers(re.sub("[①-⑳]", "", sentence))[0])))
    text = _ROW_NUMBER.sub("|", text)
    numbers = [int(number) for number in _INLINE_ITEM.findall(" " + text)]
    if len(numbers) > 1 and numbers == list(range(1, len(numbers) + 1)):
        text = _INLINE_ITEM.sub("", " " + text)
    # A German day looks like a list number.
    starts_with_date = any(
        text.startswith(d.text) and ". " in d.text[:4] and d.readings[0].year for d in read(text).dates
    )
    return read(text if starts_with_date else _LIST_NUMBER.sub(" ", text))


@lru_cache(maxsize=2048)
def read(text: str) -> Reading:
    text = with_decimal_halves(normalise(text))
    language = detect_language(text[:1000])
    text, dates = lift_dates(text, language)
    found = list(digit_figures(text, language))
    taken = {place for figure in found for place in range(figure.start, figure.end)}
    for code in [language] if language else MAJOR:
        for figure in spelled_figures(text, code):
            if taken.isdisjoint(span := range(figure.start, figure.end)):
                taken.update(span)
                found.append(figure if code in (language, "en") else replace(figure, loose=True))
    found = in_context(text, sorted(found, key=lambda figure: figure.start))
    fractions = (replace(fraction, hedge=hedge_of(text, fraction)) for fraction in fraction_figures(text, found))
    return Reading(text, language, tuple(found), tuple(fractions), tuple(dates))


def normalise(text: str) -> str:
    """Plain digits and spaces. Powers and fractions are set off first, or 10⁶ would become 106."""
    text = re.sub("[⁻⁰¹²³⁴-⁹]+", r"^\g<0>", re.sub("[¼-¾⅐-⅞]", r" \g<0>", printable(text)))
    text = unicodedata.normalize("NFKC", re.sub(r"(?<=\d)，(?!\d{3}(?!\d))", ", ", text))
    text = re.sub(r"(?![0-9])\d", lambda digit: str(int(digit[0])), text)
    text = text.translate(str.maketrans("−‐٫٬", "--.,", "\xad\u200b"))
    return re.sub(rf"\d{{{_LONGEST_NUMBER}}}(?=\d)", r"\g<0>_", re.sub("[ \t]+", " ", text))


def _identity(figure: Figure) -> Hashable:
    return figure.version if not figure.values or re.search(r"\.\d+0$", figure.version) else figure.values[0]
