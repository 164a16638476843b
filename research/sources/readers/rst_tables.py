"""The cells of reStructuredText's drawn tables."""

import re
from collections.abc import Callable
from html import escape
from itertools import pairwise
from unicodedata import east_asian_width

GRID_BORDER = re.compile(r"\+(?:[-=]+\+)+")
SIMPLE_BORDER = re.compile(r"=+(?: +=+)+")


def grid_html(lines: list[str], text_of: Callable[[list[str]], str]) -> str:
    """A cell reaches to the right and down for as long as no border is drawn."""
    lines = ["".join(_with_width(letter) for letter in line) for line in lines]
    width = max(map(len, lines))
    lines = [line.ljust(width) for line in lines]
    tops = [at for at, line in enumerate(lines) if re.search(r"(?:^| )\+[-=]+\+", line)]
    lefts = sorted({corner.start() for top in tops for corner in re.finditer(r"\+(?=[-=])|(?<=[-=])\+", lines[top])})
    head = next((top for top in tops[:-1] if lines[top].startswith("+=")), 0)
    html = []
    for row, top in enumerate(tops[:-1]):
        html.append("<tr>")
        for column, left in enumerate(lefts[:-1]):
            if lines[top][left : left + 2] in ("+-", "+=") and lines[top + 1][left] in "|+":
                across = _reach([lines[top + 1][at] in "|+" for at in lefts[column + 1 :]])
                down = _reach([lines[at][left : left + 2] in ("+-", "+=") for at in tops[row + 1 :]])
                cell = [line[left + 1 : lefts[column + across]] for line in lines[top + 1 : tops[row + down]]]
                text = text_of([line.replace("\0", "").rstrip() for line in cell])
                html.append(f"<{'th' if top < head else 'td'} colspan={across} rowspan={down}>{escape(text)}")
    return f"<table>{''.join(html)}</table>"


def _with_width(letter: str) -> str:
    return f"{letter}\0" if east_asian_width(letter) in "WF" else letter


def _reach(borders: list[bool]) -> int:
    return borders.index(True) + 1 if True in borders else len(borders)


def simple_rows(lines: list[str]) -> list[list[str]]:
    """A line whose first cell is empty continues the row above."""
    starts = [column.start() for column in re.finditer("=+", lines[0])]
    rows: list[list[str]] = []
    for line in lines:
        if line.strip("=- "):
            cells = [line[start:end] for start, end in pairwise([*starts, None])]
            if cells[0].strip() or not rows:
                rows.append([])
            _extend(rows[-1], cells)
    return rows


def _extend(row: list[str], cells: list[str]) -> None:
    row += [""] * (len(cells) - len(row))
    for column, cell in enumerate(cells):
        row[column] = f"{row[column]} {cell.strip()}".strip()
