"""One sheet of a workbook, whatever the format."""

from dataclasses import dataclass, field

from research.sources.readers.limits import check_length
from research.sources.readers.prose import one_line


@dataclass
class Sheet:
    """Rows count from 1 and columns from 0. A format's reader puts in all that it finds, hidden or not."""

    name: str
    is_hidden: bool = False
    rows: dict[int, list[str]] = field(default_factory=dict)
    plain_rows: set[int] = field(default_factory=set)  # with a cell that is not bold
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merges: list[tuple[int, int, int, int]] = field(default_factory=list)  # top, left, bottom, right, all within
    comments: list[tuple[int, int, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # text boxes, and the printed page's header and footer
    uncomputed: list[tuple[int, int]] = field(default_factory=list)
    struck: int = 0
    size: int = 0

    def put(self, row: int, column: int, text: str, *, is_bold: bool = False, is_struck: bool = False) -> None:
        if not (text := one_line(text)) or is_struck:
            self.struck += bool(text)
            return
        cells = self.rows.setdefault(row, [])
        check_length(self.size + len(text) + column)
        self.size += len(text) + max(0, column - len(cells))
        cells += [""] * (column + 1 - len(cells))
        cells[column] = text
        if not is_bold:
            self.plain_rows.add(row)

    def put_formula(self, row: int, column: int, formula: str) -> None:
        self.uncomputed.append((row, column))
        self.put(row, column, f"={formula.lstrip('=')} (not computed)")

    def shows(self, row: int, column: int) -> bool:
        return not self.is_hidden and row not in self.hidden_rows and column not in self.hidden_columns
