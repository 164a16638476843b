"""The day on which a document says that it was issued, as against the many other days that it mentions."""

import re
from datetime import date
from functools import cache

from babel.dates import get_month_names

from research.sources.readers.headers import parse_date

_LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl")
_MONTH = r"[^\W\d_]{3,10}\.?"
DATE = (
    rf"(?:\d{{1,2}}(?:st|nd|rd|th|er|\.)?\s(?:de |of )?{_MONTH},?\s(?:de )?\d{{4}}"
    rf"|{_MONTH}\s\d{{1,2}}(?:st|nd|rd|th)?\s?,?\s\d{{4}}"
    r"|\d{4}-\d\d-\d\d|\d{1,2}[./]\d{1,2}[./]\d{4}|\d{4} ?年 ?\d{1,2} ?月 ?\d{1,2} ?日)(?!\d)"
)
_LABEL = r"(?i:(?:(?:report|issue|publication|release|invoice|document) )?dated?|date of issue|issued|published|datum)"
_LABELLED = re.compile(
    rf"(?m)(?:^(?:# )?|[;|] |(?<=\d )|(?<=[a-z] )(?=Date:|(?:Report|Issue) Date:)){_LABEL}(?: on)?:? ({DATE})"
)
_ALONE = re.compile(rf"(?m)^(?:# )?(?:[^\W\d][\w .-]{{1,25}}, (?:den |le )?)?({DATE})\.?$")
_DATELINE = re.compile(rf"(?m)^(?:# )?[A-Z][^\d\n]{{2,50}}?[,–—(-] ?({DATE})\)? ?(?:[-–—:(]|/\w)")
_SIGNING = re.compile(r"(?i)duly caused (?:\w+ ){1,5}to be signed")
_LEADS_TO_DATE = re.compile(r"(?i)\b(?:ended|ending|as of|as at|due|until|by|from|to|on|effective)[:\s]*$")


def stated_date(opening: str, text: str) -> date | None:
    """By a report's signatures, or else by a label, a dateline or a line of its own on the first page."""
    if signing := _SIGNING.search(text):
        near = re.findall(DATE, text[signing.end() : signing.end() + 1500])
        if day := next(filter(None, map(_day, near)), None):
            return day
    for pattern, reach in ((_LABELLED, 2500), (_DATELINE, 2500), (_ALONE, 1000)):
        for match in pattern.finditer(opening[:reach]):
            if not _LEADS_TO_DATE.search(opening[: match.start()][-30:].removesuffix("# ")) and (day := _day(match[1])):
                return day
    return None


def _day(text: str) -> date | None:
    numbers = re.findall(r"\d+", text)
    if "年" in text:
        return parse_date("-".join(numbers))
    if len(numbers) == 3:
        return parse_date(text)
    month = next(filter(None, map(_months().get, re.findall(r"[^\W\d_]{3,}", text.casefold()))), None)
    return parse_date(f"{numbers[1]}-{month}-{numbers[0]}") if month else None


@cache
def _months() -> dict[str, int]:
    names = [get_month_names(width, locale=code) for code in _LANGUAGES for width in ("wide", "abbreviated")]
    return {name.casefold().rstrip("."): number for months in names for number, name in months.items()}
