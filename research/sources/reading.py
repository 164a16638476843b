"""What a reader makes of a file or a page."""

from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Reading:
    """`text` is clean prose: paragraphs between blank lines, headings as "# ..." lines, a table row a paragraph."""

    text: str
    title: str = ""
    publisher: str = ""
    published: date | None = None
    page_starts: tuple[int, ...] = ()  # where in `text` each page of a PDF begins
    external_id: str = ""  # the id of a corpus row
    links: tuple[tuple[str, str], ...] = ()  # the label and address of each link in a page's main text


class Unreadable(Exception):
    """Its message names the cause and the cure."""
