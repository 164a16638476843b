"""Vetoes an inference whose figures neither stand in its premises nor can be worked out from them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from research.checking.figures.arithmetic import results
from research.checking.figures.figure import Figure
from research.checking.figures.reading import Reading, read, read_claim
from research.checking.figures.stated import first_clash, missing_date, missing_figures, shown
from research.checking.figures.tables import as_written, sizes_for
from research.checking.figures.units import is_measure
from research.text.messages import Message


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
    if _is_next_release(figure, passages):
        return True
    meant = [replace(one, values=one.values[:1]) for one in as_written(figure, claim)]
    sizes = sizes_for(passages)
    for size in sorted({1}.union(*sizes)):
        # A passage with one scale keeps it, so that thousands can be set against another's millions.
        chosen = [size if size in own else min(own) if own and size > 1 else 1 for own in sizes]
        for result in results(figure, claim, passages, chosen):
            if any(one.shows(abs(result)) for one in meant):
                return True
    return False


def _is_next_release(figure: Figure, passages: Sequence[Reading]) -> bool:
    """What came with 3.13 is missing in 3.12."""
    match = re.fullmatch(r"(\d+)\.(\d+)", figure.text)
    if not match or is_measure(figure.unit):
        return False
    neighbours = {f"{match[1]}.{int(match[2]) + step}" for step in (1, -1)}
    known = (other for passage in passages for other in passage.figures if other.version or figure.version)
    return any(other.text in neighbours and not is_measure(other.unit) for other in known)
