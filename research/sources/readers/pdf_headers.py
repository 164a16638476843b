"""The name of each column of an unruled table, from header lines that may each reach over several columns."""

import re

from research.sources.readers.pdf_shapes import Phrase, Row, Rule
from research.sources.readers.pdf_table import Span, cell_text, nearest, overlap
from research.sources.readers.table_scales import mentions_scale

_PERIOD = re.compile(r"(?i)\b(?:ended|ending|as of|as at)\b|^(?:at )?[a-z]+\.? \d{1,2},$|^fiscal(?: years?)?$")


def column_names(rows: list[Row], columns: list[Span], levels: list[Rule]) -> list[str]:
    """The first column holds the rows' labels, and no header reaches into it."""
    stacks: list[list[Phrase]] = [[] for _ in columns]
    reaches: dict[int, range] = {}
    for row in reversed(rows):
        is_note = _is_scale_note(row, columns, stacks)
        named = [phrase for phrase in row if not is_in_stub(phrase, columns) and not is_note]
        found = [] if _are_stacked(named, rows, stacks) else _by_repetition(named, stacks)
        found = found or [_reach(phrase, named, columns, levels, stacks, reaches) for phrase in named]
        reaches |= dict(zip(map(id, named), found, strict=True))
        for phrase in reversed(row):
            for place in reaches.get(id(phrase), range(1)):
                stacks[place].insert(0, phrase)
    return [cell_text(stack) for stack in stacks]


def _is_scale_note(row: Row, columns: list[Span], stacks: list[list[Phrase]]) -> bool:
    """One that speaks for all columns goes with the table's title."""
    text = row[0].text
    if len(row) > 1 or not re.match(r"(?i)\((?:\S+ )?in .*\)$", text) or not mentions_scale(text):
        return False
    is_centred = abs((columns[1][0] + columns[-1][1]) / 2 - row[0].centre) < 20
    return len(text) > 25 or (is_centred and not any(stacks))


def is_in_stub(phrase: Phrase, columns: list[Span]) -> bool:
    return phrase.left < columns[0][1] and phrase.centre < (columns[0][1] + columns[1][0]) / 2


def _are_stacked(row: Row, rows: list[Row], stacks: list[list[Phrase]]) -> bool:
    """Whether these are the upper words of single columns' names, as "Net" is above "income"."""
    below = [stack[0] for stack in stacks[1:] if stack]
    is_spanned = bool(row) and any(len(above) > 1 and above[0].baseline < row[0].baseline - 3 for above in rows)
    return all(
        not re.search(r"\d", phrase.text)
        and any(abs(p.right - phrase.right) < 1 or (is_spanned and abs(p.centre - phrase.centre) < 2) for p in below)
        for phrase in row
    )


def _by_repetition(row: Row, stacks: list[list[Phrase]]) -> list[range]:
    """Two names above "2024 2023 2024 2023" take two columns each."""
    names = [cell_text(stack) for stack in stacks[1:]]
    if len(row) < 2 or len(names) % len(row) or (width := len(names) // len(row)) < 2:
        return []
    shapes = [re.sub(r"\d", "0", name) for name in names]
    repeats = names == names[:width] * len(row) or (len(set(shapes)) > 1 and shapes == shapes[:width] * len(row))
    is_each_named = all(names) and len(set(names[:width])) == width
    return [range(1 + at, 1 + at + width) for at in range(0, len(names), width)] if repeats and is_each_named else []


def _reach(
    phrase: Phrase,
    row: Row,
    columns: list[Span],
    levels: list[Rule],
    stacks: list[list[Phrase]],
    reaches: dict[int, range],
) -> range:
    span = (phrase.left, phrase.right)
    own = 1 + nearest(span, columns[1:])
    if len(row) >= len(columns) - 1:
        own = 1 + row.index(phrase) if len(row) == len(columns) - 1 else own
        return range(own, own + 1)
    others = [other for other in row if other is not phrase]
    below = stacks[own][0] if stacks[own] else None
    floor = min(phrase.baseline + phrase.size, below.middle if below else phrase.baseline + phrase.size)
    for at, start, end in levels:
        is_under = phrase.baseline < at < floor and start < phrase.left + 3 and end > phrase.right - 3
        if is_under and end - start > span[1] - span[0] + 3 and not any(start < o.centre < end for o in others):
            covered = [place for place, column in enumerate(columns) if start < sum(column) / 2 < end]
            if covered and covered[0]:
                return range(covered[0], covered[-1] + 1)
    if below and len(reaches[id(below)]) > 1 and abs(below.centre - phrase.centre) < phrase.size:
        return reaches[id(below)]
    columns = [_widened(column, stack, reaches) for column, stack in zip(columns, stacks, strict=True)]
    touched = [place for place in range(1, len(columns)) if overlap(span, columns[place]) > 0]
    is_general = bool(_PERIOD.search(phrase.text) or mentions_scale(phrase.text))
    if is_general and not others and (below or not any(stacks[1:])) and _are_alike(stacks):
        return range(1, len(columns))
    is_flush = abs(phrase.right - columns[own][1]) < phrase.size or (below and abs(below.centre - phrase.centre) < 2)
    if len(touched) <= 1 and is_flush and not (is_general and below):
        return range(own, own + 1)
    return _centred(phrase, others, columns, is_general or len(touched) != 1) or range(
        min([own, *touched]), max([own, *touched]) + 1
    )


def _widened(column: Span, stack: list[Phrase], reaches: dict[int, range]) -> Span:
    own = [phrase for phrase in stack if len(reaches.get(id(phrase), ())) == 1]
    return min([column[0], *(p.left for p in own)]), max([column[1], *(p.right for p in own)])


def _are_alike(stacks: list[list[Phrase]]) -> bool:
    """Whether the columns differ only in their figures, as years do."""
    return len({re.sub(r"[\d\s]", "", cell_text(stack)) for stack in stacks[1:]}) == 1


def _centred(phrase: Phrase, others: Row, columns: list[Span], may_be_wide: bool) -> range | None:
    """The most columns that the phrase stands in the middle of."""
    found = []
    for first in range(1, len(columns) if may_be_wide else 0):
        for last in range(first + 1, len(columns)):
            left, right = columns[first][0], columns[last][1]
            is_free = all(_is_nearer(columns[place], phrase, others) for place in (first, last))
            if is_free and abs((left + right) / 2 - phrase.centre) < 0.22 * (right - left) / (last - first + 0.5):
                found.append(range(first, last + 1))
    return max(found, key=len, default=None)


def _is_nearer(column: Span, phrase: Phrase, others: Row) -> bool:
    return all(overlap(column, (other.left, other.right)) < 0 for other in others) and all(
        abs(sum(column) / 2 - phrase.centre) < 1.5 * abs(sum(column) / 2 - other.centre) for other in others
    )
