"""Whether rows are a table's header, labels beside their values, or neither."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from research.sources.readers.grid import DATE, FIGURE, NOTHING, WORD, YEAR, Row, column_kinds, has_figures, kind
from research.text.money import CURRENCY_SIGNS

_FIELD = re.compile(
    r".*[:：]|.* (?:by|for|on|date|no\.?|number|name)|(?:company|name|title|subject|report|project|client|customer"
    r"|author|owner|date|period|version|status|currency|units?|source|department|address|phone|e-?mail|website"
    r"|founded|established|employees|headquarters|industry|sector|country|city|ceo|role|contact|created|updated"
    r"|borrower|lender|tenant|landlord|supplier|vendor|issuer|applicant|entity|quarter|year"
    r"|firma|datum|stand|société|auteur|empresa|fecha|会社名|設立|所在地|作成者|作成日)",
    re.IGNORECASE,
)
_COLUMN_NAME = re.compile(
    r"(?:.* )?(?:value|amount|total|sum|count|number|price|cost|sales|revenue|spend|budget|actual|score|result|rate"
    r"|quantity|qty|share|name|item|description|details?|notes?|comments?|answer|meaning|definition|type|status|date"
    r"|owner|role|id|code|default|setting|wert|betrag|valeur|montant|valor|値|内容|金額)s?(?: ?\(.*\))?",
    re.IGNORECASE,
)
_COMPANY = re.compile(
    r".+ (?:Ltd|Limited|Inc|LLC|LLP|[Pp][Ll][Cc]|Corp|Co|GmbH|AG|S\.?A|B\.?V|N\.?V|AB|Oy)\.?|.*株式会社.*"
)
_DIMENSION = re.compile(
    r"(?:age|day|week|month|year|hour|minute|time|period|term|dose|size|quantity|level|grade|percentile)s?\b.*",
    re.IGNORECASE,
)
_UNIT = re.compile(rf"[(\[].*[)\]]|[%{CURRENCY_SIGNS}].{{0,5}}|USD|EUR|GBP|[kcm]?[gm]|t|[kMG]Wh?|°[CF]")


def are_pairs(rows: Sequence[Row], is_above_table: bool = False) -> bool:
    """Whether the rows are labels, each with its value to the right, as in a form or a block of details."""
    first = rows[0]
    if not all(map(is_paired, rows)) or (first.is_bold and not rows[-1].is_bold):
        return False
    labels = [row.cells[column] for row in rows for column in row.filled[::2]]
    values = [row.cells[column] for row in rows for column in row.filled[1::2]]
    if len(set(labels)) < len(labels):
        return False
    if all(label.endswith((":", "：")) for label in labels):
        return not values[0].endswith((":", "："))
    if any(_COLUMN_NAME.fullmatch(first.cells[column]) for column in first.filled[1::2]):
        return False
    fields = [label for label in labels if _FIELD.fullmatch(label)]
    if len(labels) > 1 and 2 * len(fields) > len(labels):
        return True
    if labels[0] in fields and (_COMPANY.fullmatch(values[0]) or (is_above_table and not has_figures(rows[-1]))):
        return True
    kinds = {FIGURE if found == YEAR else found for found in map(kind, values[1:])} - {NOTHING}
    is_mixed = len(kinds) > 2 or (len(kinds) == 2 and bool(_FIELD.fullmatch(labels[0])) and " " in values[0])
    return is_mixed and len(first.filled) == 2


def is_paired(row: Row) -> bool:
    filled = row.filled
    return len(filled) % 2 == 0 and all(kind(row.cells[column]) == WORD for column in filled[::2])


def is_detail(row: Row) -> bool:
    """Such as "Checked by" and a name."""
    return len(row.filled) == 2 and bool(_FIELD.fullmatch(row.cells[row.filled[0]])) and not has_figures(row)


def can_head(row: Row, body: Sequence[Row]) -> bool:
    """Figures head columns only if they are unlike what stands below them, or are a scale such as 5, 10, 20."""
    below = column_kinds(body)
    pairs = [(kind(row.cells[column]), below.get(column, NOTHING)) for column in row.filled]
    alike = sum(own != WORD and own == under != NOTHING for own, under in pairs)
    if row.is_bold and not any(other.is_bold for other in body[:1]):
        return True
    if any(own == FIGURE and under in (WORD, NOTHING) for own, under in pairs):
        return _is_scale(row) and not alike
    if not alike:
        return True
    lacks_corner = min(below) < row.filled[0] and below[min(below)] == WORD
    named = sum(own == WORD and under in (FIGURE, DATE, YEAR) for own, under in pairs)
    is_dimension = bool(_DIMENSION.fullmatch(row.cells[row.filled[0]]))
    return (
        lacks_corner
        or named >= alike
        or (is_dimension and _is_scale(row))
        or (_is_scale(row) and not all(map(_is_scale, body[:3])))
    )


def names_figures(row: Row, below: Row) -> bool:
    """Whether a row has no figure, and names for the figures in the next."""
    above = [row.at(column) for column in below.filled if kind(below.cells[column]) in (FIGURE, DATE)]
    return bool(above) and all(kind(cell) in (WORD, YEAR) for cell in above) and not has_figures(row)


def has_column_names(row: Row) -> bool:
    return 2 * sum(bool(_COLUMN_NAME.fullmatch(cell)) for cell in row.cells) >= len(row.filled)


def is_upper_level(upper: Row, lower: Row, body: Sequence[Row]) -> bool:
    """Whether two rows are one header: groups above their columns, or names above their units."""
    if lower.number > upper.number + 1 or len(lower.filled) < 1 or not body or not can_head(lower, body):
        return False
    left = min(upper.filled[0], lower.filled[0], body[0].filled[0])
    own = [column for column in lower.filled if lower.cells[column] != upper.at(column)]
    kinds = column_kinds(body)
    if not own or FIGURE in map(kind, lower.cells if upper.spans else lower.cells + upper.cells):
        return False
    says = [bool(kind(cell) or _UNIT.fullmatch(cell)) for cell in lower.cells]
    above_figures = all(kinds.get(column) != WORD and says[column] for column in own)
    if left not in own:
        reaches = any(not upper.at(column) for column in own)
        return (above_figures and (reaches or not has_figures(lower))) or (reaches and bool(upper.spans))
    if upper.filled == lower.filled and all(_UNIT.fullmatch(lower.cells[column]) for column in own[1:]):
        return len(own) > 1 and all(kinds.get(column) == FIGURE for column in own[1:])
    groups = [column for column in upper.filled if column != left]
    names = [lower.cells[column] for column in own]
    tells_apart = len(set(names)) < len(names) and len(groups) > 1
    is_sparse = len(upper.filled) < len(own) and not upper.at(left) and names_figures(lower, body[0])
    return bool(groups) and (tells_apart or is_sparse or any(column in upper.spans for column in groups))


def column_names(levels: Sequence[Row]) -> list[str]:
    """A merged cell is saved as its first column and then empty ones, so a name reaches over those."""
    width = max(len(level.cells) for level in levels)
    parts: list[list[str]] = [[] for _ in range(width)]
    for depth, level in enumerate(levels):
        reaching, end = "", 0
        for column in range(width):
            if name := level.at(column):
                reaching, end = name, column + level.spans.get(column, 1) if level.spans else width
            elif column >= end or not any(lower.at(column) for lower in levels[depth + 1 :]):
                reaching = ""
            if reaching and reaching not in parts[column]:
                parts[column].append(reaching)
    names = [_name(*part) if part else "" for part in parts]
    seen: Counter[str] = Counter()
    for column, name in enumerate(names):
        seen[name] += 1
        if name and seen[name] > 1:  # or an empty cell would move a value to the column's namesake
            names[column] = f"{name} ({seen[name]})"
    return names


def _name(first: str, *rest: str) -> str:
    return f"{first} ({', '.join(part.strip('()[]') for part in rest)})" if rest else first


def _is_scale(row: Row) -> bool:
    cells = [row.cells[column].rstrip("%") for column in row.filled[1:]]
    if len(cells) < 2 or not all(re.fullmatch(r"\d+(\.\d+)?", cell) for cell in cells):
        return False
    values = [float(cell) for cell in cells]
    steps = {round(after - before, 9) for before, after in pairwise(values)}
    if all(kind(cell) == YEAR for cell in cells):
        return steps in ({1}, {-1})
    is_round = all(re.fullmatch(r"[1-9]|[127]5|12|0?", cell.replace(".", "").strip("0")) for cell in cells)
    corner = row.cells[row.filled[0]]
    is_regular = len(values) > 2 and (len(steps) == 1 or is_round) and kind(corner) == WORD
    return min(steps) > 0 and (is_regular or bool(_DIMENSION.fullmatch(corner)))
