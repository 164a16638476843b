"""PDF, page by page."""

import re
from contextlib import closing
from threading import Lock

import pypdfium2 as pdfium

from research.sources.readers import limits
from research.sources.readers.headers import parse_date, stated_title
from research.sources.readers.pdf_layout import page_paragraphs
from research.sources.readers.pdf_lines import Line, page_lines
from research.sources.readers.prose import join, opening_heading
from research.sources.reading import Reading, Unreadable
from research.text.messages import Message

_PDFIUM = Lock()  # the library may not be entered by two threads at once
_STAMP_CHARACTERS = 40  # a scanner's stamp or a page number, on a page that is otherwise a picture


def read_pdf(data: bytes) -> Reading:
    with _PDFIUM, closing(_open(data)) as document:
        if len(document) > limits.MAX_PAGES:
            raise Unreadable(
                Message(
                    "pdf_too_long",
                    "The PDF has more than %(number)s pages. Split it into parts.",
                    number=f"{limits.MAX_PAGES:,}",
                )
            )
        lines = [_lines(page) for page in document]
        if not any(lines) or all(map(_is_scan, document, lines)):
            raise Unreadable(
                Message(
                    "pdf_is_a_scan",
                    "The PDF is a scan or holds only images, with no text. Run OCR on it, then add it again.",
                )
            )
        title, created = (document.get_metadata_value(name) for name in ("Title", "CreationDate"))
    paragraphs = page_paragraphs(lines)
    pages = [join(page) for page in paragraphs]
    return Reading(
        join(pages),
        title=stated_title(title) or opening_heading(paragraphs[0]),
        published=parse_date(re.sub(r"^(?:D:)?(\d{8}).*", r"\1", created)),
        page_starts=_starts(pages),
    )


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise Unreadable(
                Message("pdf_locked", "The PDF is locked with a password. Save a copy without the password.")
            ) from error
        raise


def _lines(page: pdfium.PdfPage) -> list[Line]:
    with closing(page):
        return list(page_lines(page))


def _is_scan(page: pdfium.PdfPage, lines: list[Line]) -> bool:
    with closing(page):
        is_stamp = all(line.in_margin for line in lines) and sum(len(line.text) for line in lines) <= _STAMP_CHARACTERS
        return not lines or (is_stamp and any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])))


def _starts(pages: list[str]) -> tuple[int, ...]:
    """An empty page starts where the next one does, so `bisect_right` gives the page number of an offset."""
    starts, position = [], 0
    for page in pages:
        starts.append(position)
        position += len(page) + 2 if page else 0
    return tuple(min(start, position - 2) for start in starts)
