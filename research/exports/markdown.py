"""The Markdown export: CommonMark with tables, escaped only where text would otherwise become markup."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from textwrap import indent

from research.charts import Chart
from research.exports.elements import BREAK, Code, Element, Figure, Heading, Item, Line, Paragraph, Run, Table
from research.exports.layout import lay_out
from research.exports.report import Report
from research.text.languages import labels_for

_MARKUP = re.compile(
    r"""` | \\(?![^\W_])
    | (?<![ ])\* | \*(?![ ])                      # not "2 * 3"
    | (?<![^\W_])_ | _(?![^\W_])                  # not "snake_case"
    | (?<![ (])~ | ~(?=~)                         # not "about ~5"
    | <(?=[A-Za-z/!?]|[^ <>]*@|[^ <>]*$(?<![\w.%]))  # not "p <0.05"
    | &(?=\#?\w+;)
    | (?<=\])[(:] | (?<=\[)\^                     # brackets alone make no link
    | :(?=//) | (?<=www)\.                        # some viewers link bare addresses
    """,
    re.VERBOSE | re.IGNORECASE,
)
_BAR_WIDTH = 30
_BLOCK_START = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=>|#+(?: |$)|[-+*](?: |$)|-[- ]*$|\[[ xX]\] ))")
_CLOSING_HASHES = re.compile(r"(?<![^ ])(?=#+$)")


def write_markdown(report: Report, evidence: bool = False) -> str:
    # Markdown has no anchors but those that viewers give to headings.
    writer = _Writer("#" + labels_for(report.language).references.lower().replace(" ", "-"))
    return "".join(writer.blocks(lay_out(report, evidence))).lstrip("\n") + "\n"


class _Writer:
    def __init__(self, references: str) -> None:
        self.references = references

    def blocks(self, elements: list[Element]) -> Iterator[str]:
        """Each with the line feeds that go before it."""
        parents: list[tuple[int | None, str]] = []  # the number and marker of the latest item at each depth
        follows_item = False
        for element in elements:
            depth = 0 if isinstance(element, Heading) else element.depth
            before = parents[depth] if depth < len(parents) else (None, "")
            del parents[depth:]
            margin = " " * sum(len(marker) for _, marker in parents)
            if isinstance(element, Item):
                parents.append((element.number, _marker(element.number, *before)))
                # Only a list that starts at 1 may follow its parent's text directly.
                is_tight = follows_item and (before[1] or element.number in (None, 1))
                yield ("\n" if is_tight else "\n\n") + margin + parents[-1][1] + self.opening(element.line)
            else:
                yield "\n\n" + indent(self.block(element), margin, lambda line: line != "\n")
            follows_item = isinstance(element, Item)

    def block(self, element: Heading | Paragraph | Code | Table | Figure) -> str:
        match element:
            case Heading(line, level):
                return "#" * level + " " + _CLOSING_HASHES.sub(r"\\", self.inline(line))
            case Paragraph(line, style):
                return ("> " if style in ("quote", "notice") else "") + self.opening(line)
            case Code(text, language):
                fence = _fence(text, 3)
                return f"{fence}{language}\n{text}\n{fence}"
            case Table(rows):
                header, *body = ([self.inline(cell).replace("|", "\\|") for cell in row] for row in rows)
                return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))
            case Figure(chart):
                return f"{self.opening(element.caption)}\n\n{self.block(Code(_text_bars(chart), 'text'))}"

    def opening(self, line: Line) -> str:
        return _BLOCK_START.sub(r"\g<0>\\", self.inline(line))

    def inline(self, line: Line) -> str:
        stretches = groupby(line, attrgetter("bold"))
        return "".join(_emphasis(self.italics(runs), "**" * bold) for bold, runs in stretches).strip()

    def italics(self, runs: Iterable[Run]) -> str:
        stretches = groupby(runs, attrgetter("italic"))
        return "".join(_emphasis("".join(map(self.run, alike)), "*" * italic) for italic, alike in stretches)

    def run(self, run: Run) -> str:
        if run == BREAK:
            return "<br>"
        if run.url:
            return f"<{run.url}>"
        if run.anchor:
            return f"[{run.text}]({self.references})"
        return _code_span(run.text) if run.code else _MARKUP.sub(r"\\\g<0>", run.text)


def _text_bars(chart: Chart) -> str:
    """Bars of block characters show in every viewer and terminal, and need no second file."""
    lines = []
    for bar, (start, length) in zip(chart.bars, chart.extents, strict=True):
        first, last = round(start * _BAR_WIDTH), round((start + length) * _BAR_WIDTH)
        track = "░" * first + "█" * (last - first)
        lines.append(f"{track:░<{_BAR_WIDTH}}  {bar.label}: {bar.text}".rstrip())
    return "\n".join(lines)


def _emphasis(text: str, stars: str) -> str:
    words = text.strip()
    return text.replace(words, f"{stars}{words}{stars}", 1) if words else text


def _marker(number: int | None, number_before: int | None, marker_before: str) -> str:
    if number is None:
        return "- "
    if number_before is None:
        return f"{number}. "
    # Viewers count on from a list's first number. A change of delimiter starts a new list, so any number stays.
    return f"{number}. " if marker_before.endswith(". ") == (number == number_before + 1) else f"{number}) "


def _code_span(text: str) -> str:
    fence, padding = _fence(text, 1), " " if "`" in text else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
