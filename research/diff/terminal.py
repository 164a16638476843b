"""A comparison in one column, for a terminal."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from research.diff.comparison import Comparison, Mark, MarkedBlock, MarkedSentence, Row
from research.diff.folding import Fold, folded
from research.text.sentences import space_after
from research.text.words import printable

_BRACKETS = {"same": ("", ""), "removed": ("[-", "-]"), "added": ("{+", "+}")}

Piece = tuple[str, Mark]


class TerminalLine(NamedTuple):
    sign: str  # "-" old, "+" new, " " unchanged, "@" a note
    pieces: tuple[Piece, ...]  # free of control characters


def terminal_text(comparison: Comparison) -> str:
    """Marks words as [-removed-] and {+added+}, so that it reads without colour."""
    return "".join(
        f"{sign} {''.join(text.join(_BRACKETS[mark]) for text, mark in pieces)}".rstrip() + "\n"
        for sign, pieces in terminal_lines(comparison)
    )


def terminal_lines(comparison: Comparison) -> Iterator[TerminalLine]:
    if not comparison.changes:
        yield _note("No changes")
        return
    for place, part in enumerate(folded(comparison)):
        if place:
            yield TerminalLine(" ", ())
        if isinstance(part, Fold):
            yield _note(f"{part.sentences} sentences unchanged")
        elif part.kind == "same":
            yield from _lines(" ", part.new)
        else:
            yield _note(f"Change {part.number}: {_caption(part, comparison)}")
            yield from (*_lines("-", part.old), *_lines("+", part.new))


def _caption(row: Row, comparison: Comparison) -> str:
    if row.other_end is None:
        return row.reshaped or row.kind
    section = comparison.rows[row.other_end].section
    if section and section != row.section:
        return f"moved to “{section}”" if row.old else f"moved here from “{section}”"
    return "moved away" if row.old else "moved here"


def _note(text: str) -> TerminalLine:
    return TerminalLine("@", ((printable(text), "same"),))


def _lines(sign: str, blocks: tuple[MarkedBlock, ...]) -> Iterator[TerminalLine]:
    for block in blocks:
        lines: list[list[Piece]] = [[]]
        for mark, group in groupby(_pieces(block), lambda piece: piece[1]):
            first, *rest = printable("".join(text for text, _ in group)).replace("\r", "").split("\n")
            lines[-1].append((first, mark))
            lines += [[(text, mark)] for text in rest]
        yield from (TerminalLine(sign, tuple(piece for piece in line if piece[0])) for line in lines)


def _pieces(marked: MarkedBlock) -> Iterator[Piece]:
    block = marked.block
    prefixes = {"heading": "#" * block.depth + " ", "item": f"{'  ' * block.depth}{block.marker} ", "quote": "> "}
    joint = prefixes.get(block.kind, "")
    for sentence in marked.sentences:
        yield joint, "same"
        if marked.is_references:
            yield from ((f"[{number}] ", "same") for number in sentence.sentence.cites)
        yield from _sentence(sentence)
        joint = "\n" if block.kind == "table" or marked.is_references else space_after(sentence.sentence.text)


def _sentence(sentence: MarkedSentence) -> Iterator[Piece]:
    for column, cell in enumerate(sentence.cells):
        if column:
            yield " | ", "same"
        # A row stays on one line, so that its cells can be told apart.
        yield from ((span.text if span.code else span.text.replace("\n", " ↵ "), mark) for span, mark in cell)
        yield from ((f" [{cited.number}]", cited.mark) for cited in sentence.citations if cited.cell == column)
