"""Cuts a document into passages of about 150 words, on paragraph and sentence borders."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from research.sources.outline import unmarked_headings
from research.text.sentences import sentence_spans
from research.text.words import count_words

AIM_WORDS = 120
MOST_WORDS = 180
SHORT_DOCUMENT_WORDS = 240
FEWEST_WORDS = 40  # a shorter rest joins the passage before it
_MOST_CHARACTERS = 2400  # for text that has hardly any spaces
_WINDOW = 6000  # the sentence splitter is quadratic in a paragraph's inline markup

_PARAGRAPH = re.compile(r"\S[^\n]*(?:\n[^\S\n]*\S[^\n]*)*")
_HEADING = re.compile(r"#{1,6} +([^\n]{1,300})")
_SCRAP = re.compile(r"\S.{0,238}(?:\S(?!\S))|\S.{0,239}", re.DOTALL)


class Span(NamedTuple):
    start: int
    end: int
    heading: str


class _Piece(NamedTuple):
    start: int
    end: int
    words: int


def cut_passages(text: str, page_starts: Sequence[int] = ()) -> list[Span]:
    """A passage stays on one page and under one heading, whose line it leaves out, unless the document is short."""
    if not text.strip():
        return []
    sections = list(_sections(text))
    whole = _piece(text, len(text) - len(text.lstrip()), len(text.rstrip()))
    if whole.words <= SHORT_DOCUMENT_WORDS and len(text) <= _MOST_CHARACTERS and len(page_starts) < 2:
        return [Span(whole.start, whole.end, sections[0][0] if len(sections) == 1 else "")]
    return [
        Span(start, end, heading)
        for heading, pieces in sections
        for _, on_page in groupby(pieces, key=lambda piece: bisect_right(page_starts, piece.start))
        for start, end, _ in _pack(list(on_page))
    ]


@lru_cache(maxsize=64)
def passages_of(text: str) -> tuple[Span, ...]:
    """For pages, which one question after another reads."""
    return tuple(cut_passages(text))


def _sections(text: str) -> Iterator[tuple[str, list[_Piece]]]:
    """Headings with no text of their own count as text, so that their words can be found."""
    heading = ""
    pieces: list[_Piece] = []
    headings: list[_Piece] = []
    unmarked = unmarked_headings(text)
    for paragraph in _PARAGRAPH.finditer(text):
        parts = _split(text, _piece(text, paragraph.start(), paragraph.start() + len(paragraph[0].rstrip())))
        if title := _HEADING.fullmatch(paragraph[0]):
            if pieces:
                yield heading, pieces
            heading, pieces = title[1].strip(), []
            headings += parts
        else:
            if paragraph.start() in unmarked:  # it stays in the text, as it may be no heading after all
                if sum(piece.words for piece in pieces) >= FEWEST_WORDS:
                    yield heading, pieces
                    pieces = []
                heading = unmarked[paragraph.start()]
            pieces += [*headings, *parts] if len(headings) > 1 else parts
            headings = []
    if pieces or headings:
        yield heading, pieces or headings


def _piece(text: str, start: int, end: int) -> _Piece:
    return _Piece(start, end, count_words(text[start:end]))


def _fits(start: int, end: int, words: int) -> bool:
    return words <= MOST_WORDS and end - start <= _MOST_CHARACTERS


def _split(text: str, paragraph: _Piece) -> Iterator[_Piece]:
    if _fits(*paragraph):
        yield paragraph
        return
    for sentence in _sentences(text, paragraph.start, paragraph.end):
        if _fits(*sentence):
            yield sentence
        else:
            for scrap in _SCRAP.finditer(text, sentence.start, sentence.end):
                yield _piece(text, scrap.start(), scrap.start() + len(scrap[0].rstrip()))


def _sentences(text: str, start: int, end: int) -> Iterator[_Piece]:
    while start < end:
        stop = min(start + _WINDOW, end)
        spans = sentence_spans(text[start:stop])
        if stop < end and len(spans) > 1:
            stop = start + spans.pop()[0]  # the window may have cut it
        yield from (_piece(text, start + first, start + last) for first, last in spans)
        start = stop


def _pack(pieces: list[_Piece]) -> list[_Piece]:
    packed = [pieces[0]]
    for piece in pieces[1:]:
        last = packed[-1]
        joined = _Piece(last.start, piece.end, last.words + piece.words)
        is_scant = last.words < FEWEST_WORDS or (piece is pieces[-1] and piece.words < FEWEST_WORDS)
        if (last.words < AIM_WORDS and _fits(*joined)) or (is_scant and _fits(joined.start, joined.end, 0)):
            packed[-1] = joined
        else:
            packed.append(piece)
    return packed
