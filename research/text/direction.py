"""Which way a language, or a piece of text, runs."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import Literal

from babel import Locale, UnknownLocaleError

Direction = Literal["ltr", "rtl"]
_STRONG: dict[str, Direction] = {"L": "ltr", "R": "rtl", "AL": "rtl"}


@lru_cache(maxsize=256)
def direction_of_language(language: str) -> Direction:
    try:
        return "rtl" if Locale.parse(language, sep="-").text_direction == "rtl" else "ltr"
    except (ValueError, UnknownLocaleError):
        return "ltr"


def direction_of(text: str, around: Direction) -> Direction:
    """Its first letter would not tell: an Arabic sentence may well begin with a name in Latin letters."""
    found = {_STRONG.get(unicodedata.bidirectional(character)) for character in set(text)} - {None}
    return around if around in found or not found else "ltr" if around == "rtl" else "rtl"


def stretches(text: str, around: Direction) -> Iterator[tuple[str, Direction]]:
    """Spaces and signs between two words that run against the paragraph go with them, as do digits after one."""
    directions: list[Direction] = [around] * len(text)
    last = None  # the end of a stretch that runs against the paragraph, while it may go on
    for place, character in enumerate(text):
        kind = unicodedata.bidirectional(character)
        if _STRONG.get(kind) == around:
            last = None
        elif kind in _STRONG or (last is not None and kind in ("EN", "AN", "NSM")):
            start, last = place if last is None else last, place + 1
            directions[start:last] = ["ltr" if around == "rtl" else "rtl"] * (last - start)
    for direction, pairs in groupby(zip(text, directions, strict=True), key=lambda pair: pair[1]):
        yield "".join(character for character, _ in pairs), direction
