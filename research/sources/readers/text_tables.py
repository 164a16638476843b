"""Tables in plain text, whose columns are lined up with spaces or parted by tabs or bars."""

import re
from itertools import zip_longest

from research.sources.readers.tables import table_paragraphs
from research.text.money import CURRENCY_SIGNS

_RULE = re.compile(r"[-=_+|:\s─━═┼]*")
_GAP = re.compile(r"\S(?: {2,}|\t+| ?\| ?)\S")
_AMOUNT = re.compile(rf"[-−+({CURRENCY_SIGNS} ]*\d[\d.,]*[ %)]*|[-–—]|n/a")
_YEAR = re.compile(r"\b(?:(?:19|20)\d\d|[QH]\d)\b")


def split_table(lines: list[str]) -> tuple[list[str], list[str]]:
    """The lines above a table, and its rows. A log is lined up too, but has no header over a column of figures."""
    start = next((at for at, line in enumerate(lines[:4]) if _GAP.search(line) and not _RULE.fullmatch(line)), None)
    drawn = [] if start is None else [line for line in lines[start:] if not _RULE.fullmatch(line)]
    if len(drawn) < 2 or re.search(r"\d", _YEAR.sub("", drawn[0])):
        return lines, []
    rows = [[cell.strip() for cell in row] for row in _cells(drawn)]
    columns = list(zip_longest(*rows, fillvalue=""))[1:]
    if not any(name and any(cells) and all(map(_AMOUNT.fullmatch, filter(None, cells))) for name, *cells in columns):
        return lines, []
    return lines[:start], list(table_paragraphs(rows))


def _cells(lines: list[str]) -> list[list[str]]:
    if all("|" in line for line in lines):
        return [line.strip().removeprefix("|").split("|") for line in lines]
    if len({line.count("\t") for line in lines}) == 1 and "\t" in lines[0]:
        return [line.split("\t") for line in lines]
    lines = [line.expandtabs() for line in lines]
    ink = "".join(" " if set(column) == {" "} else "x" for column in zip_longest(*lines, fillvalue=" "))
    spans = [column.span() for column in re.finditer("x+(?: x+)*", ink)]
    return [[line[start:end] for start, end in spans] for line in lines]
