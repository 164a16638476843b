"""Finds tables that only their spacing marks, as in financial statements."""

import re
from collections.abc import Iterator
from dataclasses import replace

from research.sources.readers.pdf_entries import entries_of, place_of
from research.sources.readers.pdf_headers import column_names, is_in_stub
from research.sources.readers.pdf_shapes import YEAR, Row, Rule, box_of, is_amount, is_figure
from research.sources.readers.pdf_table import Span, Table, overlap
from research.sources.readers.scripts import TICKED, UNTICKED
from research.sources.readers.table_scales import mentions_scale

_SENTENCE = re.compile(r"^Th(?:e|ese|is) |\w{4}\.$|as follows|following")
_MOST_HEADER_LINES = 12
_MOST_LABEL_LINES = 6  # in a row, between two rows of values


def with_tables(rows: list[Row], levels: list[Rule]) -> Iterator[Row | Table]:
    rows = _with_merged_cells(rows)
    done = at = 0
    while at < len(rows):
        found = _table_from(rows, at, done, levels) if _may_open(rows[at]) else None
        if found:
            table, start, at = found
            yield from rows[done:start]
            yield table
            done = at
        else:
            at += 1
    yield from rows[done:]


def _with_merged_cells(rows: list[Row]) -> list[Row]:
    """A label that stands halfway between two rows of figures holds for both."""
    rows = list(rows)
    for at in range(1, len(rows) - 1):
        above, row, below = rows[at - 1 : at + 2]
        is_between = _holds_values(above) and _holds_values(below) and len(row) < min(len(above), len(below))
        if is_between and row[-1].right < min(above[0].left, below[0].left):
            rise, drop = row[0].baseline - above[0].baseline, below[0].baseline - row[0].baseline
            if max(rise, drop) < row[0].size:
                both = [[replace(p, baseline=line[0].baseline) for p in row] + line for line in (above, below)]
                rows[at - 1 : at + 2] = both[0], [], both[1]
    return [row for row in rows if row]


def _may_open(row: Row) -> bool:
    return len(row) > 1 and not any(phrase.text.startswith((TICKED, UNTICKED)) for phrase in row[:2])


def _holds_values(row: Row) -> bool:
    return len(row) > 1 and any(is_amount(phrase.text) for phrase in row[1:])


def _is_body(rows: list[Row], at: int) -> bool:
    """A header may hold a figure too, such as "(0.75)", but has more words that stand above figures."""
    if not _holds_values(rows[at]):
        return False
    below = [(p.left, p.right) for row in rows[at + 1 : at + 2] for p in row[1:] if is_amount(p.text)]
    above_amounts = [p for p in rows[at][1:] if any(overlap((p.left, p.right), span) > 0 for span in below)]
    return sum(not is_amount(p.text) for p in above_amounts) <= max(1, sum(is_amount(p.text) for p in rows[at]))


def _table_from(rows: list[Row], at: int, floor: int, levels: list[Rule]) -> tuple[Table, int, int] | None:
    """Tries a table of figures whose header may begin here, then one of words."""
    for first in range(at, min(at + _MOST_HEADER_LINES, len(rows))):
        if _is_body(rows, first):
            end, columns = _body(rows, first, True)
            if len(columns) < 2:
                return None
            start, body = _header(rows, first, floor, columns)
            if start > at:
                break
            header = rows[start:body]
            amounts = sum(is_amount(phrase.text) for row in rows[first:end] for phrase in row[1:])
            if amounts < 2 and (len(header) > 1 or not all(is_figure(phrase.text) for phrase in rows[first][1:])):
                break
            columns = _with_empty_columns(columns, header)
            names = column_names(header, columns, levels) if header else []
            box = box_of([phrase for row in header for phrase in row]) if header else None
            return Table(columns, names, entries_of(rows[body:end], columns, True), box), start, end
    return _table_of_words(rows, at)


def _table_of_words(rows: list[Row], start: int) -> tuple[Table, int, int] | None:
    end, columns = _body(rows, start, False)
    if len(columns) < 2 or sum(len(row) > 1 for row in rows[start:end]) < 3:
        return None
    entries = entries_of(rows[start:end], columns, False)
    is_bold = all(phrase.is_bold for phrase in rows[start]) and not all(phrase.is_bold for phrase in rows[end - 1])
    cells = entries[0].cells
    is_plain = len(columns) > 2 and all(cells[1:]) and all(len(c) < 40 and ":" not in c for c in cells)
    if len(entries) > 1 and (is_bold or is_plain):
        return Table(columns, cells, entries[1:], entries[0].box, is_header_guessed=not is_bold), start, end
    return Table(columns, [], entries), start, end


def _body(rows: list[Row], first: int, of_figures: bool) -> tuple[int, list[Span]]:
    """Takes rows for as long as they keep to the columns of those before them."""
    columns = _columns([], rows[first])
    end = first + 1
    for at in range(end, len(rows)):
        row, size = rows[at], rows[at][0].size
        drop = row[0].baseline - rows[at - 1][0].baseline
        if len(columns) < 2 or drop > 4.5 * size or at - end >= _MOST_LABEL_LINES:
            break
        is_left = row[0].left < columns[0][1] + size or (of_figures and row[0].right < columns[1][0] - 4 * size)
        if len(row) == 1 and is_left and not is_amount(row[0].text):
            is_label = row[0].right < columns[1][of_figures] or (
                of_figures and row[0].right < columns[-1][0] and not _SENTENCE.search(row[0].text)
            )
            if not is_label or (drop > 1.8 * size and at > end and not of_figures):
                break
            end += at == end and drop < 1.4 * size and (row[0].text[0].islower() or drop < 0.8 * size)
            continue
        if _begins_another(rows, at, first, columns, of_figures):
            break
        widened = _columns(columns, row)
        if len({place_of(phrase, row, widened) for phrase in row}) < len(row) - 1 or len(widened) < len(columns):
            break
        columns, end = widened, at + 1
    return end, columns


def _begins_another(rows: list[Row], at: int, first: int, columns: list[Span], of_figures: bool) -> bool:
    """Words or years above a column of figures are the header of the next table."""
    row = rows[at]
    if any(is_amount(phrase.text) for phrase in row[len(row) > 1 :]):
        return not of_figures and at - first < 3
    if not of_figures:
        return len(row) > 1 and all(p.is_bold for p in row) and at - first > 2
    amounts = [(p.left, p.right) for above in rows[max(first, at - 8) : at] for p in above[1:] if is_amount(p.text)]
    above_amounts = [p for p in row if any(overlap((p.left, p.right), span) > -p.size for span in amounts)]
    is_in_step = row[0].baseline - rows[at - 1][0].baseline < 1.7 * row[0].size and is_in_stub(row[0], columns)
    is_heading = any(phrase.is_bold or YEAR.fullmatch(phrase.text) for phrase in above_amounts)
    return bool(above_amounts) and (is_heading or not is_in_step)


def _columns(columns: list[Span], row: Row) -> list[Span]:
    """The first column is only where labels begin, as a long one may reach into empty cells."""
    stub, spans = columns[:1], columns[1:]
    cells = [(phrase.left, phrase.right) for phrase in row]
    if not stub or row[0].left < stub[0][1] or (row[0].right < spans[0][0] and not is_figure(row[0].text)):
        left, right = cells.pop(0)
        stub = [(min(left, stub[0][0]), max(right, stub[0][1]))] if stub else [(left, right)]
    merged: list[Span] = []
    for left, right in sorted(spans + cells):
        if merged and left < merged[-1][1] + 1:
            merged[-1] = (merged[-1][0], max(right, merged[-1][1]))
        else:
            merged.append((left, right))
    return [(stub[0][0], min(stub[0][1], merged[0][0] - 1)), *merged] if merged else stub


def _header(rows: list[Row], first: int, floor: int, columns: list[Span]) -> tuple[int, int]:
    """Where the header begins, and where the body does, which may open with labels that have no values."""
    body = first
    while body > floor and first - body < _MOST_LABEL_LINES and _is_label(rows[body - 1], columns):
        body -= 1
    start = body
    while start > floor and body - start < _MOST_HEADER_LINES:
        row, below = rows[start - 1], rows[start][0]
        named = [phrase for phrase in row if not is_in_stub(phrase, columns)]
        reach = 4.2 if start == body else 2.7 if len(row) > 1 else 2.3
        if below.baseline - row[0].baseline > reach * max(below.size, row[0].size) or _is_body(rows, start - 1):
            break
        if len(row) == 2 == len(columns) and row[0].text.endswith(":") and not YEAR.search(row[1].text):
            break  # a form's question and its answer
        if len(row) == 1 and (row[0].left < columns[0][1] or _is_label(row, columns)):
            is_corner = _is_label(row, columns) and below.baseline - row[0].baseline < 0.9 * below.size
            if not is_corner and (not named or _is_label(row, columns) or row[0].left < sum(columns[0]) / 2):
                break
        start -= 1
    while start < body and _is_label(rows[start], columns):
        start += 1
    if start == body:
        return first, first
    while body < first and re.fullmatch(r"\(.*\)|.*\)", rows[body][0].text) and mentions_scale(rows[body][0].text):
        body += 1
    return start, body


def _is_label(row: Row, columns: list[Span]) -> bool:
    is_left = is_in_stub(row[0], columns) or row[0].right < columns[1][0] - 6 * row[0].size
    return len(row) == 1 and is_left and row[0].right < columns[1][1]


def _with_empty_columns(columns: list[Span], header: list[Row]) -> list[Span]:
    """A header with no values below it must not be taken for its neighbour's."""
    lowest = [(p.left, p.right) for p in (header[-1] if header else []) if p.left > columns[0][1]]
    if len(lowest) < len(columns):
        return columns
    alone = [span for span in lowest if all(overlap(span, column) < 0 for column in columns)]
    return sorted(columns + alone) if len(columns) - 1 + len(alone) == len(lowest) else columns
