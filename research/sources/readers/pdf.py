"""PDF, page by page: typed text from the file, and scans through OCR."""

from contextlib import closing
from functools import partial
from threading import Lock

import pypdfium2 as pdfium
from PIL import Image

from research.sources.readers import limits, pace
from research.sources.readers.ocr import LONGEST_SIDE
from research.sources.readers.pdf_layout import laid_out
from research.sources.readers.pdf_page import typed_page
from research.sources.readers.pdf_shapes import Sheet, box_of
from research.sources.readers.scans import Scans
from research.sources.readers.self_description import self_described
from research.sources.reading import Reading, Unreadable
from research.text.messages import Message, joined

_PDFIUM = Lock()  # the library may not be entered by two threads at once
_SIDE_AMONG_TEXT = 1400  # pixels; most pictures on typed pages are charts, which are not worth more memory
_STAMP_CHARACTERS = 40


def read_pdf(data: bytes) -> Reading:
    scans = Scans()
    with _PDFIUM, closing(_open(data)) as document:
        limits.check_pages(len(document))
        document.init_forms()
        pages = [_sheets(page, number, scans) for number, page in enumerate(document, 1)]
        title = document.get_metadata_value("Title")
    reading = laid_out(pages, scans.gaps())
    if reading.gaps and not any(map(_has_text, pages)):
        raise Unreadable(joined(Message("pdf_unrecognised", "No text could be read from this PDF."), *reading.gaps))
    return self_described(reading, title)


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise Unreadable(
                Message("pdf_locked", "The PDF is locked with a password. Save a copy without the password.")
            ) from error
        raise


def _sheets(page: pdfium.PdfPage, number: int, scans: Scans) -> list[Sheet]:
    pace.step()
    with closing(page):
        typed, needs_recognition = typed_page(page)
        draw = partial(_picture, page, typed)
        recognised = scans.sheets(number, draw, _has_text(typed)) if needs_recognition else []
    return [*typed, *recognised] if _has_text(typed) else [*recognised, *typed]


def _picture(page: pdfium.PdfPage, typed: list[Sheet]) -> Image.Image:
    """With the typed text painted out, as that is read already."""
    side = _SIDE_AMONG_TEXT if _has_text(typed) else LONGEST_SIDE
    picture = page.render(scale=side / max(page.get_size())).to_pil().convert("RGB")
    for sheet in typed:
        for phrase in sheet.phrases:
            left, top, right, bottom = sheet.shares(box_of([phrase]))
            width, height = picture.size
            picture.paste(
                "white", (int(left * width) - 1, int(top * height), int(right * width) + 2, int(bottom * height) + 1)
            )
    return _unstretched(picture, page)


def _unstretched(picture: Image.Image, page: pdfium.PdfPage) -> Image.Image:
    """Some programs pull a scan out of shape to fill the page. A fax's pixels are meant to be twice as tall as wide."""
    scans = list(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE], max_depth=1))
    if len(scans) != 1 or page.get_rotation():
        return picture
    (columns, rows), matrix = scans[0].get_px_size(), scans[0].get_matrix()
    stretch = abs(matrix.d * columns) / (abs(matrix.a * rows) or 1)
    if not 2.2 < stretch < 10:
        return picture
    return picture.resize((picture.width, max(1, round(picture.height / stretch))))


def _has_text(sheets: list[Sheet]) -> bool:
    """More than a scanner's stamp or a page number."""
    typed = sum(len(phrase.text) for sheet in sheets for phrase in sheet.phrases)
    return typed > _STAMP_CHARACTERS or any(sheet.is_recognised and sheet.phrases for sheet in sheets)
