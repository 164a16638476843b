"""Rewrites a tree's tables so that each row is one cell, which names its headers and scale and can be quoted alone."""

import re
from collections.abc import Callable, Iterator

from lxml.etree import strip_tags
from lxml.html import HtmlElement

from research.sources.readers.html_grid import Row, Texts, grid_of
from research.sources.readers.html_text import BLOCKS, HEADINGS
from research.sources.readers.prose import one_line
from research.sources.readers.table_scales import Scales, at_scale, scale_for_all, scale_in
from research.sources.readers.tables import labelled, table_paragraphs
from research.text.money import CURRENCY_SIGNS

_AMOUNT = re.compile(rf"[-−–+({CURRENCY_SIGNS}\s]*\d[\d.,\s]*[%)x]*")
_YEAR = re.compile(r"(?:19|20)\d\d")
_MOST_HEADER_ROWS = 8
_MOST_GROWTH = 30  # times a table's own length, once headers and merged cells are repeated


def rows_of(table: HtmlElement) -> list[HtmlElement]:
    return table.xpath("(tr | */tr)[td | th]")


def is_marked(table: HtmlElement) -> bool:
    return bool(table.xpath("thead | tr/th | */tr/th"))


def spell_tables(tree: HtmlElement, holds_data: Callable[[HtmlElement], bool]) -> set[str]:
    """Gives the rows as they now read."""
    tables = dict.fromkeys(filter(holds_data, tree.iter("table")), "")
    scales, above = Scales(), None
    for block in tree.iter(*BLOCKS) if tables else ():
        if any(table in tables for table in block.iterancestors("table")):
            continue
        if block in tables:
            for caption in block.iterfind("caption"):
                scales.pass_line(one_line(caption.text_content()))
            tables[block] = scales.take()
        elif block.tag in HEADINGS:
            scales.pass_heading(one_line(block.text_content()), int(block.tag[1]))
        elif next(block.iterdescendants(*BLOCKS), None) is None:
            scales.pass_line(text := one_line(block.text_content()))
            if above is not None:
                tables[above] = tables[above] or scale_for_all(text)
        above = block if block in tables else None
    for table, scale in reversed(tables.items()):  # a table within a cell goes first
        _spell(table, scale)
    return {cell.text for table in tables for cell in table.iterfind("tr/td") if cell.text}


def _spell(table: HtmlElement, scale: str) -> None:
    rows = rows_of(table)
    if not table.xpath("tr/td | tbody/tr/td"):  # every row is marked as a header, as one click does in Word
        strip_tags(table, "thead")
        for cell in (cell for row in rows[1:] for cell in row.iterchildren("th")):
            cell.tag = "td"
    grid, texts = grid_of(rows)
    allowed = _MOST_GROWTH * (sum(map(len, texts.values())) + 10 * len(texts))
    lines = []
    for line in _lines([row for row in grid if _cells(row)], texts, scale):
        lines.append(line)
        if (allowed := allowed - len(line)) < 0:
            return
    table[:] = table.findall("caption")
    for line in lines:
        table.append(row := table.makeelement("tr"))
        row.append(cell := table.makeelement("td"))
        cell.text = line


def _lines(grid: list[Row], texts: Texts, scale: str) -> Iterator[str]:
    headers: list[str] = []
    at = 0
    while at < len(grid):
        cells = _cells(row := grid[at])
        if len(cells) == 1 and (row[0] is not None or scale_in(texts[cells[0]])):  # a title, or a group's name
            scale = scale_in(texts[cells[0]]) or scale
            is_data = headers and _is_amount(texts[cells[0]])
            yield labelled(headers if is_data else (), [texts[cells[0]]])
        elif heads := _header_rows(grid[at : at + _MOST_HEADER_ROWS + 1], texts, is_first=not headers):
            headers, stated = _names(heads, texts)
            scale, at = stated or scale, at + len(heads) - 1
        elif not headers and not any(cell.tag == "th" for cell in cells):
            plain = ([texts[cell] for cell in _unmerged(row)] for row in grid[at:])
            yield from (at_scale(line, scale) for line in table_paragraphs(plain))
            return
        else:
            yield at_scale(_labelled(row, headers, texts), scale)
        at += 1


def _header_rows(rows: list[Row], texts: Texts, is_first: bool) -> list[Row]:
    """Those that are marked as headers, or laid out as such. Further down, they begin another table."""
    heads: list[Row] = []
    for row in rows[:-1]:
        cells = _cells(row)
        words = [texts[cell] for cell in _cells(row[1:]) if cell is not row[0]]
        if not words and not scale_in(texts[row[0]]):
            break
        has_no_label = row[0] is None or bool(scale_in(texts[row[0]]))
        if all(cell.tag == "th" or cell.getparent().getparent().tag == "thead" for cell in cells):
            is_head = not any(map(_is_amount, words)) or (is_first and (not heads or has_no_label))
        elif any(map(_is_amount, words)):
            is_head = False
        elif heads:
            is_under_group = _groups_next(heads[-1], row) and not is_marked(_table(cells[0]))
            is_head = (is_under_group and row[0] in (None, heads[-1][0])) or (
                (is_under_group or has_no_label) and not _is_amount(texts[row[0]]) and _has_amounts(rows[1:], texts)
            )
        elif is_first:
            is_head = has_no_label or all(map(_is_bold, cells)) or _groups_next(row, rows[1])
        else:
            is_dated = len(words) > 1 and all(map(_YEAR.search, words)) and not is_marked(_table(cells[0]))
            is_head = has_no_label and is_dated and _has_amounts(rows[1:], texts)
        if not is_head:
            break
        heads.append(row)
    return heads


def _names(heads: list[Row], texts: Texts) -> tuple[list[str], str]:
    """The columns' names, and the scale if the corner or a cell above all the figures states one."""
    over_all = [row[0] for row in heads] + [row[-1] for row in heads if len(row) > 2 and len(set(row[1:])) == 1]
    stated = {cell: scale for cell in over_all if (scale := scale_in(texts[cell]))}
    only_scale = {cell for cell, scale in stated.items() if texts[cell].strip("()") == scale}
    columns = ([cell for cell in _cells(list(column)) if cell not in only_scale] for column in zip(*heads, strict=True))
    return [" ".join(texts[cell] for cell in column) for column in columns], next(iter(stated.values()), "")


def _labelled(row: Row, headers: list[str], texts: Texts) -> str:
    if len(cells := _cells(row)) == 1 and len(set(row)) == 1:
        return texts[cells[0]]
    pairs = dict.fromkeys(zip(headers or [""] * len(row), row, strict=True))
    return labelled([header for header, _ in pairs], [texts[cell] for _, cell in pairs])


def _cells(row: Row) -> list[HtmlElement]:
    return [cell for cell in dict.fromkeys(row) if cell is not None]


def _unmerged(row: Row) -> Row:
    return [None if at and cell is row[at - 1] else cell for at, cell in enumerate(row)]


def _table(cell: HtmlElement) -> HtmlElement:
    return next(cell.iterancestors("table"))


def _groups_next(row: Row, below: Row) -> bool:
    return len(_cells(row[1:])) < len(_cells(below[1:])) and _unmerged(row) != row


def _has_amounts(rows: list[Row], texts: Texts) -> bool:
    return any(_is_amount(texts[cell]) for row in rows for cell in row)


def _is_amount(text: str) -> bool:
    return bool(_AMOUNT.fullmatch(text)) and not _YEAR.fullmatch(text)


def _is_bold(cell: HtmlElement) -> bool:
    return not cell.xpath(".//text()[normalize-space()][not(ancestor::b | ancestor::strong)]")
