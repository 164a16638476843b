"""From the sheets of a document's pages to its text, with the place of every line and row."""

import re
from collections.abc import Iterator
from itertools import groupby

from research.sources.readers.pdf_columns import zones
from research.sources.readers.pdf_grids import ruled_tables
from research.sources.readers.pdf_margins import drop_running_lines
from research.sources.readers.pdf_prose import Paragraph, Style, blocks_of, line_of, paragraph_of
from research.sources.readers.pdf_shapes import Box, Phrase, Sheet, box_of
from research.sources.readers.pdf_spacing import with_tables
from research.sources.readers.pdf_table import Table
from research.sources.readers.prose import join, one_line
from research.sources.readers.table_scales import mentions_scale, scale_note
from research.sources.reading import Reading, Region
from research.text.messages import Message

_LONGEST_TITLE = 140
_INTRODUCTION = re.compile(r"(?:^|(?<=[a-z\d)]\. ))[A-Z](?:(?![a-z\d)]\. [A-Z]).){20,240}$")
_CAPTION = re.compile(r"(?i)(?:table|tabelle|tableau|tabla|exhibit|schedule|表) ?[\dIVX]")


def laid_out(pages: list[list[Sheet]], gaps: tuple[Message, ...]) -> Reading:
    drop_running_lines([sheets[0] for sheets in pages if sheets])
    style = Style([sheet for sheets in pages for sheet in sheets])
    texts: list[str] = []
    starts, regions, length = [], [], 0
    open_table = None
    for number, sheets in enumerate(pages, 1):
        starts.append(length)
        for sheet in sheets:
            items = list(_items(sheet, style))
            if sheet is sheets[0]:
                open_table = _link_tables(items, open_table)
            for paragraph in _paragraphs(items, sheet):
                at = length + 2 * paragraph.is_heading
                for start, end, box in paragraph.places:
                    shares = sheet.shares(box)
                    regions.append(Region(at + start, at + end, number, shares, is_recognised=sheet.is_recognised))
                texts.append("# " * paragraph.is_heading + paragraph.text)
                length += len(texts[-1]) + 2
    # An empty page starts where the next one does, so `bisect_right` gives the page number of an offset.
    page_starts = tuple(min(start, max(0, length - 2)) for start in starts)
    return Reading(join(texts), page_starts=page_starts, regions=tuple(regions), gaps=gaps)


def _items(sheet: Sheet, style: Style) -> Iterator[Paragraph | Table]:
    """A ruled table takes part in the reading order as one wide phrase."""
    phrases, ruled = sheet.phrases, {}
    for table, within in ruled_tables(sheet):
        box, taken = box_of(within), set(map(id, within))
        stand_in = Phrase("#", box.left, box.right, box.top + 1, 1, order=min(phrase.order for phrase in within))
        ruled[id(stand_in)] = table
        phrases = [*(phrase for phrase in phrases if id(phrase) not in taken), stand_in]
    parts: list[Phrase | Table] = []
    for zone in zones(phrases):
        for is_ruled, rows in groupby(zone, key=lambda row: any(id(phrase) in ruled for phrase in row)):
            if is_ruled:
                parts += [ruled.get(id(phrase), phrase) for row in rows for phrase in row]
            else:
                found = with_tables(list(rows), sheet.levels)
                parts += [part if isinstance(part, Table) else line_of(part) for part in found]
    lines: list[Phrase] = []
    for part in [*parts, None]:
        if isinstance(part, Phrase):
            lines.append(part)
            continue
        paragraphs = [one for block in blocks_of(lines) if (one := paragraph_of(block, style)).text]
        lines = []
        yield from paragraphs
        if part:
            part.titles[:0] = _titles(paragraphs) if part.header or part.holds_figures else []
            yield part


def _titles(above: list[Paragraph]) -> list[str]:
    """The short lines right above a table, or else the scale that the sentence above it gives."""
    titles: list[str] = []
    below = None
    for paragraph in reversed(above[-3:]):
        text, box = paragraph.text, paragraph.places[-1][2]
        if below and below.top - box.bottom > 2 * paragraph.size:
            break
        is_short = len(text) <= _LONGEST_TITLE and not text.endswith((".", "。"))
        is_short = is_short and (paragraph.is_heading or ": " not in text or mentions_scale(text))
        if _CAPTION.match(text):
            return [_opening(text), *titles, *([] if is_short else _scales(text))]
        if not is_short or (text.endswith(":") and titles):
            is_lead = text.endswith(":") or re.search(r"(?i)following table|table below", text[-240:])
            if is_lead and len(titles) < 2 and (lead := _INTRODUCTION.search(text, max(0, len(text) - 250))):
                return [lead[0].rstrip(":."), *titles]
            heading = [one.text for one in above[-3:] if one.is_heading and len(one.text) <= _LONGEST_TITLE][-1:]
            return titles + _scales(text) if titles else heading + _scales(text)
        titles.insert(0, text)
        below = paragraph.places[0][2]
    return titles


def _opening(text: str) -> str:
    return text if len(text) <= _LONGEST_TITLE else f"{text[:_LONGEST_TITLE].rpartition(' ')[0]} …"


def _scales(text: str) -> list[str]:
    return [note] if (note := scale_note(text)) else []


def _link_tables(items: list[Paragraph | Table], earlier: Table | None) -> Table | None:
    """Gives the table that the page ends with, which may go on overleaf, past a footer and a header."""
    lines = 0
    is_overleaf = True
    for item in items:
        if isinstance(item, Paragraph):
            lines += len(item.places)
            continue
        is_titled = any(
            not re.search(r"(?i)\bcontinued|\bcont\b|\bpage \d|^\W*\d+\W*$", title) for title in item.titles
        )
        if earlier and (not lines or (is_overleaf and lines < 6 and not (is_titled and item.header))):
            item.titles = [] if is_overleaf and not is_titled else item.titles
            item.go_on_from(earlier)
            if not item.titles and not lines:
                item.titles = earlier.titles if item.header else []
        elif earlier and not is_overleaf and lines < 4 and not item.header and item.is_in_line_with(earlier):
            item.header = ["", *earlier.header[1:]]
        earlier, lines, is_overleaf = item, 0, False
    return earlier if not is_overleaf and lines < 4 else None


def _paragraphs(items: list[Paragraph | Table], sheet: Sheet) -> Iterator[Paragraph]:
    for item in items:
        if isinstance(item, Paragraph):
            yield item
        else:
            yield from _whole(item.paragraphs())
    yield from _whole(iter(sheet.notes))


def _whole(texts: Iterator[tuple[str, Box]]) -> Iterator[Paragraph]:
    return (Paragraph(line, [(0, len(line), box)]) for text, box in texts if (line := one_line(text)))
