"""Reading order: cuts a page into zones, each of which is read from the top down."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from research.sources.readers.pdf_phrases import RIGHT_TO_LEFT
from research.sources.readers.pdf_shapes import HYPHEN, Phrase, Row, is_figure, rows_of

_MOST_GUTTERS = 12
_DEEPEST = 12
_MOST_MASTHEAD_ROWS = 6


def zones(phrases: list[Phrase], depth: int = 0) -> list[list[Row]]:
    rows = rows_of(phrases)
    splits = (split for gutter in _gutters(phrases) for split in _splits(rows, gutter)) if depth < _DEEPEST else ()
    if not (best := max(splits, default=None)):
        return [rows] if rows else []
    _, gutter, start, end = best
    above, beside, below = (_flat(part) for part in (rows[:start], rows[start:end], rows[end:]))
    columns = list(_sides(beside, gutter))
    if 2 * sum(bool(RIGHT_TO_LEFT.search(phrase.text)) for phrase in beside) > len(beside):
        columns.reverse()
    return [zone for part in (above, *columns, below) for zone in zones(part, depth + 1)]


def _gutters(phrases: list[Phrase]) -> list[float]:
    """Just before where several lines of words begin, or just after where they end."""
    wordy = [phrase for phrase in phrases if phrase.right - phrase.left > 6 * phrase.size]
    starts = Counter(round(phrase.left) - 2 for phrase in wordy)
    edges = starts + Counter(round(phrase.right) + 2 for phrase in wordy)
    first, last = min((p.right for p in phrases), default=0), max((p.left for p in phrases), default=0)
    return [float(edge) for edge, count in edges.most_common() if count > 1 and first < edge < last][:_MOST_GUTTERS]


def _splits(rows: list[Row], gutter: float) -> Iterator[tuple[int, float, int, int]]:
    crossings = [at for at, row in enumerate(rows) if any(phrase.left < gutter < phrase.right for phrase in row)]
    for before, end in pairwise([-1, *crossings, len(rows)]):
        start = before + 1
        start += _masthead(rows[start:end], gutter)
        # The last line of a paragraph above, or a running header far above, belongs to neither column.
        while end - start > 2 and _stands_apart(rows, start):
            start += 1
        if end - start > 1 and _are_columns(*_sides(_flat(rows[start:end]), gutter)):
            yield end - start, gutter, start, end


def _masthead(rows: list[Row], gutter: float) -> int:
    """How many rows at the top are no prose, and are parted from all the columns by an empty band."""
    for count in range(min(_MOST_MASTHEAD_ROWS, len(rows) // 3), 1, -1):
        line = rows[count][0]
        if line.baseline - rows[count - 1][0].baseline > 2.5 * line.size:
            above, below = (_sides(_flat(part), gutter) for part in (rows[:count], rows[count : count + 2]))
            if all(below) and not any(_is_prose(rows_of(side)) for side in above if side):
                return count
    return 0


def _stands_apart(rows: list[Row], at: int) -> bool:
    line = rows[at][0]
    below = rows[at + 1][0].baseline - line.baseline
    above = line.baseline - rows[at - 1][0].baseline if at else below
    return (len(rows[at]) == 1 and above < 1.5 * line.size < below) or (not at and below > 3 * line.size)


def _are_columns(left: list[Phrase], right: list[Phrase]) -> bool:
    """Rather than the cells of a table, which are drawn in turn, share baselines, and do not read on as prose."""
    sides = rows_of(left), rows_of(right)
    if min(map(len, sides)) < 2:
        return False
    drawn = sorted([(phrase.order, 0) for phrase in left] + [(phrase.order, 1) for phrase in right])
    switches = sum(one[1] != other[1] for one, other in pairwise(drawn))
    fewer = min(map(len, sides))
    level = len(sides[0]) + len(sides[1]) - len(rows_of(left + right))
    is_drawn_apart = switches <= 1 + min(7, fewer // 6)
    prose = [_is_prose(side) for side in sides]
    if all(prose):
        return is_drawn_apart or (fewer > 2 and (switches > 1.4 * fewer or level < 0.6 * fewer))
    if 2 * sum(is_figure(row[0].text) for row in sides[1]) > len(sides[1]):
        return False
    if any(prose):
        wordy = sides[prose.index(True)]
        return is_drawn_apart and len(wordy) > 3
    return is_drawn_apart and fewer > 2 and level < 0.5 * fewer


def _is_prose(rows: list[Row]) -> bool:
    """Judged by its first column, as there may be more."""
    margin = median(sorted(row[0].left for row in rows)[: len(rows) // 2 + 1])
    rows = [row for row in rows if row[0].left < margin + 8 * row[0].size]
    lines = [row[0] for row in rows]
    width = median(line.right - line.left for line in lines)
    reading_on = sum(
        not any(is_figure(phrase.text) for phrase in row[1:2])
        and row[0].right - row[0].left > max(0.8 * width, 9 * row[0].size)
        and _reads_on(row[0], below)
        for row, below in zip(rows, lines[1:], strict=False)
    )
    return reading_on >= max(1, 0.4 * (len(rows) - 1))


def _reads_on(line: Phrase, below: Phrase) -> bool:
    first = below.text[0]
    is_caseless = first.isalpha() and not first.isupper()
    is_close = below.baseline - line.baseline < 2.2 * line.size
    return is_close and (is_caseless or line.text.endswith((HYPHEN, ",")))


def _sides(phrases: list[Phrase], gutter: float) -> tuple[list[Phrase], list[Phrase]]:
    return [phrase for phrase in phrases if phrase.left < gutter], [p for p in phrases if p.left >= gutter]


def _flat(rows: list[Row]) -> list[Phrase]:
    return [phrase for row in rows for phrase in row]
