"""A page's characters as runs: stretches of one size on one baseline, in the order in which they were drawn."""

import re
from collections.abc import Iterator
from ctypes import c_double, c_uint, create_string_buffer
from itertools import groupby, pairwise
from math import atan2, hypot, pi
from typing import NamedTuple

import numpy as np
from pypdfium2 import PdfTextPage, raw

from research.sources.readers.pdf_shapes import HYPHEN
from research.sources.readers.scripts import TICKED, UNTICKED

_RIGHT_TO_LEFT = re.compile("[\u05d0-\u05ea\u0621-\u064a\u066e-\u06d3]{2,}")
_BOLD = re.compile(rb"(?i:bold|black|heavy|demi)|-Medi\b|CMBX")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_BOXES = {"þ": TICKED, "ý": TICKED, "x": TICKED, "¨": UNTICKED, "o": UNTICKED, "p": UNTICKED, "q": UNTICKED}
_WINGDINGS = _BOXES | {"ü": "✓", "û": "✗", "§": "•", "Ø": "•", "l": "•", "n": "•"}


class Run(NamedTuple):
    text: str  # begins with a space if one stands before it
    bounds: tuple[float, float, float, float]  # left, bottom, right, top
    origin: tuple[float, float]
    size: float
    direction: int  # quarter turns, anticlockwise
    is_slanted: bool  # as a watermark is
    is_bold: bool
    is_unpainted: bool
    is_white: bool


def page_runs(characters: PdfTextPage, cuts: list[tuple[float, float, float, float]]) -> Iterator[Run]:
    """A run also ends at the edges of `cuts`, which may strike out part of a line."""
    handle = characters.raw
    text = _text(characters)
    rectangles = (raw.FS_RECTF * len(text))()
    places = [place for place, character in enumerate(text) if character > " " and not character.isspace()]
    if not places:
        return
    for place in places:
        raw.FPDFText_GetLooseCharBox(handle, place, rectangles[place])
    left, top, right, bottom = np.frombuffer(rectangles, np.float32).reshape(-1, 4)[places].T
    text = _mend_ligatures(characters, text)
    gaps = np.maximum(left[1:] - right[:-1], left[:-1] - right[1:])
    breaks = (abs(np.diff(top)) + abs(np.diff(bottom)) > 0.05 * (top - bottom)[1:]) | (gaps > 0.3 * (top - bottom)[1:])
    x, y = (left + right) / 2, (top + bottom) / 2
    for cut in cuts:
        reach = (top - bottom) / 4
        breaks |= np.diff((x > cut[0]) & (x < cut[2]) & (y > cut[1] - reach) & (y < cut[3] + reach))
    letters = list(text)
    is_tight = (np.diff(places) == 2) & (abs(gaps) < 0.04 * (top - bottom)[1:]) & (abs(np.diff(y)) < 1)
    for before in np.flatnonzero(is_tight):  # a space that takes no room, after a ligature or a link's anchor
        space = places[before] + 1
        if not re.search("[^f]f | [fjJ]", text[max(0, space - 2) : space + 2]):  # whose italics lean over a real one
            letters[space] = ""
    starts = [0, *(np.flatnonzero(breaks) + 1).tolist()]
    edges = (np.minimum, left), (np.minimum, bottom), (np.maximum, right), (np.maximum, top)
    bounds = zip(*(extreme.reduceat(edge, starts).tolist() for extreme, edge in edges), strict=True)
    for (start, end), box in zip(pairwise([*starts, len(places)]), bounds, strict=True):
        words = "".join(letters[places[start - 1] + 1 if start else 0 : places[end - 1] + 1])
        yield _run(handle, re.sub(r"\s+", " ", words).translate(_LIGATURES), box, places[start], places[end - 1])


def unmapped_share(characters: PdfTextPage) -> float:
    """How much of the text is in fonts that do not say which letters they draw."""
    sample = range(0, characters.count_chars(), 23)
    return sum(raw.FPDFText_HasUnicodeMapError(characters.raw, place) == 1 for place in sample) / max(len(sample), 3)


def _text(characters: PdfTextPage) -> str:
    """A character for each of PDFium's indexes, which count some that it leaves out of the text."""
    text = characters.get_text_range(errors="replace")
    if len(text) == (count := characters.count_chars()):
        return text
    letters, offset = ["\0"] * count, 0
    for letter in text:
        if 0 <= (place := raw.FPDFText_GetCharIndexFromTextIndex(characters.raw, offset)) < count:
            letters[place] = letter
        offset += 1 + (letter > "\uffff")
    return "".join(letters)


def _run(handle: object, text: str, bounds: tuple[float, float, float, float], first: int, last: int) -> Run:
    x, y, matrix = c_double(), c_double(), raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(handle, first, x, y)
    raw.FPDFText_GetMatrix(handle, first, matrix)
    size = raw.FPDFText_GetFontSize(handle, first)
    turns = atan2(matrix.b, matrix.a) / (pi / 2) + 2 * (size < 0)
    size = abs(size) * hypot(matrix.c, matrix.d)
    extent = bounds[2] - bounds[0] if round(turns) % 2 else bounds[3] - bounds[1]
    font = _font(handle, first)
    if b"wingdings" in font.lower() and len(sign := text.strip()) == 1 and not re.search(rb"(?i)dings.?[23]", font):
        text = text.replace(sign, _WINGDINGS.get(chr(ord(sign) & 0xFF) if sign > "\uf000" else sign, sign))
    colour = [c_uint() for _ in range(4)]
    has_colour = raw.FPDFText_GetFillColor(handle, first, *colour)
    mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(handle, first))
    is_filled = bool(has_colour) and mode == raw.FPDF_TEXTRENDERMODE_FILL
    return Run(
        re.sub(f"{HYPHEN}(?=.)", "-", text.replace("\0", "")),
        bounds,
        (x.value, y.value),
        round(size if size > extent / 4 else extent, 1) or 1.0,  # a Type 3 font may be of any scale
        round(turns) % 4,
        abs(turns - round(turns)) > 0.15,
        bool(_BOLD.search(font) and _BOLD.search(_font(handle, last))),
        mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE or (is_filled and not colour[3].value),
        is_filled and min(part.value for part in colour[:3]) > 250,
    )


def _font(handle: object, place: int) -> bytes:
    name = create_string_buffer(128)
    raw.FPDFText_GetFontInfo(handle, place, name, len(name), None)
    return name.value


def _mend_ligatures(characters: PdfTextPage, text: str) -> str:
    """When PDFium turns right-to-left text around, it also turns the letters within one glyph, such as lam-alef."""

    def mended(word: re.Match[str]) -> str:
        glyphs = groupby(range(*word.span()), key=characters.get_charbox)
        return "".join(text[at] for _, letters in glyphs for at in reversed(list(letters)))

    return _RIGHT_TO_LEFT.sub(mended, text)
