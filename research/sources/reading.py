"""What a reader makes of a file or a page."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from research.text.messages import MessageText


class Region(NamedTuple):
    """Where a stretch of a reading's text stands in the original. A stretch may have several."""

    start: int
    end: int
    page: int = 0  # or slide, from 1
    box: tuple[float, float, float, float] | None = None  # left, top, right, bottom, as shares of the page as shown
    sheet: str = ""
    row: int = 0  # from 1, as a spreadsheet numbers it
    is_recognised: bool = False  # by OCR
    run: tuple[int, ...] = ()  # in a long sheet, the lengths of the rows from `row` on that this one region stands for


@dataclass(frozen=True)
class Reading:
    """`text` is clean prose: paragraphs between blank lines, headings as "# ..." lines, a table row a paragraph."""

    text: str
    title: str = ""
    publisher: str = ""
    published: date | None = None
    page_starts: tuple[int, ...] = ()  # where in `text` each page of a PDF, or each slide, begins
    external_id: str = ""  # the id of a corpus row, or the path of a file within an archive or a mail
    links: tuple[tuple[str, str], ...] = ()  # the label and address of each link in a page's main text
    regions: tuple[Region, ...] = ()  # in the order of `text`
    gaps: tuple[MessageText, ...] = ()  # what could not be read, and the cure


class Unreadable(Exception):
    """Its message names the cause and the cure."""
