"""What the words around a figure add to it: a unit, a hedge, the other end of a range."""

import re
from dataclasses import replace
from decimal import Decimal

from research.checking.figures.figure import Figure, Hedge
from research.checking.figures.units import CURRENCY, is_measure, unit_in_label, unit_of

_HEDGES_BEFORE: dict[Hedge, str] = {
    "over": r"\b(?:over|above|(?:more|greater|higher) than|at least|exceed\w*|upwards of|über|mehr als|plus de"
    r"|más de|mais de|più di|oltre|meer dan|ruim|более|свыше)|>|≥|超过|超過|逾",
    "under": r"\b(?:under|below|(?:less|fewer|lower) than|up to|at most|unter|weniger als|moins de|menos de|meno di"
    r"|minder dan|менее)|<|≤|不到|不足",
    "about": r"\b(?:about|around|roughly|approx\w*|some|circa|ca?|estimated|close to|near(?:ly|er)?|almost|etwa|rund"
    r"|ungefähr|fast|knapp|environ|près de|presque|cerca de|alrededor de|aproximadamente|unos|casi|quas[ei]|ongeveer"
    r"|bijna|около|примерно|почти)\.?|[~≈約约近약]|およそ|ほぼ",
}
_HEDGES_AFTER: dict[Hedge, str] = {
    "over": r"\+|以上|超|余|多|強|이상| or more",
    "under": "以下|未満|弱| or less",
    "about": "前後|左右|程度|ほど|近く|정도| or so",
}
_BEFORE = {
    hedge: re.compile(rf"(?:{words}) ?(?:an? |US)?(?:{CURRENCY})? ?$", re.I) for hedge, words in _HEDGES_BEFORE.items()
}
_AFTER = {hedge: re.compile(rf"[^\s\da-z,.、。，]{{,2}}(?:{words})") for hedge, words in _HEDGES_AFTER.items()}
_RANGE = re.compile(
    rf" ?(?:[-–—~〜/,至到]|から|,? ?(?:to|and|or|bis|und|à|et|a|y|e|tot|до)) ?(?:{CURRENCY})?", re.IGNORECASE
)


def in_context(text: str, found: list[Figure]) -> list[Figure]:
    """`found` is in the order of the text."""
    read = [_with_neighbours(text, figure) for figure in found]
    for place in reversed(range(len(read) - 1)):
        first, last = read[place : place + 2]
        if first.values and last.values and _RANGE.fullmatch(text[first.end : last.start]):
            read[place : place + 2] = _range(first, last, text[first.end : last.start])
    return read


def hedge_of(text: str, figure: Figure) -> Hedge:
    before, after = text[max(0, figure.start - 24) : figure.start], text[figure.end : figure.end + 12]
    hedges = [hedge for hedge in _BEFORE if _BEFORE[hedge].search(before) or _AFTER[hedge].match(after)]
    return hedges[0] if hedges else "over" if re.search("[多余]", figure.text) else figure.hedge


def _with_neighbours(text: str, figure: Figure) -> Figure:
    before, after = text[max(0, figure.start - 8) : figure.start], text[figure.end : figure.end + 40]
    unit = unit_of(before, after) or unit_in_label(text[max(0, figure.start - 60) : figure.start])
    century = re.match(r"(?:st|nd|rd|th|e|\.)?[ -]?(?:centur|siècle|jahrhundert|世[紀纪])", after, re.IGNORECASE)
    return replace(
        figure,
        unit=unit,
        hedge=hedge_of(text, figure),
        version="" if figure.values and is_measure(unit) else figure.version,
        period=100 if century else figure.period,
        loose=figure.loose and not (unit == "%" and figure.text != "百"),
    )


def _range(first: Figure, last: Figure, between: str) -> list[Figure]:
    """The ends share what only one of them spells out: 15-20%, 2 to 3 million, 1990-91."""
    if first.is_year and between.strip() in ("-", "–", "—", "/") and last.text.isdecimal() and len(last.text) <= 2:
        year = int(first.text[: -len(last.text)] + last.text)
        year += 10 ** len(last.text) if year <= int(first.text) else 0
        surely_a_year = len(between) == 1 and int(last.text) > 12
        return [first, replace(last, values=(Decimal(year), *(() if surely_a_year else last.values)))]
    if first.is_year:
        return [first, last]
    digits = re.match(r"\d+(?:\.\d+)?", re.sub(r"(?<=\d),(?=\d{3})", "", last.text))
    if last.scaled and not first.scaled and digits and float(digits[0]):
        size = last.values[0] / Decimal(digits[0])
        values = tuple(value * size for value in first.values)
        if values[0] <= last.values[0] * 10:
            first = replace(first, values=values + first.values, step=first.step * size, scaled=True)
    unit = first.unit if is_measure(first.unit) or (last.unit == "%" and "," in between) else last.unit
    return [replace(first, unit=unit), replace(last, hedge=last.hedge or ("about" if first.hedge == "about" else ""))]
