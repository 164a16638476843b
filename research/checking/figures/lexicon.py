"""Each language's words for scales and months, from the Unicode CLDR."""

import re
from collections.abc import Iterable
from functools import cache

from babel import Locale, localedata

from research.text.numbers import UNSPACED_LANGUAGES

MAJOR = ("en", "de", "fr", "es", "pt", "it", "nl", "ru")
_COMMON_SCALES = {"hundred": 10**2, "lakh": 10**5, "lakhs": 10**5, "crore": 10**7, "crores": 10**7, "dozen": 12}
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mm": 10**6, "mn": 10**6, "mln": 10**6, "mil": 10**6, "b": 10**9}
_SHORT_SCALES |= {"bn": 10**9, "bln": 10**9, "t": 10**12, "tn": 10**12, "trn": 10**12}
_STEMS = {"тысяч": 10**3, "миллион": 10**6, "миллиард": 10**9, "триллион": 10**12}
_DECLINED_SCALES = {
    stem + ending: size for stem, size in _STEMS.items() for ending in ("ам", "ами", "ах", "е", "ей", "ом", "у")
}


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of `words` that fits."""
    return "(?:" + "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word)))) + ")"


@cache
def scale_words(language: str) -> dict[str, int]:
    """Such as "million" and "Mrd". A billion is 10⁹ or 10¹², as the language has it."""
    scales = _COMMON_SCALES | _SHORT_SCALES | _DECLINED_SCALES
    for code in filter(_is_listed, (*reversed(MAJOR), language)):
        for forms in Locale(code).compact_decimal_formats.values():
            for size, form in (entry for patterns in forms.values() for entry in patterns.items()):
                word = " ".join(re.sub(r"[0'.]", "", form.pattern).lower().split())
                if word and form.pattern.count("0") == 1 and word not in _SHORT_SCALES.keys() - {"mil"}:
                    scales[word] = int(size)
    return scales


@cache
def month_names(language: str) -> dict[str, int]:
    """Full names in the major languages; short ones only in English and `language`, as "ago" and "out" are words."""
    names = {"sept": 9}
    for code in filter(_is_listed, (*MAJOR, language)):
        for width in ("wide", "abbreviated") if code in ("en", language) else ("wide",):
            for context in ("format", "stand-alone"):
                months = Locale(code).months[context][width]
                names |= {name.lower().rstrip("."): number for number, name in months.items()}
    russian = Locale("ru").months["format"]["wide"]
    return names | {name[:-1] + "е": number for number, name in russian.items()}


def _is_listed(language: str) -> bool:
    return bool(language) and language not in UNSPACED_LANGUAGES and localedata.exists(language)
