"""Cuts a sentence into the whole words and numbers that can be marked, and puts marks back on its styled spans."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

import budoux

from research.diff.comparison import Mark, MarkedSpan
from research.diff.entries import Line
from research.drafts.parse import cells
from research.text.inline import Span, spans
from research.text.money import CURRENCY_SIGNS
from research.text.words import UNSPACED

_UNSPACED = f"{UNSPACED}々\u0e00-\u0eff"  # with Thai and Lao
_LETTER = rf"(?:[^\W{_UNSPACED}]|[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff])"
_TOKEN = re.compile(
    rf"(?P<unspaced>[{_UNSPACED}]+)"
    rf"|(?:(?<!\w)[-−+](?=[\d{CURRENCY_SIGNS}]))?[{CURRENCY_SIGNS}]?"
    rf"{_LETTER}+(?:(?:['’]|(?<=\d)[.,:/–．-](?=\d)){_LETTER}+)*"
    r"(?:(?<=\d)(?:[%％]|(?:[千万億亿兆]+\d*)+))?"
    r"|\S(?:[\ufe0f\U0001f3fb-\U0001f3ff]|\u200d\S)*"
)
_ONE_SCRIPT = re.compile("(?P<kana>[ぁ-ゟ]+|[゠-ヿ]+)|(?P<thai>[\u0e00-\u0eff]+)|[^ぁ-ヿ\u0e00-\u0eff]+")


class Token(NamedTuple):
    key: tuple[object, ...]  # its text and style
    line: int
    cell: int
    start: int
    end: int


def styled_cells(line: Line) -> list[list[Span]]:
    if line.kind == "code":
        return [[Span(line.sentence.text, code=True)]]
    texts = cells(line.sentence.text) if line.kind == "table" else [line.sentence.text]
    return [spans(text) or [Span("")] for text in texts]


def tokens_of(lines: Sequence[Line]) -> list[Token]:
    tokens = []
    for place, line in enumerate(lines):
        for column, cell in enumerate(styled_cells(line)):
            text = "".join(span.text for span in cell)
            styles = [span[1:] for span in cell for _ in span.text]
            if column:  # keeps a word from matching the same word in another column
                tokens.append(Token(("|", column), place, column, 0, 0))
            for start, end in _bounds(text, line.kind == "code"):
                tokens.append(Token((text[start:end], styles[start], styles[end - 1]), place, column, start, end))
    return tokens


def marked_cell(cell: Sequence[Span], stretches: Sequence[tuple[int, int]], mark: Mark) -> tuple[MarkedSpan, ...]:
    """Cuts the spans where the marked stretches of their text begin and end, so a mark never crosses markup."""
    if not stretches:
        return tuple(MarkedSpan(span, "same") for span in cell)
    marked = {place for start, end in stretches for place in range(start, end)}
    pieces, offset = [], 0
    for span in cell:
        for is_marked, run in groupby(enumerate(span.text, offset), lambda character: character[0] in marked):
            text = "".join(character for _, character in run)
            pieces.append(MarkedSpan(span._replace(text=text), mark if is_marked else "same"))
        offset += len(span.text)
    return tuple(pieces)


def _bounds(text: str, with_indents: bool) -> Iterator[tuple[int, int]]:
    read = 0
    for match in _TOKEN.finditer(text):
        start = match.start()
        if with_indents and text[read:start] not in ("", " "):
            yield read, start
        for word in _unspaced_words(match[0]) if match["unspaced"] else (match[0],):
            yield start, start + len(word)
            start += len(word)
        read = match.end()


def _unspaced_words(text: str) -> Iterator[str]:
    """In Japanese a change of script ends a word, and compounds part much as they do in Chinese."""
    for run in _ONE_SCRIPT.finditer(text):
        yield from [run[0]] if run["kana"] else _parser(is_thai=bool(run["thai"])).parse(run[0])


@cache
def _parser(*, is_thai: bool) -> budoux.Parser:
    return budoux.load_default_thai_parser() if is_thai else budoux.load_default_simplified_chinese_parser()
