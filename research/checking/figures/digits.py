"""Finds the figures that are written in digits or in Han numerals."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from math import prod

from research.checking.figures.figure import Figure
from research.checking.figures.lexicon import any_of, scale_words
from research.checking.figures.numerals import DIGITS, HAN_DIGITS, HAN_SCALES, combine, digit_values, han_parts
from research.checking.figures.units import CURRENCY, PERCENT

_HAN = f"[{''.join(HAN_DIGITS)}十百千万萬亿億兆]"
_SCALE = f"[{''.join(HAN_SCALES)}]"
_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
_HAN_NUMERAL = (
    rf"(?:{_NUMBER} ?[多余]?{_SCALE}+(?: (?=\d+{_SCALE}))?)+(?:\d{{1,4}}(?![\d.,]))?|{_HAN}+(?:[点點]{_HAN}+)?"
)
_COUNTER = re.compile(rf"[年人円元名件個个社台倍歳岁回次家国吨美ド多余]|{PERCENT}")
_BEFORE_A_SHORT_YEAR = re.compile(r"(?:\B['’]|(?:[FC]Y|[Ff]iscal|[1-4]Q|[12]H|Q[1-4])[ '’]?(?:\d\d[-–/])?)$")
_FEW = re.compile("つ|[社点期]|[かヶカ]年|年[間分]")
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "民國": 1911, "民国": 1911}


def digit_figures(text: str, language: str) -> Iterator[Figure]:
    for match in _pattern(language).finditer(text):
        if match["han"]:
            yield _han_figure(match)
        elif digit_values(match["digits"], language) or "," not in match["digits"]:
            yield _figure(match, language)
        else:  # a list without spaces: 2019,2020,2021
            for part in re.finditer(r"\d+(?:\.\d+)?", match["digits"]):
                yield Figure(part[0], (Decimal(part[0]),), match.start() + part.start(), match.start() + part.end())


@cache
def _pattern(language: str) -> re.Pattern[str]:
    scale = rf"[ -]?(?P<scale>{any_of(scale_words(language))})(?![^\W\d]|['’/])"
    power = r"(?: ?[x×*] ?10\^|e\+?)(?P<power>-?\d\d?)\b"
    return re.compile(rf"(?P<han>{_HAN_NUMERAL})|(?P<digits>{DIGITS})(?:{power}|{scale})?", re.IGNORECASE)


def _han_figure(match: re.Match[str]) -> Figure:
    numeral, before, after = match[0], _before(match), match.string[match.end() :][:12]
    parts = han_parts(re.sub("[多余]", "", numeral))
    is_in_units = numeral[0].isdecimal() and all(is_scale for _, is_scale in parts[1:])  # 4,795百万, 1,200千
    value = prod((number for number, _ in parts), start=Decimal(1)) if is_in_units else combine(parts)
    last_number = max((place for place, (_, is_scale) in enumerate(parts) if not is_scale), default=0)
    step = _step(parts[last_number][0]) * combine(parts[last_number + 1 :] or [(Decimal(1), False)])
    # Without a counter, Han numerals are mostly parts of words: 一部, 十分, 千葉.
    counted = len(numeral) > 1 and numeral[0] not in "万萬" and (_COUNTER.match(after) or len(numeral) > 2)
    sure = numeral[0].isdecimal() or before.endswith("百分之") or (counted and not re.search("[数數几幾何]$", before))
    sure = sure and not _is_unit_label(numeral, before, after)
    values = _years(value, before, after) + ((value / 10**6,) if numeral.endswith("兆") and after[:1] == "瓦" else ())
    return Figure(numeral, values, *match.span(), step, scaled=parts[-1][1] and value >= 1000, loose=not sure)


def _is_unit_label(numeral: str, before: str, after: str) -> bool:
    """売上高(百万ドル) counts nothing. With digits, as in (10億ドル), it may be a sum, unless it heads a row."""
    if not re.fullmatch(f"(?:10+)?{_SCALE}+", numeral):
        return False
    closed = before.endswith(("(", "、", ",", ", ")) and re.match(r"[^\d()|]{,6}\)( ?\|)?", after)
    return bool(re.search("[単单單]位:? ?$", before) or (closed and (closed[1] or not numeral[0].isdecimal())))


def _figure(match: re.Match[str], language: str) -> Figure:
    digits, before, after = match["digits"], _before(match), match.string[match.end() :][:12]
    values = tuple(digit_values(digits, language))
    if not values:
        return Figure(digits, (), *match.span("digits"), version=digits)
    if match["scale"] or match["power"]:
        return _scaled(match, values, language)
    named = re.search(r"(?:[A-Za-z]|(?:m|[a-z]{2}|[.,)])\^)$", before) and not re.search(
        rf"(?:{CURRENCY}|\bv|[FC]Y|\d[QH])$", before
    )
    is_version = re.fullmatch(r"\d+\.\d+", digits) and re.search(r"(?:[A-Z][A-Za-z]*|version|\bv)[ -]?$", before)
    is_few = len(digits) == 1 and bool(_FEW.match(after))  # Japanese has 3社 where English spells "three firms"
    return Figure(
        digits,
        _years(values[0], before, after) + values[1:],
        *match.span(),
        _step(values[0]),
        version=digits if is_version else "",
        period=10 if re.match("['’]?s\\b|年代|er\\b", after) and digits.endswith("0") else 0,
        loose=bool(named and len(digits) < 3) or (before.endswith(":") and digits == "00") or is_few,
    )


def _scaled(match: re.Match[str], values: tuple[Decimal, ...], language: str) -> Figure:
    word = match["scale"] or ""
    size = Decimal(scale_words(language).get(word.lower(), 1)) if word else Decimal(10) ** int(match["power"])
    scaled = tuple(value * size for value in values)
    may_be_a_unit = word and (len(word) == 1 or word.lower() in ("mm", "mi", "mil", "md", "bi", "bio"))
    if may_be_a_unit and not re.search(rf"(?:{CURRENCY}) ?$", _before(match)):
        if word in ("m", "mm", "mi", "t"):
            return Figure(match["digits"], values + scaled, *match.span("digits"), _step(values[0]))
        scaled += values
    return Figure(match[0], scaled, *match.span(), _step(values[0]) * size, scaled=True)


def _years(value: Decimal, before: str, after: str) -> tuple[Decimal, ...]:
    """Adds the year or the hour that a short number may stand for: 令和5年, '63, the 90s, 3 pm."""
    if before[-2:] in _ERAS:
        return (value + _ERAS[before[-2:]], value)
    if value < 12 and re.match(r"(?::\d\d)? ?p\.?m\b", after, re.IGNORECASE):
        return (value, value + 12)
    short_year = _BEFORE_A_SHORT_YEAR.search(before) or re.match("0?['’]?s\\b|年[代度]|(?:[-–〜~・]\\d\\d)年度", after)
    if value < 100 and (short_year or (before.endswith(" in ") and re.match("[.,;]|$", after))):
        return (value, value + 1900, value + 2000)
    return (value,)


def _step(value: Decimal) -> Decimal:
    return Decimal(10) ** min(0, int(value.as_tuple().exponent))


def _before(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - 16) : match.start()]
