"""An HTML table as the grid that a reader sees, without the columns that only lay it out."""

import re
from itertools import zip_longest

from lxml.html import HtmlElement

from research.sources.readers.html_text import BLOCKS
from research.sources.readers.prose import unwrap
from research.text.money import CURRENCY_SIGNS

_MOST_COLUMNS = 200
_OPENING = re.compile(rf"\(?(?:[A-Z]{{0,3}}[{CURRENCY_SIGNS}])?\(?")
_CLOSING = re.compile(r"\)?\s?(?:%|pts?|bps?|x)?\)?")
_AMOUNT = re.compile(rf"[-−–—({CURRENCY_SIGNS}\s]*[\d.,—–-]*\d*\)?")

Row = list[HtmlElement | None]  # a merged cell stands in each place that it covers
Texts = dict[HtmlElement | None, str]


def grid_of(rows: list[HtmlElement]) -> tuple[list[Row], Texts]:
    texts: Texts = {None: ""} | {cell: _text(cell) for row in rows for cell in row.iterchildren("td", "th")}
    columns = [list(column) for column in zip_longest(*_places(rows))]
    _join_signs(columns, texts)
    columns = _without_spacers([[cell if texts[cell] else None for cell in column] for column in columns])
    return [list(row) for row in zip(*columns, strict=True)], texts


def _text(cell: HtmlElement) -> str:
    for block in cell.iterdescendants("br", "td", "th", *BLOCKS):
        block.text, block.tail = f" {block.text or ''}", f" {block.tail or ''}"
    return unwrap([cell.text_content().replace("\u200b", "").replace("\n", " ")])


def _places(rows: list[HtmlElement]) -> list[Row]:
    places: list[dict[int, HtmlElement]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in row.iterchildren("td", "th"):
            while column in places[number]:
                column += 1
            across, down = (_span(cell, name) if column < _MOST_COLUMNS else 1 for name in ("colspan", "rowspan"))
            for below in places[number : number + down]:
                below.update(dict.fromkeys(range(column, column + min(across, _MOST_COLUMNS)), cell))
    return [[row.get(column) for column in range(max(row, default=-1) + 1)] for row in places]


def _span(cell: HtmlElement, name: str) -> int:
    stated = cell.get(name, "").strip()[:3]
    return max(int(stated), 1) if stated.isdecimal() else 1


def _join_signs(columns: list[Row], texts: Texts) -> None:
    """Filings line figures up by giving "$" and ")" columns of their own. A column with a header is no such one."""
    for at, column in enumerate(columns):
        own = [(row, cell) for row, cell in enumerate(column) if cell is not None and _span(cell, "colspan") == 1]
        own = [(row, cell) for row, cell in own if texts[cell]]
        for sign, side in ((_OPENING, at + 1), (_CLOSING, at - 1)):
            if 0 <= side < len(columns) and all(sign.fullmatch(texts[cell]) for _, cell in own):
                for row, cell in own:
                    if (figure := texts[beside := columns[side][row]]) and _AMOUNT.fullmatch(figure):
                        texts[beside] = texts[cell] + figure if side > at else figure + texts[cell]
                        texts[cell] = ""


def _without_spacers(columns: list[Row]) -> list[Row]:
    """Neighbours are one column if a cell spans both, and no row holds a different cell in each."""
    kept: list[Row] = []
    for column in columns:
        pairs = list(zip(kept[-1], column, strict=True)) if kept else []
        filled = [(left, right) for left, right in pairs if left is not None and right is not None]
        if filled and all(left is right for left, right in filled):
            kept[-1] = [right if left is None else left for left, right in pairs]
        elif any(cell is not None for cell in column):
            kept.append(column)
    return kept
