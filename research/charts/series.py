"""Which columns or rows of a table are worth a chart."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from research.charts.amounts import amounts_of
from research.charts.chart import Bar, Chart
from research.drafts.draft import Block
from research.drafts.parse import cells
from research.text.inline import plain
from research.text.money import CURRENCY_SIGNS

_FEWEST_BARS, _MOST_BARS, _MOST_CHARTS = 3, 24, 2
_LONGEST_LABEL, _LONGEST_BLANK = 48, 14
_UNIT = re.compile(rf"[(（][^()（）]+[)）]|[%％{CURRENCY_SIGNS}]")
_YEAR = re.compile(r"(?<![\d.,])(?:19|20)\d\d(?![\d.,]\d|\d)")
_ORDINAL = re.compile(r"\d(?:st|nd|rd|th|[.位年])$")


class _Cell(NamedTuple):
    text: str
    cites: tuple[str, ...] = ()
    is_sound: bool = True


_Line = Sequence[_Cell]


@lru_cache(maxsize=256)
def charts_of(block: Block, language: str = "") -> tuple[Chart, ...]:
    """A table's first measures. Periods in the header mean that its measures are rows; otherwise columns go first."""
    if block.kind != "table" or not (rows := _grid(block)):
        return ()
    periods = [place for place, cell in enumerate(rows[0]) if place and _YEAR.search(cell.text)]
    by_period = [[row[place] for place in (0, *_alike(periods, rows[0]))] for row in rows]
    for lines in (by_period, list(zip(*rows, strict=True)), rows):
        if charts := tuple(_charts(lines[0], lines[1:], language)):
            return charts[:_MOST_CHARTS]
    return ()


def _grid(block: Block) -> list[_Line]:
    rows: list[_Line] = [[_Cell(_words(cell)) for cell in cells(block.sentences[0].text)]]
    for row in block.claims:
        written = cells(row.text)
        cited = zip(written, row.cites_by_cell(len(written)), strict=True)
        rows.append([_Cell(_words(cell), cites or row.cites, row.is_sound) for cell, cites in cited])
    return rows if len(set(map(len, rows))) == 1 else []


def _words(cell: str) -> str:
    return " ".join(plain(cell).split())


def _alike(periods: list[int], header: _Line) -> list[int]:
    """Those named like the first, which leaves out "Change since 2015"."""
    forms = [re.sub(r"\d+", "0", header[place].text) for place in periods]
    return [place for place, form in zip(periods, forms, strict=True) if form == forms[0]]


def _charts(labels: _Line, measures: Sequence[_Line], language: str) -> Iterator[Chart]:
    corner, *names = (cell.text for cell in labels)
    units = {tuple(_UNIT.findall(name)) for name in names}
    if len(units) > 1 or len(names) > _MOST_BARS or not all(0 < len(name) <= _LONGEST_LABEL for name in names):
        return
    shared_unit = "".join(_UNIT.findall(corner)) if all(map(_YEAR.search, names)) and not _YEAR.search(corner) else ""
    for head, *line in measures:
        title = head.text if _UNIT.search(head.text) else f"{head.text} {shared_unit}".strip()
        bars = _bars(title, names, line, language)
        cites = tuple(dict.fromkeys(quote for cell in line for quote in cell.cites))
        if title and bars and cites and all(cell.is_sound for cell in line):
            yield Chart(title, bars, cites)


def _bars(title: str, names: list[str], line: _Line, language: str) -> tuple[Bar, ...]:
    written = [cell.text for cell in line if re.search(r"\d", cell.text)]
    blanks = [cell.text for cell in line if cell.text not in written]
    if len(written) < max(_FEWEST_BARS, 2 * len(blanks)) or any(len(text) > _LONGEST_BLANK for text in blanks):
        return ()
    amounts = amounts_of(written, language)
    if not amounts or len(set(amounts.values)) < 2 or _are_names(written):
        return ()
    if not (amounts.has_unit or _UNIT.search(title)):
        return ()
    values = dict(zip(written, amounts.values, strict=True))
    return tuple(Bar(name, cell.text, values.get(cell.text)) for name, cell in zip(names, line, strict=True))


def _are_names(texts: list[str]) -> bool:
    """Years, places in an order, and versions such as 3.9 and 3.10 are written in digits, but measure nothing."""
    are_versions = all(re.fullmatch(r"\d+\.\d+\+?", text) for text in texts) and (
        len({len(text.rstrip("+").partition(".")[2]) for text in texts}) > 1 or any("+" in text for text in texts)
    )
    return are_versions or all(map(_YEAR.search, texts)) or all(map(_ORDINAL.search, texts))
