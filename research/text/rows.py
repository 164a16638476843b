"""A table's row as a statement, "Model: A; Price: 9", in which the readers store it, and back to a table."""

import re
from collections.abc import Iterable
from dataclasses import replace

from research.text.draft import Block, Sentence
from research.text.parse import cells, join_cells

_LABEL = r"[^\s:;“”]+(?: [^\s:;“”]+){0,3}"
_BORDER = re.compile(rf"; (?={_LABEL}: )")
_CELL = re.compile(rf"(?:({_LABEL}): )?(.+)", re.DOTALL)


def statements(blocks: Iterable[Block]) -> dict[str, str]:
    """Each row by its id. A row means something only with its headers."""
    tables = (block for block in blocks if block.kind == "table")
    return {row.id: _statement(table.sentences[0].text, row.text) for table in tables for row in table.claims}


def _statement(header: str, row: str) -> str:
    pairs = zip(cells(header), cells(row), strict=False)
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in pairs if cell)


def read_row(statement: str) -> dict[str, str]:
    """Its cells by header; empty for prose. A first cell may have no header."""
    parts = [match.groups("") for part in _BORDER.split(statement) if (match := _CELL.fullmatch(part))]
    row = {part[0]: part[1] for part in parts}
    is_prose = statement.endswith("”") or (len(row.keys() - {""}) < 2 and statement.endswith("."))
    is_aside = any(cell.count("(") != cell.count(")") for cell in row.values())  # "Lviv (Polish: …; German: …) is"
    return {} if is_prose or is_aside or not 2 <= len(row) == len(parts) else row


def tabulated(sentences: Iterable[Sentence]) -> tuple[Block, ...]:
    """The prose as one paragraph, and then a table for each set of headers."""
    read = [(sentence, read_row(sentence.text)) for sentence in sentences]
    widest_first = sorted((tuple(row) for _, row in read if row), key=len, reverse=True)
    tables: dict[tuple[str, ...], list[Sentence]] = {}
    for sentence, row in read:
        if row:  # the readers leave empty cells out, so a row may have only some of its table's headers
            header = next(names for names in widest_first if [name for name in names if name in row] == list(row))
            tables.setdefault(header, []).append(
                replace(sentence, text=join_cells(row.get(name, "") for name in header))
            )
    prose = Block("", "paragraph", tuple(sentence for sentence, row in read if not row))
    blocks = [prose, *(Block("", "table", (Sentence("", join_cells(names)), *rows)) for names, rows in tables.items())]
    return tuple(block for block in blocks if not block.is_empty)
