"""Dates as people write them."""

import re
import unicodedata
from datetime import datetime, timedelta
from functools import cache

from babel.dates import get_month_names

DAY_FIRST, MONTH_FIRST = "day first", "month first"

_TIME = re.compile(
    r"(?:T|,? )(\d\d?):(\d\d)(?::(\d\d)(\.\d+)?)? ?([ap]m)? ?(Z|UTC|GMT|(?P<zone>[-+]\d\d):?(?P<zone_minutes>\d\d))?$",
    re.IGNORECASE,
)
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.]|年 ?)(\d\d?)(?:[-/.]|月 ?)(\d\d?)日?|(\d{4})(?:[-/](\d\d)|年(\d\d?)月)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_FILLER = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? |(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:of|de)\b")


def read_date(text: str) -> dict[str, str]:
    """Its ISO form, under each order of day and month that gives a real date. Times with a zone become UTC."""
    text = unicodedata.normalize("NFKC", text)
    time = _TIME.search(text)
    readings = {}
    for order, (year, month, day) in _days(text[: time.start()] if time else text).items():
        try:
            start = datetime(year if year > 99 else year + (2000 if year < 69 else 1900), month, day)
            readings[order] = (start + _since_midnight(time)).isoformat(" ") if time else start.date().isoformat()
        except (ValueError, OverflowError):
            continue
    return readings


def _days(text: str) -> dict[str, tuple[int, int, int]]:
    if found := _YEAR_LAST.fullmatch(text):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        if found[2] == "." and len(found[4]) == 2 and len(found[1] + found[3]) < 4:
            return {}  # a version or a clause
        return {DAY_FIRST: (year, second, first), MONTH_FIRST: (year, first, second)}
    if found := _YEAR_FIRST.fullmatch(text):
        year, month, day, *_ = *(int(part) for part in found.groups() if part), 1
        return dict.fromkeys((DAY_FIRST, MONTH_FIRST), (year, month, day))
    parts = re.findall(r"\d+|[^\W\d_]+", _FILLER.sub("", text.lower())) if len(text) < 40 else []
    words, numbers = [part for part in parts if not part.isdecimal()], [part for part in parts if part.isdecimal()]
    if len(words) != 1 or words[0] not in _months():
        return {}
    if [len(number) for number in numbers] == [4]:
        numbers.insert(0, "1")
    if len(numbers) != 2 or len(max(numbers, key=len)) not in (2, 4):
        return {}
    day, year = map(int, reversed(numbers) if len(numbers[0]) == 4 else numbers)
    return dict.fromkeys((DAY_FIRST, MONTH_FIRST), (year, _months()[words[0]], day))


def _since_midnight(time: re.Match[str]) -> timedelta:
    hours = int(time[1]) % 12 + 12 * (time[5].lower() == "pm") if time[5] else int(time[1])
    zone = time["zone"] or "+0"
    offset = timedelta(hours=int(zone), minutes=int(zone[0] + (time["zone_minutes"] or "0")))
    return timedelta(hours=hours, minutes=int(time[2]), seconds=float((time[3] or "0") + (time[4] or ""))) - offset


@cache
def _months() -> dict[str, int]:
    return {
        name.lower().rstrip("."): number
        for language in ("pt", "it", "nl", "es", "fr", "de", "en_GB", "en")
        for width in ("wide", "abbreviated")
        for number, name in get_month_names(width, locale=language).items()
    }
