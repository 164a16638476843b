"""The sums, shares, rates and multiples that some figures can come to."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain, combinations

from research.checking.figures.columns import margin_changes, net_amounts, net_ratios
from research.checking.figures.figure import Figure
from research.checking.figures.reading import Reading
from research.checking.figures.tables import at_scale, cells, rows
from research.checking.figures.units import convert, is_measure, is_money

# Every further sum or ratio that is tried lets more wrong figures through, so the sentence's words choose among them.
_MEAN = re.compile(r"averag|\bmean\b|schnitt|moyen|medi[ao]|média|gemiddeld|средн|平均|평균", re.IGNORECASE)
_YEARLY = re.compile(
    r"annu|anual|yearly|(?:a|per|each) year|CAGR|jähr|pro Jahr|par an|al año|per jaar|в год"
    "|年[率均平間]|[每毎]年|연평균",
    re.IGNORECASE,
)
_TIMES = re.compile(r" ?-?(?:times|fold|[x×]\b|×|倍|배|mal|fach|fois|veces|vezes|volte|keer|раз)", re.IGNORECASE)
_RATIO = re.compile(r"\b(?:per|each|every|ratio|factor|pro|je|par|por)\b|/|あたり|当たり|每|人均", re.IGNORECASE)
_POINTS = re.compile(
    r"[ -]?(?:(?P<basis>basis[ -]points?|bps?\b|ベーシス)|(?:percentage[ -])?points?\b"
    r"|p?pts?\b|pp\b|%?ポイント|[个個]百分)",
    re.IGNORECASE,
)
_YEARS = re.compile(r"(?<!\d)([12]\d{3})(?:年度?)?(?: ?[-–—〜~] ?| to | through |から)(?:FY|fiscal )?([12]\d{3})(?!\d)")
_MOST_TERMS = 80
_MOST_ROWS = 16
_LONGEST_RUN = 12


def results(figure: Figure, claim: Reading, passages: Sequence[Reading], sizes: Sequence[int]) -> Iterator[Decimal]:
    """What the premises' figures, each passage's at its size, can come to in the unit of `figure`."""
    sized = list(zip(passages, sizes, strict=True))
    found = [at_scale(cell, size) for passage, size in sized for f in passage.figures for cell in (*cells(f), f)]
    found = [f for f in found if f.values and (f.values[0] > 1 or not f.loose)]
    years = {f.values[0] for f in found if f.is_year}
    years |= {Decimal(date.readings[0].year) for passage in passages for date in passage.dates} - {0}
    spans = {abs(one - other) for one, other in combinations(years, 2)}
    terms = [f for f in found if (not f.is_year or is_money(f.unit)) and f.values[0]]
    durations = {f.values[0] for f in terms if f.unit in ("year", "years")}
    periods = spans | durations if _YEARLY.search(claim.text) else set()
    groups, table = _by_unit(terms, figure.unit), _table(sized)
    if figure.is_year:
        yield from (year + sign * span for year in years for span in durations for sign in (1, -1))
        yield from _years_between(passages)
    if points := _POINTS.match(claim.text, figure.end):
        changes = chain(_totals(groups.get("%", []), claim), margin_changes(table))
        yield from (change * (100 if points["basis"] else 1) for change in changes)
    if figure.unit == "%":
        yield from _percentages(groups, periods, claim)
        yield from (ratio * 100 for ratio in net_ratios(table))
    elif _TIMES.match(claim.text, figure.end):
        yield from (one / other for values in groups.values() for one, other in _pairs(values))
        yield from (value for ratio in net_ratios(table) if ratio for value in (ratio, 1 / ratio))
    else:
        yield from _amounts(figure, groups, periods, claim)
        yield from net_amounts(table)
        yield from spans if figure.unit.startswith("year") or not is_measure(figure.unit) else ()


def _years_between(passages: Sequence[Reading]) -> Iterator[Decimal]:
    for passage in passages:
        for first, last in _YEARS.findall(passage.text):
            if int(last) - int(first) <= _LONGEST_RUN:
                yield from map(Decimal, range(int(first), int(last)))


def _table(sized: Sequence[tuple[Reading, int]]) -> list[list[Decimal]]:
    found = (
        [at_scale(cell, size).values[0] for cell in row if cell.unit != "%"]
        for passage, size in sized
        for row in rows(passage)
    )
    return [row for row in found if row][:_MOST_ROWS]


def _by_unit(terms: Sequence[Figure], wanted: str) -> dict[str, list[Decimal]]:
    """Counts of all kinds share a group, since their nouns vary freely. A table has its "$" only in some rows."""
    currencies = {term.unit for term in terms if is_money(term.unit)} | ({wanted} if is_money(wanted) else set())
    groups: dict[str, list[Decimal]] = {}
    for term in terms:
        converted = convert(term.values[0], term.unit, wanted)
        for kind in {_kind(wanted if converted else term.unit), *map(_kind, () if term.unit else currencies)}:
            groups.setdefault(kind, []).append(converted or term.values[0])
    return {kind: values[:_MOST_TERMS] for kind, values in groups.items()}


def _kind(unit: str) -> str:
    return unit.removesuffix("s") if is_measure(unit) else ""


def _pairs(values: Sequence[Decimal]) -> Iterator[tuple[Decimal, Decimal]]:
    for one, other in combinations(values, 2):
        yield from ((one, other), (other, one))


def _totals(values: Sequence[Decimal], claim: Reading) -> Iterator[Decimal]:
    """Sums and differences of two, sums of neighbours, and means where the sentence speaks of one."""
    lengths = range(3, _LONGEST_RUN + 1)
    runs = [values[start : start + length] for length in lengths for start in range(len(values) - length + 1)]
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
    for unit in filter(is_money, () if figure.unit else groups):
        yield from chain(groups[unit], _totals(groups[unit], claim))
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
