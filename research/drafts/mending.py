"""Mends the slips by which Markdown would lose a writer's step or cell."""

import re
from collections.abc import Iterator

from research.drafts.parse import CELL_BORDER
from research.text.inline import CODE_SPAN

_STEP = re.compile(r"(\d{1,3})[.)] ")
_RULE = re.compile(r"\s*\|(?:\s*:?-+:?\s*\|)+\s*")
_BAR_BETWEEN_WORDS = re.compile(r"(?<!\w)(\w+\]? ?)\|(?=( ?\w+))")


def mended(lines: list[str], in_code: set[int], evidence: str) -> Iterator[str]:
    """Gives a text for each line."""
    step = bars = 0
    for place, line in enumerate(lines):
        if place in in_code:
            yield line
            continue
        bars = line.count("|") if _RULE.fullmatch(line) else bars if line.lstrip().startswith("|") else 0
        if line.lstrip().startswith("|"):
            line = _row(line, bars, evidence)
        elif numbered := _STEP.match(line):
            # Only a list that starts at 1 can interrupt a paragraph, such as a remark between two steps.
            line = f"\n{line}" if step and int(numbered[1]) == step + 1 else line
            step = int(numbered[1])
        yield line


def _row(line: str, bars: int, evidence: str) -> str:
    """A bar in "int | None" would begin a cell, and push the row's last cell out of the table."""
    line = re.sub(CODE_SPAN, lambda code: CELL_BORDER.sub(r"\\|", code[0]), line)
    if bars and len(CELL_BORDER.findall(line)) > bars:
        line = _BAR_BETWEEN_WORDS.sub(lambda bar: f"{bar[1]}\\|" if bar[0] + bar[2] in evidence else bar[0], line)
        for surplus in reversed(list(CELL_BORDER.finditer(line))[bars - 1 : -1]):
            line = f"{line[: surplus.start()]}\\{line[surplus.start() :]}"
    return line
