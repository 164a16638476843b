"""Recognises one file's pages in turn, and keeps account of those that could not be read."""

from collections.abc import Callable
from itertools import groupby

from PIL import Image

from research.sources.readers import pace
from research.sources.readers.ocr import recognise_page
from research.sources.readers.pdf_shapes import Sheet
from research.text.messages import Message

_SECONDS_TO_FINISH = 15


class Scans:
    def __init__(self) -> None:
        self._blank: list[int] = []
        self._doubtful: list[int] = []
        self._late: list[int] = []

    def sheets(self, number: int, draw: Callable[[], Image.Image], has_text: bool = False) -> list[Sheet]:
        """`has_text` is for a typed page, on which a picture without words is no loss."""
        if pace.seconds_left() < _SECONDS_TO_FINISH:
            self._late.append(number)
            return []
        pace.step()
        picture = draw()
        levels = picture.convert("L").histogram()
        if not any(levels[:200]):
            return []
        sheet, is_partial = recognise_page(picture)
        if not sheet.phrases and not has_text:
            self._blank.append(number)
        elif is_partial:
            self._doubtful.append(number)
        return [sheet] if sheet.phrases else []

    def gaps(self) -> tuple[Message, ...]:
        blank = Message(
            "pages_not_recognised",
            "Pages not read: %(pages)s. They are scans or pictures in which no text was recognised."
            " If they hold any, scan them more sharply or add a typed copy.",
            pages=_ranges(self._blank),
        )
        doubtful = Message(
            "pages_partly_recognised",
            "Pages read in part: %(pages)s. Some writing in these scans or pictures was not recognised."
            " Scan them more sharply or add a typed copy.",
            pages=_ranges(self._doubtful),
        )
        late = Message(
            "pages_out_of_time",
            "Pages not read: %(pages)s. There was no time left to recognise these scans. Add them as a separate file.",
            pages=_ranges(self._late),
        )
        return tuple(
            gap for gap, pages in ((blank, self._blank), (doubtful, self._doubtful), (late, self._late)) if pages
        )


def _ranges(numbers: list[int]) -> str:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
