"""Vetoes a sentence whose figures, dates or quotations its evidence does not state."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from research.checking.figures.dates import Day
from research.checking.figures.figure import Figure
from research.checking.figures.quotations import missing_quotation
from research.checking.figures.reading import Reading, read, read_sentence
from research.checking.figures.spelled import implied_figures
from research.text.messages import Message

_TABLE_SCALE = re.compile(r"(?:\bin |\(\W?|\$ ?)(thousand|million|billion)s?\b", re.IGNORECASE)
_SIZES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}


def veto(sentence: str, evidence: Sequence[str]) -> str:
    """Why the evidence cannot support this inline Markdown, or "" when code sees nothing wrong."""
    claim, passages = read_sentence(sentence), [read(passage) for passage in evidence]
    if date := missing_date(claim, passages):
        return Message("date_not_stated", "The evidence does not give the date %(date)s.", date=date)
    if figure := next(missing_figures(claim, passages), None):
        return Message("figure_not_stated", "The evidence does not give the figure %(figure)s.", figure=shown(figure))
    if quotation := missing_quotation(sentence, evidence):
        return Message("words_not_stated", "The evidence does not have the words “%(words)s”.", words=quotation)
    return ""


def shown(figure: Figure) -> str:
    if figure.unit == "%" and not figure.loose:
        return f"{figure.text}%"
    return figure.unit + figure.text if figure.unit in ("$", "€", "£") else figure.text


def missing_date(claim: Reading, passages: Sequence[Reading]) -> str:
    days = [day for passage in passages for date in passage.dates for day in date.readings]
    years = {value for passage in passages for figure in _stated(passage) for value in figure.values}
    for date in claim.dates:
        if not date.loose and not any(_is_day(day, stated, years) for day in date.readings for stated in days):
            return date.text
    return ""


def missing_figures(claim: Reading, passages: Sequence[Reading]) -> Iterator[Figure]:
    stated = [figure for passage in passages for figure in _stated(passage)]
    given = [whole for whole in claim.fractions if _is_given(whole, stated)]
    for figure in claim.figures:
        if _is_given(figure, stated) or any(whole.start <= figure.start < whole.end for whole in given):
            continue
        if not figure.loose or _is_contradicted(figure, claim, passages):
            yield figure


def _is_day(day: Day, stated: Day, years: set[Decimal]) -> bool:
    """A source often gives the year once, and then only days and months."""
    same_year = day.year in (0, stated.year) or (not stated.year and day.year in years)
    return same_year and day.month == stated.month and day.day in (0, stated.day)


def _is_given(figure: Figure, stated: Sequence[Figure]) -> bool:
    if any(map(figure.is_given_by, stated)):
        return True
    parts = _side_by_side(figure)
    return bool(parts) and all(_is_given(part, stated) for part in parts)


def _side_by_side(figure: Figure) -> list[Figure]:
    """ "12 500" may be two numbers."""
    if not re.fullmatch(r"\d+(?: \d+)+", figure.text):
        return []
    return [replace(figure, text=part, values=(Decimal(part),)) for part in figure.text.split()]


def _stated(passage: Reading) -> Iterator[Figure]:
    """Every figure that the passage can be read to give."""
    yield from passage.fractions
    yield from implied_figures(passage.text)
    sizes = {_SIZES[word.lower()] for word in _TABLE_SCALE.findall(passage.text)}
    for figure in passage.figures:
        yield figure
        yield from _side_by_side(figure)
        for size in sizes:
            yield replace(figure, text="", values=tuple(value * size for value in figure.values))
    for day in (day for date in passage.dates for day in date.readings):
        yield from (Figure(str(part), (Decimal(part),), unit="date") for part in (day.year, day.day) if part)


def _is_contradicted(figure: Figure, claim: Reading, passages: Sequence[Reading]) -> bool:
    """A loose figure counts once the evidence has another in its place: "three moons" against "two moons"."""
    label = _label(figure, claim)
    others = (_label(other, passage) for passage in passages for other in passage.figures if _is_count(other))
    return bool(label) and _is_count(figure) and label in others


def _is_count(figure: Figure) -> bool:
    """ "One", "first" and "second" mostly count nothing, and neither does a lone Han numeral."""
    if figure.text.isdecimal():
        return figure.text != "00"
    return bool(figure.values) and figure.values[0] > 1 and figure.text.lower() != "second" and len(figure.text) > 1


def _label(figure: Figure, reading: Reading) -> str:
    """The letters before the digit of a name such as Q3, or else what the figure counts."""
    prefix = re.search("[A-Za-z]+$", reading.text[max(0, figure.start - 12) : figure.start])
    return f"{prefix[0]}#" if prefix else figure.unit
