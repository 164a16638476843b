"""Tables whose cells are ruled off, so that wrapped and merged cells can be told from the lines."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from research.sources.readers.pdf_shapes import Box, Phrase, Rule, Sheet, box_of, is_amount, is_figure, rows_of
from research.sources.readers.pdf_table import Entry, Table, cell_text, has_amounts

_NEAR = 3
_MOST_RULES = 600  # more belong to a drawing
_MOST_HEADER_ROWS = 4


def ruled_tables(sheet: Sheet) -> Iterator[tuple[Table, list[Phrase]]]:
    free = sheet.phrases
    for levels, uprights in _grids(sheet):
        left, right = min(rule.start for rule in levels), max(rule.end for rule in levels)
        top, bottom = min(rule.start for rule in uprights), max(rule.end for rule in uprights)
        cells: dict[Box, list[Phrase]] = defaultdict(list)
        within = [phrase for phrase in free if left < phrase.centre < right and top < phrase.middle < bottom]
        for phrase in within:
            x, y = _around(uprights, phrase.centre, phrase.middle), _around(levels, phrase.middle, phrase.centre)
            cells[Box(x[0] or left, y[0] or top, x[1] or right, y[1] or bottom)].append(phrase)
        if _rules_part_all_cells(cells) and not _lacks_labels(within, free, left) and (table := _table(cells)):
            taken = set(map(id, within))
            free = [phrase for phrase in free if id(phrase) not in taken]
            yield table, within


def _grids(sheet: Sheet) -> Iterator[tuple[list[Rule], list[Rule]]]:
    if max(len(sheet.levels), len(sheet.uprights)) > _MOST_RULES:
        return
    groups: list[tuple[set[Rule], set[Rule]]] = []
    for upright in sheet.uprights:
        levels = {level for level in sheet.levels if _reaches(level, upright.at) and _reaches(upright, level.at)}
        uprights = {upright}
        for group in [group for group in groups if group[0] & levels]:
            groups.remove(group)
            levels, uprights = levels | group[0], uprights | group[1]
        groups.append((levels, uprights))
    yield from sorted((sorted(levels), sorted(uprights)) for levels, uprights in groups if len(levels) > 1)


def _reaches(rule: Rule, place: float) -> bool:
    return rule.start - _NEAR < place < rule.end + _NEAR


def _around(rules: list[Rule], place: float, across: float) -> tuple[float | None, float | None]:
    passing = [rule.at for rule in rules if rule.start - 1 < across < rule.end + 1]
    return max((at for at in passing if at <= place), default=None), next((at for at in passing if at > place), None)


def _rules_part_all_cells(cells: dict[Box, list[Phrase]]) -> bool:
    """Many tables rule off only some rows or columns. Those are read by their spacing."""
    crowded = any(sum(is_amount(phrase.text) for phrase in phrases) > 1 for phrases in cells.values()) or any(
        is_figure(right.text) and right.left - left.right > 2 * right.size and not left.text.endswith(":")
        for phrases in cells.values()
        for row in rows_of(phrases)
        for left, right in pairwise(row)
    )
    longest = max((len(rows_of(phrases)) for phrases in cells.values()), default=0)
    return len({box.top for box in cells}) > 1 and not crowded and (longest < 8 or len({box.top for box in cells}) > 2)


def _lacks_labels(within: list[Phrase], phrases: list[Phrase], left: float) -> bool:
    """Whether only the figures are boxed, and their labels stand outside."""
    rows = rows_of(within)
    outside = [phrase.baseline for phrase in phrases if phrase.centre < left]
    labelled = [row for row in rows if is_figure(row[0].text) and any(abs(y - row[0].baseline) < 1 for y in outside)]
    return 2 * len(labelled) >= len(rows)


def _edges(places: set[float]) -> list[float]:
    ordered = sorted(places)
    return [ordered[0], *(place for before, place in pairwise(ordered) if place - before > _NEAR)]


def _table(cells: dict[Box, list[Phrase]]) -> Table | None:
    xs, ys = _edges({box.left for box in cells}), _edges({box.top for box in cells})
    if len(xs) < 2:
        return None
    texts = {box: cell_text([phrase for row in rows_of(phrases) for phrase in row]) for box, phrases in cells.items()}
    bands = [[box for box in cells if box.top - _NEAR <= y < box.bottom - _NEAR] for y in ys]
    grid = [
        [next((box for box in band if box.left - _NEAR <= x < box.right - _NEAR), None) for x in xs] for band in bands
    ]
    grid = [row for row in grid if any(row)]
    titles = []
    while len(grid) > 1 and len(set(grid[0])) == 1 and (banner := grid.pop(0)[0]):
        titles.append(texts[banner])
    lines = [[texts[box] if box else "" for box in row] for row in grid]
    bold = [all(phrase.is_bold for box in row if box for phrase in cells[box]) for row in grid]
    depth = _header_depth(grid, lines, bold)
    header = [" ".join(texts[box] for box in dict.fromkeys(stack) if box) for stack in zip(*grid[:depth], strict=True)]
    entries = []
    for row, line in zip(grid[depth:], lines[depth:], strict=True):
        # A cell that is merged downwards holds for each row; one that is merged across is said once.
        once = [text if box not in row[:at] else "" for at, (box, text) in enumerate(zip(row, line, strict=True))]
        top, bottom = max(box.top for box in row if box), min(box.bottom for box in row if box)
        extent = box_of([phrase for box in row if box for phrase in cells[box]])
        entries.append(Entry(once, extent._replace(top=top, bottom=bottom)))
    columns = list(pairwise([*xs, max(box.right for box in cells)]))
    heading_box = box_of([phrase for box in grid[0] if box for phrase in cells[box]]) if depth else None
    is_guessed = depth == 1 and not bold[0] and not any(map(has_amounts, lines[1:]))
    return Table(columns, header, entries, heading_box, titles, is_guessed) if entries else None


def _header_depth(grid: list[list[Box | None]], lines: list[list[str]], bold: list[bool]) -> int:
    first = lines[0]
    if len(lines) < 2 or any(text.endswith(":") or len(text) > 120 for text in first):
        return 0
    if has_amounts(first[1:]) and not (bold[0] and not bold[1]):
        return 0
    if len(first) == 2 and not bold[0] and not all(is_figure(line[1]) for line in lines[1:]):
        return 0  # names and their values
    depth = 1
    while depth < min(_MOST_HEADER_ROWS, len(grid) - 1) and not has_amounts(lines[depth][1:]):
        above = [box for box in grid[depth - 1] if box]
        if len(set(above)) == len(above) and not set(above) & set(grid[depth]) and lines[depth][0]:
            break
        depth += 1
    return depth
