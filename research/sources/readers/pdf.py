"""PDF, page by page."""

import re
from contextlib import closing
from dataclasses import replace
from threading import Lock

import pypdfium2 as pdfium

from research.sources.readers import limits
from research.sources.readers.headers import parse_date, stated_title
from research.sources.readers.pdf_layout import laid_out
from research.sources.readers.pdf_page import Page, typed_page
from research.sources.readers.prose import opening_heading
from research.sources.reading import Reading, Unreadable
from research.text.messages import Message

_PDFIUM = Lock()  # the library may not be entered by two threads at once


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
        document.init_forms()
        pages = [_page(page) for page in document]
        title, created = (document.get_metadata_value(name) for name in ("Title", "CreationDate"))
    reading = laid_out([page.sheets for page in pages])
    if not reading.text or all(page.needs_recognition for page in pages):
        raise Unreadable(
            Message(
                "pdf_is_a_scan",
                "The PDF is a scan or holds only images, with no text. Run OCR on it, then add it again.",
            )
        )
    return replace(
        reading,
        title=stated_title(title) or opening_heading(reading.text[:2000].split("\n\n")),
        published=parse_date(re.sub(r"^(?:D:)?(\d{8}).*", r"\1", created)),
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


def _page(page: pdfium.PdfPage) -> Page:
    with closing(page):
        return typed_page(page)
