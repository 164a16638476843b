"""Each language's words for numbers, from the Unicode CLDR."""

import re
from functools import cache

from unicode_rbnf import RbnfEngine

from research.text.money import CURRENCY_SIGNS

UNSPACED_LANGUAGES = ("ja", "zh", "ko")  # their numerals follow rules, and need no list
_SPELLED = (*range(101), *range(200, 1001, 100))
WORDED_SUM = rf"(?P<symbol>[{CURRENCY_SIGNS}])(?P<number>[a-z]+(?:-[a-z]+)*)\b(?= ?(?P<following>[a-z]*))"


@cache
def number_words(language: str) -> dict[str, int]:
    """Cardinals and ordinals up to a thousand in every gender and case, with spaces for hyphens."""
    if language in UNSPACED_LANGUAGES or language not in RbnfEngine.get_supported_languages():
        return {}
    engine, words = RbnfEngine.for_language(language), {}
    for number in _SPELLED:
        for name in engine.rulesets:
            if name.startswith(("spellout-cardinal", "spellout-ordinal")):
                word = "".join(engine.iter_format_number(number, name)).lower()
                words[word.replace("\xad", "").replace("-", " ")] = number
    return {word: number for word, number in words.items() if word.replace(" ", "").isalpha()}


def in_digits(sum_: re.Match[str], evidence: str) -> str:
    """A model's "$two" as its source's "$2". What the source does not settle is left to the veto."""
    words = number_words("en")
    number = words.get(sum_["number"].replace("-", " "))
    if number is None or sum_[0] in evidence or sum_["following"] in (*words, "point", "hundred", "and"):
        return sum_[0]
    digits = f"{sum_['symbol']}{number}"
    return digits if re.search(rf"{re.escape(digits)}(?![.,]?\d)", evidence) else sum_[0]
