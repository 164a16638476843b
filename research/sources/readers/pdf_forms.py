"""What people add to a PDF: answers in fields, ticks, comments and deletions."""

from collections.abc import Callable, Iterator
from ctypes import POINTER, c_ushort, cast, create_string_buffer
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from pypdfium2 import PdfPage, raw

from research.sources.readers.markup import remark
from research.sources.readers.pdf_drawings import Bounds
from research.sources.readers.pdf_frame import Frame
from research.sources.readers.pdf_shapes import Box, Phrase, Rule
from research.sources.readers.scripts import TICKED, UNTICKED

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_PASSWORD = 1 << 13
_SCALE = 3
_CROSSES = ("x", "X", "✓", "✔", "✗", "✘", "×", "√")


@dataclass
class Additions:
    fields: list[tuple[str, str, Bounds]] = field(default_factory=list)  # name and answer
    comments: list[tuple[str, Bounds]] = field(default_factory=list)
    deletions: list[Bounds] = field(default_factory=list)


def page_additions(page: PdfPage) -> Additions:
    found = Additions()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        if annotation := raw.FPDFPage_GetAnnot(page, index):
            if not raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
                _add(found, annotation, page.formenv)
            raw.FPDFPage_CloseAnnot(annotation)
    return found


def _add(found: Additions, annotation: Any, form: Any) -> None:
    kind = raw.FPDFAnnot_GetSubtype(annotation)
    raw.FPDFAnnot_GetRect(annotation, rectangle := raw.FS_RECTF())
    bounds = (rectangle.left, rectangle.bottom, rectangle.right, rectangle.top)
    if kind == raw.FPDF_ANNOT_WIDGET:
        if answer := _answer(annotation, form):
            names = (raw.FPDFAnnot_GetFormFieldAlternateName, raw.FPDFAnnot_GetFormFieldName)
            name = next(filter(None, (_string(getter, form, annotation) for getter in names)), "") if form else ""
            found.fields.append((name, answer, bounds))
        return
    if kind == raw.FPDF_ANNOT_STRIKEOUT:
        for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
            raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad := raw.FS_QUADPOINTSF())
            xs, height = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1 + quad.y2 + quad.y3 + quad.y4) / 4
            found.deletions.append((min(xs), height, max(xs), height))
    text, author = (_string(raw.FPDFAnnot_GetStringValue, annotation, key) for key in (b"Contents", b"T"))
    if text and kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
        found.comments.append((remark(author, text), bounds))


def _answer(annotation: Any, form: Any) -> str:
    if not form:  # programs that merge files often drop the list of fields
        if state := _string(raw.FPDFAnnot_GetStringValue, annotation, b"AS"):
            return UNTICKED if state == "Off" else TICKED
        return _string(raw.FPDFAnnot_GetStringValue, annotation, b"V")
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation)
    if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
        return TICKED if raw.FPDFAnnot_IsChecked(form, annotation) else UNTICKED
    if kind == raw.FPDF_FORMFIELD_TEXTFIELD and raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & _PASSWORD:
        return ""
    options = range(raw.FPDFAnnot_GetOptionCount(form, annotation))
    chosen = (index for index in options if raw.FPDFAnnot_IsOptionSelected(form, annotation, index))
    labels = ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, annotation, index) for index in chosen)
    return labels or _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)


def _string(getter: Callable[..., int], *arguments: Any) -> str:
    buffer = create_string_buffer(getter(*arguments, None, 0))
    getter(*arguments, cast(buffer, POINTER(c_ushort)), len(buffer))
    return " ".join(buffer.raw[:-2].decode("utf-16-le", "replace").split())


def answer_phrase(name: str, answer: str, box: Box, printed: list[Phrase]) -> Phrase:
    """An answer joins the line of its label. With no label beside it, it is named by its field."""
    beside = [phrase for phrase in printed if box.top - 2 < phrase.middle < box.bottom + 2]
    if answer not in (TICKED, UNTICKED):
        beside = [phrase for phrase in beside if phrase.left < box.left]
    label = min(beside, key=lambda phrase: max(box.left - phrase.right, phrase.left - box.right), default=None)
    if label is None:
        return Phrase(f"{name}: {answer}" if name else answer, box.left, box.right, min(box.bottom, box.top + 12), 9)
    return Phrase(answer, box.left, box.right, label.baseline, label.size, order=label.order)


def squares_of(levels: list[Rule], uprights: list[Rule]) -> Iterator[Box]:
    """Those that are drawn side by side."""
    sides = [rule for rule in uprights if 5 < rule.end - rule.start < 20]
    for top in (rule for rule in levels if sides and 5 < rule.end - rule.start < 20):
        box = Box(top.start, top.at, top.end, top.at + top.end - top.start)
        fitting = [side.at for side in sides if abs(side.start - box.top) < 2 and abs(side.end - box.bottom) < 2.5]
        if all(any(abs(at - edge) < 2 for at in fitting) for edge in (box.left, box.right)):
            yield box


def with_ticks(page: PdfPage, frame: Frame, squares: list[Box], phrases: list[Phrase]) -> list[Phrase]:
    """A small square beside a label is a tick box, and is ticked if there is ink in it, however that was drawn."""
    ink = None
    for box in squares:
        beside = [phrase for phrase in phrases if box.top < phrase.middle < box.bottom]
        within = [phrase for phrase in beside if box.left < phrase.centre < box.right]
        labels = [
            p for p in beside if p not in within and -2 < max(p.left - box.right, box.left - p.right) < 3 * p.size
        ]
        if not labels or any(phrase.text.strip() not in _CROSSES for phrase in within):
            continue
        if ink is None:
            rotation = -90 * frame.turns % 360
            scale = min(_SCALE, 4000 / max(frame.width, frame.height))
            ink = np.asarray(page.render(scale=scale, rotation=rotation, grayscale=True).to_pil().convert("L")) < 150
        inset = (box.right - box.left) / 4
        left, top, right, bottom = (round(scale * edge) for edge in np.add(box, (inset, inset, -inset, -inset)))
        inside = ink[max(top, 0) : bottom, max(left, 0) : right]
        if inside.size and not inside.all():  # a filled one is a chart's key
            sign, label = TICKED if inside.mean() > 0.06 else UNTICKED, labels[0]
            phrases = [phrase for phrase in phrases if phrase not in within]
            phrases.append(Phrase(sign, box.left, box.right, label.baseline, label.size, order=label.order))
    return phrases
