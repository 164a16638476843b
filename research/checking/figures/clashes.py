"""The same digits may be another figure: in another currency, unit or scale, with another sign, or as a bound.

Each rule holds only where both texts are explicit. What is less sure is left to the judge.
"""

import re
from collections.abc import Sequence

from research.checking.figures.currencies import currencies_in
from research.checking.figures.mentions import Mention
from research.checking.figures.reading import Reading
from research.checking.figures.signs import are_opposite, is_change
from research.checking.figures.tables import declared_sizes, sizes_in
from research.checking.figures.units import CURRENCY, are_unlike, convert, is_measure, is_money
from research.text.messages import Message
from research.text.money import CURRENCY_SIGNS
from research.text.words import overlap

_PER_UNIT = re.compile(r"\bper[ -](?:\w+ ){,2}(?:share|unit|ADS)|\ba share\b|\bEPS\b|株当たり", re.IGNORECASE)
_MAY_BE_UNSCALED = re.compile(
    r"\b(?:per|each|price|average|rate|ratio|fee|salary|par|basic|diluted|dividends?|number|employees|staff)\b", re.I
)
_ACCOUNTS = re.compile(r"\b(?:revenues?|sales|income|profits?|costs?|expenses?|debt|assets|cash)\b", re.IGNORECASE)
_COLUMN_HEADS = re.compile(r"(?:^|; )[^;:\n]+: (?=\W{,3}\d)|[^|\n]+(?=\|)|(?<=\|)[^|\n]+|[^.\n]*\?")
_TO = rf" ?(?:[-–—]|to|and) ?(?:{CURRENCY})?"
_POINTS = re.compile(rf"(?:{_TO}[\d.]+)?[ -]?(?:(?:percentage|per ?cent|%)[ -]points?|pp|ppts?)\b", re.IGNORECASE)
_NEGATION = re.compile(r"\b(?:no|not|never|only|unless|except|without|cannot|ineligible)\b|n['’]t", re.IGNORECASE)
_BOUND = re.compile(rf"(?:than|up to|at least|at most|over|under|above|below|[<>≤≥]) ?(?:{CURRENCY})?$", re.IGNORECASE)
_AN_END = re.compile(
    r"\b(?:best|worst|top|bottom|upper|low\w*|high\w*|max\w*|min\w*|most|least|much|many|little|few|end|floor|ceiling"
    r"|cap\w*|from|start\w*|could|can|may|might|reach\w*|range\w*|between|or)\b",
    re.IGNORECASE,
)
_NUMBER = rf"[{CURRENCY_SIGNS}]?\d[\d.,]*"
_RANGE = re.compile(rf"(?<![\d/-])(?!(?:19|20)\d\d){_NUMBER}%?[-–]{_NUMBER}|\bbetween {_NUMBER}%? and {_NUMBER}")
_SPAN = re.compile(rf"\bof (?:\d[\d.]*%? to \d[\d.]*%|([{CURRENCY_SIGNS}])\d[\d.,]*(?: [mb]illion)? to \1\d)")
_FORECAST = re.compile(r"\b(?:range|guid|expect|forecast|project|target|estimat)(?!.*(?:increase|decrease|rise))", re.I)
_SAME_WORDS = 0.7


def clash(said: Mention, stated: Mention, passages: Sequence[Reading]) -> str:
    """Why `stated`, though it has the value, is not what the sentence says."""
    if not stated.figure.end or said.figure.loose or stated.figure.loose or said.figure.is_year:
        return ""
    figure = said.figure.text
    if _in_other_currency(said, stated, passages):
        return Message("other_currency", "The evidence gives %(figure)s in another currency.", figure=figure)
    if _in_other_unit(said, stated) or _confuses_points(said, stated):
        return Message("other_unit", "The evidence gives %(figure)s in another unit.", figure=figure)
    if _at_other_scale(said, stated, passages):
        return Message("other_scale", "The evidence gives %(figure)s at another scale.", figure=figure)
    if are_opposite(said, stated):
        return Message("other_sign", "The evidence gives %(figure)s with the opposite sign.", figure=figure)
    if _flips_bound(said, stated):
        return Message("other_bound", "The evidence gives %(figure)s as the opposite bound.", figure=figure)
    if _takes_one_end(said, stated):
        return Message("end_of_range", "The evidence gives %(figure)s only as one end of a range.", figure=figure)
    return ""


def _in_other_currency(said: Mention, stated: Mention, passages: Sequence[Reading]) -> bool:
    if not said.currencies:
        return False
    named = stated.currencies
    if not named and stated.is_cell:
        named = currencies_in(stated.label) or currencies_in(" ".join(passage.text for passage in passages))
    return bool(named) and named.isdisjoint(said.currencies)


def _in_other_unit(said: Mention, stated: Mention) -> bool:
    one, other = said.figure, stated.figure
    if not (other.values and are_unlike(one.unit, other.unit)):
        return False
    converted = convert(other.values[0], other.unit, one.unit)
    return converted is None or not one.shows(converted)


def _confuses_points(said: Mention, stated: Mention) -> bool:
    """A rise of 2% is not one of 2 percentage points."""
    plain = [one for one in (said, stated) if not _POINTS.match(one.after)]
    return len(plain) == 1 and plain[0].figure.unit == "%" and is_change(plain[0])


def _at_other_scale(said: Mention, stated: Mention, passages: Sequence[Reading]) -> bool:
    if said.is_cell or declared_sizes(said.reading) or not stated.is_cell:
        return False
    if own := sizes_in(stated.label):
        return stated.size not in own and (stated.size > 1 or not stated.figure.scaled)
    headings = [_COLUMN_HEADS.sub(" ", passage.text) for passage in passages]
    if stated.size > 1:  # "Dividends ($0.45 per share)" is a total, and a total seldom has cents
        name = re.sub(r"\([^)]*\d[^)]*\)", "", stated.row_name)
        return bool(_PER_UNIT.search(name)) and stated.figure.step * 100 <= stated.size
    is_amount = is_money(said.figure.unit) or (not said.figure.unit and _ACCOUNTS.search(said.before))
    is_bare = not stated.figure.scaled and (is_money(stated.figure.unit) or not is_measure(stated.figure.unit))
    is_exempt = any(p.search(text) for p in (_PER_UNIT, _MAY_BE_UNSCALED) for text in (said.sentence, stated.row_name))
    has_own_unit = currencies_in(stated.label) or stated.figure.step * 100 <= 1
    return bool(is_amount and is_bare and any(map(sizes_in, headings)) and not (is_exempt or has_own_unit))


def _flips_bound(said: Mention, stated: Mention) -> bool:
    """ "Those over 40 qualify" may be put as "those under 40 do not", so all else must be the same."""
    both = (said, stated)
    return (
        {one.figure.hedge for one in both} == {"over", "under"}
        and all(_BOUND.search(one.before) and not _NEGATION.search(one.sentence) for one in both)
        and overlap(_BOUND.sub("", re.sub(r"\w+ (?=than)", "", said.before)) + said.after, stated.sentence)
        >= _SAME_WORDS
    )


def _takes_one_end(said: Mention, stated: Mention) -> bool:
    figure = said.figure
    if figure.hedge or said.is_cell or stated.is_cell or not is_measure(figure.unit) or not said.sentence.isascii():
        return False
    return _is_in_range(stated) and not (
        re.search(r"\d", said.before[-16:] + said.after[:16]) or _AN_END.search(said.sentence)
    )


def _is_in_range(mention: Mention) -> bool:
    """ "From 3% to 5%" and "a rise of 3% to $5m" are changes, and "3% and 5%" is a list."""
    text = f"{mention.before}0{mention.after}"
    spans = [*_RANGE.finditer(text), *(_SPAN.finditer(text) if _FORECAST.search(mention.before) else ())]
    return any(match.start() <= len(mention.before) < match.end() for match in spans)
