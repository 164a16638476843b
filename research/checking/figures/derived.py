"""Vetoes an inference whose figures neither stand in its premises nor can be worked out from them."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from research.checking.figures.arithmetic import results
from research.checking.figures.columns import plain_rates
from research.checking.figures.figure import Figure
from research.checking.figures.reading import Reading, read, read_claim
from research.checking.figures.stated import first_clash, missing_date, missing_figures, shown
from research.checking.figures.tables import as_written, rows, sizes_for
from research.checking.figures.units import is_measure
from research.text.messages import Message
from research.text.words import terms

_FEW_FIGURES = 12
_DECOYS = 8  # on each side


def veto_derived(sentence: str, premises: Sequence[str]) -> str:
    """A premise is a source's raw text, or a sentence of the report without its citations."""
    claim, passages = read_claim(sentence), [read(re.sub(r"\*\*|`", "", premise)) for premise in premises]
    if date := missing_date(claim, passages):
        return Message("date_not_derived", "The premises do not give the date %(date)s.", date=date)
    if figure := _first_unexplained(claim, passages):
        return Message(
            "figure_not_derived", "The figure %(figure)s does not follow from the premises.", figure=shown(figure)
        )
    return first_clash(claim, passages)


def _first_unexplained(claim: Reading, passages: Sequence[Reading]) -> Figure | None:
    """A figure that has been worked out may be a term of the next: a cash flow, then its share of sales."""
    left = [figure for figure in missing_figures(claim, passages) if not figure.loose]
    worked: tuple[Figure, ...] = ()
    while left:
        known = [claim._replace(figures=worked, dates=()), *passages]
        if not (found := [figure for figure in left if _follows(figure, claim, known)]):
            return left[0]
        worked, left = (*worked, *found), [figure for figure in left if figure not in found]
    return None


def _follows(figure: Figure, claim: Reading, passages: Sequence[Reading]) -> bool:
    """Among many figures some sum or ratio fits any number. A fit counts only if most numbers near it have none."""
    if _is_next_release(figure, passages):
        return True
    others = (other for passage in passages for other in passage.figures)
    if figure.version and any(other.version and other.values == figure.values for other in others):
        return False  # 3.1 is not 3.10
    meant = [replace(one, values=one.values[:1]) for one in as_written(figure, claim) if one.values]
    for grounds in _widening(claim, passages):
        found = sorted(set(_results(figure, claim, grounds)))
        if hits := [one for one in meant if _is_among(one, found)]:
            is_few = sum(len(passage.figures) for passage in grounds) <= _FEW_FIGURES
            if is_few or figure.is_year or any(_stands_out(one, found) for one in hits):
                return True
    if figure.unit != "%" or not meant:
        return False
    rates = sorted(plain_rates([[cell.values[0] for cell in row] for passage in passages for row in rows(passage)]))
    return _is_among(meant[0], rates) and _stands_out(meant[0], rates)


def _widening(claim: Reading, passages: Sequence[Reading]) -> Iterator[Sequence[Reading]]:
    """All the premises; then those that the sentence names, with the headings; then its own other figures."""
    yield passages
    words = terms(re.sub(r"\d", "", claim.text))
    tables = sorted((one for one in passages[1:] if one.figures), key=lambda one: -len(words & terms(one.text)))
    for count in (2, 1):
        yield [passages[0], *tables[:count], *(one for one in passages[1:] if not one.figures)]
    missing = set(missing_figures(claim, passages[1:]))
    given = tuple(figure for figure in claim.figures if figure not in missing)
    yield [passages[0], claim._replace(figures=given)]


def _results(figure: Figure, claim: Reading, passages: Sequence[Reading]) -> Iterator[Decimal]:
    sizes = sizes_for(passages)
    for size in sorted({1}.union(*sizes)):
        # A passage with one scale keeps it, so that thousands can be set against another's millions.
        chosen = [size if size in own else min(own) if own and size > 1 else 1 for own in sizes]
        yield from map(abs, results(figure, claim, passages, chosen))


def _is_among(figure: Figure, found: Sequence[Decimal]) -> bool:
    place = bisect_left(found, figure.values[0])
    return any(map(figure.shows, found[max(0, place - 1) : place + 1]))


def _stands_out(figure: Figure, found: Sequence[Decimal]) -> bool:
    value = figure.values[0]
    stride = figure.step * max(1, round(value / 50 / figure.step))
    near = [value + steps * stride for steps in range(-_DECOYS, _DECOYS + 1) if steps and value + steps * stride > 0]
    return 3 * sum(_is_among(replace(figure, values=(decoy,)), found) for decoy in near) <= len(near)


def _is_next_release(figure: Figure, passages: Sequence[Reading]) -> bool:
    """What came with 3.13 is missing in 3.12."""
    match = re.fullmatch(r"(\d+)\.(\d+)", figure.text)
    if not match or is_measure(figure.unit):
        return False
    neighbours = {f"{match[1]}.{int(match[2]) + step}" for step in (1, -1)}
    known = (other for passage in passages for other in passage.figures if other.version or figure.version)
    return any(other.text in neighbours and not is_measure(other.unit) for other in known)
