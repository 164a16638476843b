"""From lines to paragraphs and headings, with broken words mended."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from research.sources.readers.pdf_phrases import RIGHT_TO_LEFT
from research.sources.readers.pdf_shapes import HYPHEN, Box, Phrase, Row, Sheet, box_of, is_amount
from research.sources.readers.prose import ENDS_SENTENCE, one_line, unwrap
from research.sources.readers.scripts import TICKED, UNTICKED

_BULLETS = "•·▪◦●■\uf0b7\uf0a7"
_ITEM = re.compile(rf"[{_BULLETS}{TICKED}{UNTICKED}]|(?:[-–*]|\d{{1,2}}[.)]|\[\d+\])\s")
_FIELD = re.compile(r"[A-Z][\w /]{1,30}: ")
_LONGEST_HEADING = 160


class Paragraph(NamedTuple):
    text: str
    places: list[tuple[int, int, Box]]
    size: float = 0
    is_heading: bool = False


class Style:
    """What is usual in a document."""

    def __init__(self, sheets: list[Sheet]) -> None:
        self.sizes = Counter[float]()
        self.compounds: set[str] = set()
        bold = 0
        for phrase in (phrase for sheet in sheets for phrase in sheet.phrases):
            self.sizes[phrase.size] += len(phrase.text)
            bold += phrase.is_bold * len(phrase.text)
            if "-" in phrase.text:
                self.compounds.update(re.findall(r"\b(?=(\w+-\w+))", phrase.text.lower()))
        self.is_bold_rare = 2 * bold < self.sizes.total()
        # Small print may outweigh the body, so the body's size is the largest in which much is written.
        much = max(self.sizes.values(), default=0) / 4
        self.body_size = max((size for size, count in self.sizes.items() if count >= max(much, 100)), default=0)
        self.body_size = self.body_size or max(self.sizes, key=self.sizes.__getitem__, default=0)


def line_of(row: Row) -> Phrase:
    if len(row) == 1:
        return row[0]
    is_turned = any(RIGHT_TO_LEFT.search(phrase.text) for phrase in row)
    text = " ".join(phrase.text for phrase in (sorted(row, key=lambda phrase: phrase.order) if is_turned else row))
    typical = max(row, key=lambda phrase: len(phrase.text))
    is_bold = all(phrase.is_bold for phrase in row)
    return replace(typical, text=text, left=row[0].left, right=max(phrase.right for phrase in row), is_bold=is_bold)


def blocks_of(lines: list[Phrase]) -> Iterator[list[Phrase]]:
    drops = [other.baseline - one.baseline for one, other in pairwise(lines) if other.baseline > one.baseline]
    usual_drop = median(drops or [0])
    block: list[Phrase] = []
    for line in lines:
        if block and not _continues(block, line, usual_drop):
            yield block
            block = []
        block.append(line)
    if block:
        yield block


def _continues(block: list[Phrase], line: Phrase, usual_drop: float) -> bool:
    before = block[-1]
    drop = line.baseline - before.baseline
    if abs(before.size - line.size) > 0.12 * before.size or _ITEM.match(line.text):
        return False
    if _FIELD.match(before.text) and _FIELD.match(line.text):
        return False
    has_ended = before.text.rstrip('"”’)').endswith(ENDS_SENTENCE)
    if before.text.endswith(HYPHEN) or (line.text[0].islower() and not has_ended and drop < 3 * before.size):
        return True
    if drop > max(1.25 * min(usual_drop, 2.4 * before.size), 1.45 * before.size):
        return False
    if before.is_bold and not line.is_bold and len(block) == 1 and len(before.text) < 0.9 * len(line.text):
        return False
    is_indented = drop < 0 or line.left - before.left > 0.7 * before.size
    return _is_full(before, line, block[-3:]) and not (has_ended and is_indented)


def _is_full(before: Phrase, line: Phrase, above: list[Phrase]) -> bool:
    """Whether the next line's first word would not have fitted."""
    width = max(other.right - other.left for other in (*above, line))
    word = (line.right - line.left) * min(len(line.text.split()[0]) + 1, 15) / len(line.text)
    return width > 8 * before.size and before.right - before.left + word > 0.85 * width


def paragraph_of(block: list[Phrase], style: Style) -> Paragraph:
    text, places = "", []
    for position, line in enumerate(block):
        words = one_line((line.text if position else line.text.lstrip(_BULLETS)).replace(HYPHEN, "-"))
        if not words:
            continue
        if text and _is_broken_word(block[position - 1].text, words, style):
            text = text[:-1]
        elif text and " " in unwrap([text[-2:].strip(), words[:5]])[len(text[-2:].strip()) :][:1]:
            text += " "
        places.append((len(text), len(text) + len(words), box_of([line])))
        text += words
    places = [(start, min(end, len(text)), box) for start, end, box in places]
    size = min(line.size for line in block)
    is_bold = style.is_bold_rare and size > 0.85 * style.body_size and all(line.is_bold for line in block)
    return Paragraph(text, places, size, (size > 1.15 * style.body_size or is_bold) and _is_label(text))


def _is_broken_word(before: str, words: str, style: Style) -> bool:
    start, rest = re.search(rf"(\w*){HYPHEN}$", before[-40:]), re.match(r"\w+", words)
    return bool(start and rest and rest[0].islower() and f"{start[1]}-{rest[0]}".lower() not in style.compounds)


def _is_label(text: str) -> bool:
    """A heading cannot be quoted, so a line that states something is none, however it looks."""
    if len(text) > _LONGEST_HEADING or text.endswith((".", "。", ",", ";")) or not any(map(str.isalpha, text)):
        return False
    amounts = [word for word in text.split()[1:] if is_amount(word.rstrip(",.")) and any(map(str.isdecimal, word))]
    is_figured = any(not re.fullmatch(r"\d{1,2}[.,]?|\d\.\d", word) for word in amounts) or len(amounts) > 2
    return not is_figured and not re.search(f"[{TICKED}{UNTICKED}]", text) and not text[0].islower()
