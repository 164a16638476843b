"""Figures in tables: their rows, and the scale that a heading gives once for all of them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from research.checking.figures.figure import Figure
from research.checking.figures.numerals import digit_values
from research.checking.figures.reading import Reading
from research.checking.figures.units import CURRENCY, is_measure, is_money
from research.text.money import CURRENCY_SIGNS

_MONEY = rf"dollars|euros|pounds|yen|yuan|rupees|francs|shares|units|tonnes|tons|barrels|{CURRENCY}"
_SCALES = {
    size: re.compile(
        rf"(?:\b[ie]n |\(\W?|(?:{CURRENCY})\.? ?)(?:{word})(?:s|en)?\b(?! of (?!(?:[\w.]+ ){{,2}}(?:{_MONEY})))"
        rf"|\b(?:{word})s of (?:[\w.]+ )?(?:{_MONEY})|(?:(?:{CURRENCY}) ?|\()(?:{short})(?=[):]|$| \|)"
        rf"|(?:単位|单位|\():? ?(?:{han})(?:円|米?ドル|ユーロ|美?元)",
        re.IGNORECASE,
    )
    for size, word, short, han in (
        (10**3, "thousand|tausend|tsd|millier", r"['’]?000s?|(?<!\()k|[Tk](?:EUR|USD|CHF|€)", "千"),
        (10**5, "lakh", "lacs", "十万"),
        (10**6, "million|mio", r"(?<!\()mm?|mn|M(?:EUR|USD|CHF|SEK|€)", "百万"),
        (10**7, "crore", "cr", "千万"),
        (10**8, "hundred million", "100m", "[億亿]"),
        (10**9, "billion|milliard|mrd", r"(?<!\()b|bn", "(?:十|10)億"),
        (10**12, "trillion", "tn", "兆"),
    )
}
_USUAL_SIZES = (10**3, 10**6, 10**9)
_WRITERS_SIZES = (*_USUAL_SIZES, 10**4, 10**8)
_BETWEEN_CELLS = re.compile(rf"[ {CURRENCY_SIGNS}|()%—–-]+|[ %)]*; [^:;\n]+: [ {CURRENCY_SIGNS}(-]*")


def cells(figure: Figure) -> list[Figure]:
    """ "147 165" may be two numbers, with a currency's sign for the first and a per cent sign for the last."""
    if not re.fullmatch(r"\d+(?: \d+)+(?:[.,]\d+)?", figure.text):
        return []
    return [
        replace(
            figure,
            text=part[0],
            values=tuple(digit_values(part[0], "")),
            start=figure.start + part.start(),
            end=figure.start + part.end(),
            unit="" if figure.unit == "%" and part.end() < len(figure.text) else figure.unit,
        )
        for part in re.finditer(r"\S+", figure.text)
    ]


def rows(passage: Reading) -> list[list[Figure]]:
    """Runs of figures with no words between them. A header's years are no row."""
    found: list[list[Figure]] = []
    for cell in (cell for figure in passage.figures for cell in cells(figure) or [figure]):
        if cell.values and not cell.loose and not (cell.is_year and not is_money(cell.unit)):
            if found and _BETWEEN_CELLS.fullmatch(passage.text, found[-1][-1].end, cell.start):
                found[-1].append(cell)
            else:
                found.append([cell])
    return [row for row in found if len(row) > 1 and not _is_range(row, passage)]


def declared_sizes(passage: Reading) -> set[int]:
    return set(sizes_in(passage.text))


@lru_cache(maxsize=4096)
def sizes_in(text: str) -> tuple[int, ...]:
    return tuple(size for size, scale in _SCALES.items() if scale.search(text))


def sizes_for(passages: Sequence[Reading]) -> list[set[int]]:
    """What each passage's bare figures may be counted in. Of a row quoted without its heading, code cannot tell."""
    own = [declared_sizes(passage) for passage in passages]
    shared = set().union(*own)
    return [
        sizes or shared or (set(_USUAL_SIZES) if "|" in passage.text or rows(passage) else set())
        for sizes, passage in zip(own, passages, strict=True)
    ]


def at_scale(figure: Figure, size: int) -> Figure:
    """A figure that has a scale or a measure of its own stays as it is."""
    is_bare = is_money(figure.unit) or not (is_measure(figure.unit) or figure.is_year)
    if size == 1 or figure.scaled or figure.loose or not is_bare:
        return figure
    is_grouped = "," in figure.text and figure.step == 1  # 4,213 is no decimal where it is first read as thousands
    values = tuple(value * size for value in figure.values[: 1 if is_grouped else None])
    return replace(figure, text="", values=values, step=figure.step * size, scaled=True, version="")


def as_written(figure: Figure, claim: Reading) -> Iterator[Figure]:
    """What a sentence's figure may stand for. A row is checked without the header that gives its scale."""
    yield figure
    is_cell = claim.text.count("|") > 1 and figure.values and figure.values[0] >= 10 * figure.step
    for size in declared_sizes(claim) or (_WRITERS_SIZES if is_cell else ()):
        if (scaled := at_scale(figure, size)) is not figure:
            yield scaled


def _is_range(row: list[Figure], passage: Reading) -> bool:
    return len(row) == 2 and passage.text[row[0].end : row[1].start] in ("-", "–", "—")
