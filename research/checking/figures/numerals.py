"""The value of a number as it is written: in digits, in words, in Han or Hangul, in Roman numerals."""

import re
from collections.abc import Iterable
from decimal import Decimal

DIGITS = r"\d{1,3}(?:[ '’]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\w.)\]])\.\d+"  # 1 200 000 | 1,200.5 | .5
HAN_DIGITS = dict(zip("〇一二三四五六七八九零两兩", (*range(10), 0, 2, 2), strict=True))
HAN_SCALES = {
    character: 10**power
    for characters, power in (("十십", 1), ("百백", 2), ("千천", 3), ("万萬만", 4), ("亿億억", 8), ("兆조", 12))
    for character in characters
}
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50}


def digit_values(digits: str, language: str) -> list[Decimal]:
    """The likeliest reading first. "1.200" has two outside English, and "3.13.1" has none."""
    digits = re.sub("[ '’]", "", digits)
    grouped = re.fullmatch(r"([1-9]\d{0,2}([.,])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,](\d+))?", digits)
    values = []
    if grouped:
        values.append(Decimal(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or ''}"))
    if len(re.findall("[.,]", digits)) <= 1:
        values.append(Decimal(digits.replace(",", ".")))
    if len(values) == 2 and ("," in digits) != (language in ("", "en", "ja", "zh", "ko")):
        values.reverse()
    return values[:1] if language in ("en", "ja", "zh", "ko") else values


def combine(parts: Iterable[tuple[Decimal, bool]]) -> Decimal:
    """Adds up (number, is it a scale?) parts. A scale multiplies all the smaller terms before it."""
    terms: list[Decimal] = []
    for number, is_scale in parts:
        smaller = Decimal(0)
        while is_scale and terms and terms[-1] < number:
            smaller += terms.pop()
        terms.append(number * (smaller or 1))
    return sum(terms, Decimal(0))


def han_parts(numeral: str) -> list[tuple[Decimal, bool]]:
    """The parts of 百二十万, 1億2000万 or 二〇二四, for `combine`."""
    numeral = re.sub("[点點]", ".", numeral.replace(",", ""))
    digits = "".join(str(HAN_DIGITS.get(character, character)) for character in numeral)
    return [
        (Decimal(HAN_SCALES.get(part, part)), part in HAN_SCALES)
        for part in re.findall(r"\d+(?:\.\d+)?|[^\d\s.]", digits)
    ]


def roman_value(numeral: str) -> int:
    values = [_ROMAN[letter] for letter in numeral]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
