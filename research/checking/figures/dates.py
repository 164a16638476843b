"""Dates, in the orders and spellings of the major languages."""

import re
from functools import cache
from typing import NamedTuple

from research.checking.figures.lexicon import any_of, month_names
from research.checking.figures.numerals import combine, han_parts
from research.text.numbers import number_words

_YEAR = r"(?P<year>[12]\d{3})(?![.,]?\d)"
_HAN = "[0-9〇零一二三四五六七八九十]"
_NUMERIC = (
    rf"(?:(?P<year>{_HAN}{{4}}) ?[年년] ?)?(?P<month>{_HAN}{{1,2}}) ?[月월](?: ?(?P<day>{_HAN}{{1,3}}) ?[日号號일])?",
    r"(?<![\d.])(?P<year>[12]\d{3})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)(?!\d)",
    rf"(?<![\d.])(?P<either>\d\d?)([-/]|\. ?)(?P<other>\d\d?)\2{_YEAR}",
    r"(?<![\d/])(?P<either>\d\d?)/(?P<other>\d\d?)/(?P<year>\d\d)(?![\d/])",
    rf"(?<![\d/])(?P<month>0\d|1[012])/{_YEAR}",
    r"(?<![\d.])(?P<year>20[1-8]\d)[-/](?P<month>0\d)(?![\d-])",  # 2001-05 is a range of years
)
_MORE_YEARS = re.compile(r"(?:(?:,? and |, | \| | )[12]\d{3}(?![.,]?\d))*")
_ALSO_WORDS = ("may", "march", "mar", "august", "mars")
_BEFORE_A_MONTH = re.compile(r"\b(?:in|since|until|early|late|mid|last|next|during|im|en|em|в)[ -]$", re.IGNORECASE)


class Day(NamedTuple):
    """A part that the text does not give is 0."""

    year: int
    month: int
    day: int


class Date(NamedTuple):
    text: str
    readings: tuple[Day, ...]  # 3/4/2020 has two
    loose: bool = False  # a month's name alone, which may be a person's, or French for seven


def lift_dates(text: str, language: str) -> tuple[str, list[Date]]:
    """Returns the text with its dates blanked out, and the dates."""
    dates: list[Date] = []

    def lift(match: re.Match[str]) -> str:
        found = _dates(match, language)
        dates.extend(found)
        return "¦" * len(match[0]) if found and not found[0].loose else match[0]

    for pattern in _patterns(language):
        text = pattern.sub(lift, text)
    return text, dates


@cache
def _patterns(language: str) -> list[re.Pattern[str]]:
    month = rf"(?<![^\W\d])(?P<name>{any_of(month_names(language))})(?![^\W\d])"
    ordinals = [
        word for word, number in number_words("en").items() if number <= 31 and re.search("(st|nd|rd|th)$", word)
    ]
    spelled = any_of(ordinals).replace(r"\ ", "[ -]")
    day, last = (rf"(?P<{name}>[0-3]?\d(?!\d)|{spelled})(?:st|nd|rd|th|er|o)?" for name in ("day", "last"))
    days = rf"{day}(?:\.? ?(?:[-–]|to|and|bis|au|al) ?{last})?"
    year = rf"(?:\.?,?[ -]?(?:of |del? )?{_YEAR})?"
    named = (
        rf"{month}\.? (?:the )?{days}\b(?![.,:]\d{{1,3}}\b| ?%| {any_of(month_names(language))}\b){year}",
        rf"(?<![\w.,$]){days}\.?[ -]?(?:(?:day )?of |de )?{month}{year}",
        month + year,
    )
    return [re.compile(pattern, re.IGNORECASE) for pattern in (*_NUMERIC, *named)]


def _dates(match: re.Match[str], language: str) -> list[Date]:
    name = match.groupdict().get("name") or ""
    parts = {key: _number(part) for key, part in match.groupdict().items() if part and key != "name"}
    if name in _ALSO_WORDS and "year" not in parts and (language == "en" or not parts):
        return []
    year, month = parts.get("year", 0), parts.get("month") or month_names(language).get(name.lower(), 0)
    years: tuple[int, ...] = (2000 + year, 1900 + year) if "year" in parts and year < 100 else (year,)
    if parts.keys() == {"day", "year"} and (more := _MORE_YEARS.match(match.string, match.end())):
        years += tuple(map(int, re.findall(r"\d+", more[0])))  # a table's header: December 31, 2022 2021 2020
    if "either" in parts:
        orders = [[(parts["either"], parts["other"]), (parts["other"], parts["either"])]]
    else:
        orders = [[(month, parts[key])] for key in ("day", "last") if key in parts] or [[(month, 0)]]
    loose = not parts and not _BEFORE_A_MONTH.search(match.string[max(0, match.start() - 8) : match.start()])
    readings = [tuple(Day(y, m, d) for y in years for m, d in order if 1 <= m <= 12 and d <= 31) for order in orders]
    return [Date(match[0], days, loose) for days in readings if days]


def _number(part: str) -> int:
    spelled = number_words("en").get(part.lower().replace("-", " "))
    return spelled or int(combine(han_parts(part)))
