"""Vetoes an inference whose figures neither stand in its premises nor can be worked out from them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import combinations

from research.checking.figures.figure import Figure
from research.checking.figures.reading import Reading, read_sentence
from research.checking.figures.stated import missing_date, missing_figures, shown
from research.checking.figures.units import convert, is_measure
from research.text.messages import Message

# Every further sum or ratio that is tried lets more wrong figures through, so the sentence's words choose among them.
_MEAN = re.compile(r"averag|\bmean\b|schnitt|moyen|medi[ao]|média|gemiddeld|средн|平均|평균", re.IGNORECASE)
_YEARLY = re.compile(
    r"annu|anual|yearly|(?:a|per|each) year|CAGR|jähr|pro Jahr|par an|al año|per jaar|в год"
    "|年[率均平間]|[每毎]年|연평균",
    re.IGNORECASE,
)
_TIMES = re.compile(r" ?-?(?:times|fold|[x×]\b|×|倍|배|mal|fach|fois|veces|vezes|volte|keer|раз)", re.IGNORECASE)
_RATIO = re.compile(r"\b(?:per|each|every|ratio|factor|pro|je|par|por)\b|/|あたり|当たり|每|人均", re.IGNORECASE)
_MOST_TERMS = 12


def veto_derived(sentence: str, premises: Sequence[str]) -> str:
    claim, passages = read_sentence(sentence), [read_sentence(premise) for premise in premises]
    if date := missing_date(claim, passages):
        return Message("date_not_derived", "The premises do not give the date %(date)s.", date=date)
    for figure in missing_figures(claim, passages):
        if not figure.loose and not any(_is_rounding(figure, result) for result in _results(figure, claim, passages)):
            return Message(
                "figure_not_derived", "The figure %(figure)s does not follow from the premises.", figure=shown(figure)
            )
    return ""


def _is_rounding(figure: Figure, result: Decimal) -> bool:
    return replace(figure, values=figure.values[:1]).shows(abs(result))


def _results(figure: Figure, claim: Reading, passages: Sequence[Reading]) -> Iterator[Decimal]:
    """What the premises' figures can come to in the unit of `figure`."""
    found = [f for passage in passages for f in passage.figures if f.values and (f.values[0] > 1 or not f.loose)]
    years = {f.values[0] for f in found if f.is_year}
    years |= {Decimal(date.readings[0].year) for passage in passages for date in passage.dates} - {0}
    spans = {abs(one - other) for one, other in combinations(years, 2)}
    terms = [f for f in found if not f.is_year and f.values[0]]
    durations = {f.values[0] for f in terms if f.unit in ("year", "years")}
    periods = spans | durations if _YEARLY.search(claim.text) else set()
    groups = _by_unit(terms, figure.unit)
    if figure.is_year:
        yield from (year + sign * span for year in years for span in durations for sign in (1, -1))
    if figure.unit == "%":
        yield from _percentages(groups, periods, claim)
    elif _TIMES.match(claim.text, figure.end):
        yield from (one / other for values in groups.values() for one, other in _pairs(values) if one > other)
    else:
        yield from _amounts(figure, groups, periods, claim)
        yield from spans if figure.unit.startswith("year") or not is_measure(figure.unit) else ()


def _by_unit(terms: Sequence[Figure], wanted: str) -> dict[str, list[Decimal]]:
    """Counts of all kinds share a group, since their nouns vary freely."""
    groups: dict[str, list[Decimal]] = {}
    for term in terms:
        converted = convert(term.values[0], term.unit, wanted)
        group = groups.setdefault(_kind(wanted if converted else term.unit), [])
        if len(group) < _MOST_TERMS:
            group.append(converted or term.values[0])
    return groups


def _kind(unit: str) -> str:
    return unit.removesuffix("s") if is_measure(unit) else ""


def _pairs(values: Sequence[Decimal]) -> Iterator[tuple[Decimal, Decimal]]:
    for one, other in combinations(values, 2):
        yield from ((one, other), (other, one))


def _totals(values: Sequence[Decimal], claim: Reading) -> Iterator[Decimal]:
    """Sums and differences of two, sums of neighbours, and means where the sentence speaks of one."""
    runs = [values[start:end] for start in range(len(values)) for end in range(start + 3, len(values) + 1)]
    for chosen in (*combinations(values, 2), *runs):
        yield Decimal(sum(chosen))
        if _MEAN.search(claim.text):
            yield Decimal(sum(chosen)) / len(chosen)
    yield from (one - other for one, other in combinations(values, 2))


def _percentages(groups: dict[str, list[Decimal]], periods: set[Decimal], claim: Reading) -> Iterator[Decimal]:
    rates = groups.get("%", [])
    yield from _totals(rates, claim)
    yield from rates
    yield from (100 - rate for rate in [*rates, sum(rates, Decimal(0))] if 0 < rate < 100)
    for unit, values in groups.items():
        for one, other in _pairs(values):
            yield (other - one) / one * 100
            yield from (((other / one) ** (1 / period) - 1) * 100 for period in periods if period > 1)
            if unit != "%" and one < other:
                yield one / other * 100
        if unit != "%" and len(values) > 1:
            yield from (value / sum(values) * 100 for value in values)


def _amounts(
    figure: Figure, groups: dict[str, list[Decimal]], periods: set[Decimal], claim: Reading
) -> Iterator[Decimal]:
    kind = _kind(figure.unit)
    # A sentence may leave out the unit, or give it in a language whose units we don't know.
    own = groups.get(kind) or ([] if kind else [v for unit, values in groups.items() if unit != "%" for v in values])
    yield from own
    yield from _totals(own, claim)
    yield from ((one - other) / period for one, other in combinations(own, 2) for period in periods)
    for value in own:
        yield from (value * (base + rate) / 100 for rate in groups.get("%", []) for base in (0, 100, -100))
    factors = [value for unit, values in groups.items() if unit not in (kind, "%") for value in values]
    pairs = [(value, factor) for value in own for factor in factors] + ([] if kind else list(_pairs(own)))
    yield from (one * other for one, other in pairs)
    if _RATIO.search(claim.text) or _MEAN.search(claim.text) or _YEARLY.search(claim.text):
        yield from (one / other for one, other in (*pairs, *_pairs(own)))
