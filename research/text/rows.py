"""A table's row as a statement, "Model: A; Price: 9", in which the readers store it."""

import re

MERGED_FIGURE = " (merged with the row above)"

_LABEL = r"[^\s:;“”]+(?: [^\s:;“”]+){0,3}"
_BORDER = re.compile(rf"; (?={_LABEL}: )")
_CELL = re.compile(rf"(?:({_LABEL}): )?(.+)", re.DOTALL)


def read_row(statement: str) -> dict[str, str]:
    """Its cells by header; empty for prose. A first cell may have no header."""
    parts = [match.groups("") for part in _BORDER.split(statement) if (match := _CELL.fullmatch(part))]
    row = {part[0]: part[1] for part in parts}
    is_prose = statement.endswith("”") or (len(row.keys() - {""}) < 2 and statement.endswith("."))
    is_aside = any(cell.count("(") != cell.count(")") for cell in row.values())  # "Lviv (Polish: …; German: …) is"
    return {} if is_prose or is_aside or not 2 <= len(row) == len(parts) else row
