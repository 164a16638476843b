"""Finds fractions, and reads each as a percentage too: 3/4, two thirds, one in five, 三分の一, 3割."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from research.checking.figures.figure import Figure

_NAMES = {
    2: "half|hälfte|moitié|mitad|metade|metà|helft|половин[аыу]|半分|半数|一半|절반",
    3: "thirds?|drittel|tiers|tercios?|terços?|трет[ьи]",
    4: "quarters?|fourths?|viertel|quarts?|четверт[ьи]",
    5: "fifths?|fünftel",
    8: "eighths?",
    10: "tenths?|zehntel",
}
_NAMED = re.compile("|".join(rf"(?<![a-z])(?P<over{n}>{names})(?![a-z])" for n, names in _NAMES.items()), re.IGNORECASE)
_OUT_OF = re.compile(r" ?[/⁄] ?|[ -](?:out of|of|in|von|sur|de cada|из)(?: every| the)?[ -]")
_SPELLINGS = (
    (re.compile(r"\b(?:a )?half (?:a |of a )?(?=(?:m|b|tr)illion)", re.IGNORECASE), "0.5 "),
    (re.compile(r"\ba quarter (?:of a )?(?=(?:m|b|tr)illion)", re.IGNORECASE), "0.25 "),
    (re.compile(r"\b(?:a )?half[ -](?:a |of a )?(?=(?:percentage[ -])?point\b)", re.IGNORECASE), "0.5 "),
    (re.compile(r"\b(?:a|one)[ -]quarter[ -](?:of a )?(?=(?:percentage[ -])?point\b)", re.IGNORECASE), "0.25 "),
)


def with_decimal_halves(text: str) -> str:
    """Rewrites "half a million" as "0.5 million"."""
    for pattern, digits in _SPELLINGS:
        text = pattern.sub(digits, text)
    return text


def fraction_figures(text: str, found: Sequence[Figure]) -> Iterator[Figure]:
    """A fraction's span covers the figures that it is made of."""
    valued = [figure for figure in found if figure.values]
    for match in _NAMED.finditer(text):
        yield from _named(text, match, valued)
    for one, other in pairwise(valued):
        between = text[one.end : other.start]
        if between in ("分の", "分之"):
            yield from _share(text, one.start, other.end, other.values[0], one.values[0])
        elif _OUT_OF.fullmatch(between) and not other.is_year:
            yield from _share(text, one.start, other.end, one.values[0], other.values[0])
    for figure in valued:
        if re.match("[割成](?![为為功本长長员員立り])", text[figure.end : figure.end + 2]):
            yield from _share(text, figure.start, figure.end + 1, figure.values[0], Decimal(10))
        yield from _mixed(text, figure)


def _named(text: str, match: re.Match[str], found: Sequence[Figure]) -> Iterator[Figure]:
    whole = Decimal(str(match.lastgroup).removeprefix("over"))
    count = next((figure for figure in found if figure.end + 1 == match.start()), None)
    if count and count.values[0] < whole:
        yield from _share(text, count.start, match.end(), count.values[0], whole)
    elif whole == 2 or text[: match.start()].lower().endswith(("a ", "ein ", "un ", "um ")) or not match[0].isascii():
        yield from _share(text, *match.span(), Decimal(1), whole)


def _share(text: str, start: int, end: int, part: Decimal, whole: Decimal) -> Iterator[Figure]:
    if 0 < part < whole:
        # Nobody means 33.333% by "a third", so a fraction is a hedge in itself.
        yield Figure(text[start:end], (part / whole * 100,), start, end, Decimal(4), "%", hedge="about", loose=True)


def _mixed(text: str, figure: Figure) -> Iterator[Figure]:
    """Two and a half, or 2 1/2."""
    match = re.match(r"[ -]and[ -]a[ -]half| +([1-7])[/⁄]([2-8])\b", text[figure.end : figure.end + 12])
    if match:
        value = figure.values[0] + Decimal(match[1] or 1) / Decimal(match[2] or 2)
        end = figure.end + match.end()
        sizes = {" million": 10**6, " billion": 10**9}
        size = sizes.get(text[end : end + 8], 1)
        end += 8 if size > 1 else 0
        yield replace(
            figure,
            text=text[figure.start : end],
            values=(value * size,),
            end=end,
            step=Decimal("0.1") * size,
            loose=False,
        )
