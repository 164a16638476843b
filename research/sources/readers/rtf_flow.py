"""Collects RTF's runs of text into paragraphs and tables."""

from typing import NamedTuple

from research.sources.readers.markup import cell, joined_runs, table


class _Cell(NamedTuple):
    left: int
    right: int
    html: str
    merges: frozenset[str]


class Flow:
    def __init__(self) -> None:
        self.runs: list[str] = []
        self._blocks: list[str] = []
        self._rows: list[list[_Cell]] = []
        self._texts: list[str] = []
        self._edges: list[tuple[int, frozenset[str]]] = []
        self._merges: set[str] = set()
        self._is_in_table = self._is_heading = False

    def obey(self, word: str, number: int) -> None:
        match word:
            case "pard":
                self._is_in_table = self._is_heading = False
            case "intbl":
                self._is_in_table = True
            case "outlinelevel":
                self._is_heading = number < 9
            case "par" | "sect" | "page" | "\n" | "\r" if not self._is_in_table:
                self._end_paragraph()
            case "par" | "\n" | "\r" | "nestcell" | "line" | "tab":
                self.runs.append(" ")
            case "trowd":
                self._edges = []
            case "clmrg" | "clvmrg":
                self._merges.add(word)
            case "cellx":
                self._edges.append((number, frozenset(self._merges)))
                self._merges = set()
            case "cell":
                self._texts.append(self._taken())
            case "row":
                self._end_row()

    def html(self) -> str:
        self._end_paragraph()
        return "".join(self._blocks)

    def _taken(self) -> str:
        html, self.runs = joined_runs("".join(self.runs)), []
        return html.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # RTF writes an emoji in halves

    def _end_paragraph(self) -> None:
        self._end_row()
        if self._rows:
            self._blocks.append(_table(self._rows))
            self._rows = []
        self._blocks.append("<{0}>{1}</{0}>".format("h2" if self._is_heading else "p", self._taken()))

    def _end_row(self) -> None:
        edges = self._edges if len(self._edges) >= len(self._texts) else []
        row: list[_Cell] = []
        for place, html in enumerate(self._texts):
            right, merges = edges[place] if edges else (1000 * (place + 1), frozenset())
            if "clmrg" in merges and row:
                row[-1] = row[-1]._replace(right=right)
            else:
                row.append(_Cell(row[-1].right if row else -1_000_000, right, html, merges))
        self._rows += [row] if row else []
        self._texts, self._is_in_table = [], False


def _table(rows: list[list[_Cell]]) -> str:
    """The row with most cells gives the columns, and a cell spans those whose middles it covers."""
    middles = [(max(one.left, 0) + one.right) / 2 for one in max(rows, key=len)]
    grid: list[list[str]] = []
    heights: dict[int, int] = {}
    for row in reversed(rows):
        grid.append([])
        below, heights = heights, {}
        for one in row:
            down = below.get(one.right, 0) + 1
            if "clvmrg" in one.merges:
                heights[one.right] = down
            else:
                across = sum(one.left < middle <= one.right for middle in middles) if len(row) < len(middles) else 1
                grid[-1].append(cell(one.html, max(across, 1), down))
    return table(grid[::-1])
