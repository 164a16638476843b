"""Vetoes a sentence whose figures, dates or quotations its evidence does not state."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from research.checking.figures.clashes import clash
from research.checking.figures.dates import Day
from research.checking.figures.figure import Figure
from research.checking.figures.mentions import Mention
from research.checking.figures.names import numbers_in_names
from research.checking.figures.quotations import missing_quotation
from research.checking.figures.reading import Reading, read, read_claim
from research.checking.figures.spelled import implied_figures
from research.checking.figures.tables import as_written, at_scale, cells, sizes_for
from research.text.messages import Message
from research.text.money import CURRENCY_SIGNS
from research.text.numbers import number_words

_RELEASES = re.compile(
    rf"(?<![\d.{CURRENCY_SIGNS}])(\d+)\.(\d\d?)"
    r"(?: ?[-–—〜~] ?| to | through |から)(?:[A-Z][a-z]+ ?)?\1\.(\d\d?)(?!\d| ?%)"
)
_MOST_RELEASES = 12


def veto(sentence: str, evidence: Sequence[str]) -> str:
    """Why the evidence cannot support this inline Markdown, or "" when code sees nothing wrong."""
    claim, passages = read_claim(sentence), [read(passage) for passage in evidence]
    if date := missing_date(claim, passages):
        return Message("date_not_stated", "The evidence does not give the date %(date)s.", date=date)
    if figure := next(missing_figures(claim, passages), None):
        return _not_stated(shown(figure))
    if objection := first_clash(claim, passages):
        return objection
    if quotation := missing_quotation(sentence, evidence):
        return Message("words_not_stated", "The evidence does not have the words “%(words)s”.", words=quotation)
    return ""


def shown(figure: Figure) -> str:
    if figure.unit == "%" and not figure.loose:
        return f"{figure.text}%"
    return figure.unit + figure.text if figure.unit in set(CURRENCY_SIGNS) else figure.text


def missing_date(claim: Reading, passages: Sequence[Reading]) -> str:
    if not claim.dates:
        return ""
    days = [day for passage in passages for date in passage.dates for day in date.readings]
    years = {value for mention in _stated(passages) for value in mention.figure.values}
    for date in claim.dates:
        if not date.loose and not any(_is_day(day, stated, years) for day in date.readings for stated in days):
            return date.text
    return ""


def missing_figures(claim: Reading, passages: Sequence[Reading]) -> Iterator[Figure]:
    stated = [mention.figure for mention in _stated(passages)]
    given = [whole for whole in claim.fractions if _is_given(whole, stated)]
    names = numbers_in_names(claim, passages)
    for figure in claim.figures:
        if figure in names or any(whole.start <= figure.start < whole.end for whole in given):
            continue
        if any(_is_given(meant, stated) for meant in as_written(figure, claim)):
            continue
        if not figure.loose or _is_contradicted(figure, claim, passages):
            yield figure


def garbled(text: str) -> str:
    """A sum whose digits a model has put into words: "$two"."""
    return next((m[0] for m in re.finditer(rf"[{CURRENCY_SIGNS}]([a-z]+)\b", text) if m[1] in number_words("en")), "")


def first_clash(claim: Reading, passages: Sequence[Reading]) -> str:
    """Of a figure whose digits the evidence has, but everywhere as something else."""
    if (words := garbled(claim.text)) and not any(words in passage.text for passage in passages):
        return _not_stated(words)
    if not claim.figures or any(f"{claim.text.strip()} " in f"{passage.text} " for passage in passages):
        return ""
    stated = list(_stated(passages))
    for figure in claim.figures:
        said, meant = Mention(figure, claim), list(as_written(figure, claim))
        givers = [other for other in stated if any(one.is_given_by(other.figure) for one in meant)]
        if givers and all(clash(said, other, passages) for other in givers):
            return clash(said, givers[0], passages)
    return ""


def _not_stated(figure: str) -> Message:
    return Message("figure_not_stated", "The evidence does not give the figure %(figure)s.", figure=figure)


def _is_day(day: Day, stated: Day, years: set[Decimal]) -> bool:
    """A source often gives the year once, and then only days and months."""
    same_year = day.year in (0, stated.year) or (not stated.year and day.year in years)
    return same_year and day.month == stated.month and day.day in (0, stated.day)


def _is_given(figure: Figure, stated: Sequence[Figure]) -> bool:
    if any(map(figure.is_given_by, stated)):
        return True
    parts = cells(figure)
    return bool(parts) and all(_is_given(part, stated) for part in parts)


def _stated(passages: Sequence[Reading]) -> Iterator[Mention]:
    """Every figure that the passages can be read to give."""
    for passage, sizes in zip(passages, sizes_for(passages), strict=True):
        days = (day for date in passage.dates for day in date.readings)
        parts = (
            Figure(str(part), (Decimal(part),), unit="date") for day in days for part in (day.year, day.day) if part
        )
        for figure in (*passage.fractions, *implied_figures(passage.text), *_releases_between(passage.text), *parts):
            yield Mention(figure, passage)
        for figure in (one for whole in passage.figures for one in (whole, *cells(whole))):
            yield Mention(figure, passage)
            yield from (Mention(big, passage, size) for size in sizes if (big := at_scale(figure, size)) is not figure)


def _releases_between(text: str) -> Iterator[Figure]:
    """ "3.10 to 3.13" takes in 3.11."""
    for major, first, last in _RELEASES.findall(text):
        if int(last) - int(first) <= _MOST_RELEASES:
            for version in (f"{major}.{minor}" for minor in range(int(first), int(last))):
                yield Figure(version, (Decimal(version),), unit="release", version=version)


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
