"""A draft's table rows as statements, and statements as tables."""

from collections.abc import Iterable
from dataclasses import replace

from research.drafts.draft import Block, Sentence
from research.drafts.parse import cells, join_cells
from research.text.rows import read_row


def statements(blocks: Iterable[Block]) -> dict[str, str]:
    """Each row by its id. A row means something only with its headers."""
    tables = (block for block in blocks if block.kind == "table")
    return {row.id: _statement(table.sentences[0].text, row.text) for table in tables for row in table.claims}


def headers(blocks: Iterable[Block]) -> dict[str, str]:
    """Each row's header, by the row's id."""
    return {row.id: block.sentences[0].text for block in blocks if block.kind == "table" for row in block.claims}


def _statement(header: str, row: str) -> str:
    pairs = zip(cells(header), cells(row), strict=False)
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in pairs if cell).replace("\n", ", ")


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
