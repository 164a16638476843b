"""From the lines of an unruled table to its rows: labels and cells may be wrapped, and rows grouped under a label."""

import re
from collections.abc import Iterator

from research.sources.readers.pdf_shapes import HYPHEN, Phrase, Row, box_of, is_amount
from research.sources.readers.pdf_table import Entry, Span, cell_text, nearest

Cells = list[list[Phrase]]
_UNFINISHED = re.compile(rf"(?:\b(?:and|or|of|to|for|from|in|on|by|at|with|the|before|per)|[,&/({HYPHEN}-])$")
_TOTAL = re.compile(r"(?i)(?:sub)?total\b|net cash\b")
_LONGEST_GROUP = 100


def place_of(phrase: Phrase, row: Row, columns: list[Span]) -> int:
    is_label = phrase is row[0] and phrase.left < columns[0][1]
    return 0 if is_label else nearest((phrase.left, phrase.right), columns)


def entries_of(lines: list[Row], columns: list[Span], of_figures: bool) -> list[Entry]:
    rows: list[Cells] = []
    for at, line in enumerate(lines):
        cells: Cells = [[] for _ in columns]
        for phrase in line:
            cells[place_of(phrase, line, columns)].append(phrase)
        drop = (line[0].baseline - lines[at - 1][0].baseline) / line[0].size
        below = (lines[at + 1][0].baseline - line[0].baseline) / line[0].size if at + 1 < len(lines) else 9
        if rows and drop < min(1.6, below + 0.4) and _goes_on(rows[-1], cells, drop, columns, of_figures):
            rows[-1] = [before + after for before, after in zip(rows[-1], cells, strict=True)]
        else:
            rows.append(cells)
    return [
        Entry([*map(cell_text, cells)], box_of([phrase for cell in cells for phrase in cell]), group)
        for cells, group in zip(rows, _groups(rows), strict=True)
    ]


def _goes_on(row: Cells, line: Cells, drop: float, columns: list[Span], of_figures: bool) -> bool:
    pairs = list(zip(row, line, strict=True))
    if any(before and after and is_amount(after[0].text) for before, after in pairs[1:]):
        return False
    if drop < 0.8:  # values stand at the middle of a label of two lines
        return True
    if not line[0]:
        return not any(is_amount(phrase.text) for cell in line for phrase in cell) or not any(row[1:])
    if not row[0] or row[0][-1].text.endswith(":"):
        return False
    last, label = row[0][-1], line[0][0]
    if _UNFINISHED.search(last.text) or cell_text(row[0]).count("(") > cell_text(row[0]).count(")"):
        return True
    is_lower = label.text[0].islower() and not row[0][0].text[0].islower()
    if any(row[1:]):
        return is_lower and not (of_figures and any(line[1:])) and not all(line)
    word = (label.right - label.left) * (len(label.text.split()[0]) + 1) / len(label.text)
    is_full = last.right + word > columns[1][0] - 3 * last.size and last.is_bold == label.is_bold
    return is_lower or is_full or label.text[0] == "("


def _groups(rows: list[Cells]) -> Iterator[str]:
    """A label with no values holds for the rows indented below it; if none is, up to a total or a gap."""
    open_groups: list[tuple[Phrase, str, bool]] = []
    for at, cells in enumerate(rows):
        label = cells[0][0] if cells[0] else None
        is_bare = not any(cells[1:])
        if label:
            above = max((phrase.baseline for cell in rows[at - 1] for phrase in cell), default=0)
            is_break = is_bare or label.is_bold or label.baseline - above > 2.2 * label.size or _TOTAL.match(label.text)
            while open_groups and label.left < open_groups[-1][0].left + 2 and (open_groups[-1][2] or is_break):
                open_groups.pop()
        yield open_groups[-1][1] if open_groups and not is_bare else ""
        if label and is_bare and at + 1 < len(rows) and rows[at + 1][0]:
            text = cell_text(cells[0])
            open_groups.append((label, text * (len(text) < _LONGEST_GROUP), rows[at + 1][0][0].left > label.left + 2))
