"""Recognises the text in a picture of a page, with models that come in the library's wheel."""

import os
import re
from dataclasses import replace
from functools import cache
from importlib.resources import files
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageOps

from research.sources.readers.pdf_phrases import whole_phrases
from research.sources.readers.pdf_shapes import Phrase, Sheet

LONGEST_SIDE = 2000  # pixels; about 170 to the inch on a letter or A4 page
_DETAIL = 1280  # finding lines needs fewer pixels than reading them, and takes most of the memory
_MARGIN = 32
_SURE = 0.88
_POINTS = 800  # the longer side of a sheet, whatever the picture's size
_MOST_THREADS = 4


class Recognition(NamedTuple):
    sheet: Sheet
    is_partial: bool  # some writing was found, and left out


class _Line(NamedTuple):
    corners: np.ndarray  # clockwise from the top left
    text: str
    score: float

    @property
    def width(self) -> float:
        return float(np.linalg.norm(self.corners[1] - self.corners[0]))

    @property
    def height(self) -> float:
        return float(np.linalg.norm(self.corners[3] - self.corners[0]))

    @property
    def length(self) -> float:
        return max(self.width, self.height)

    @property
    def is_sure(self) -> bool:
        return self.score >= _SURE and self.height < 2 * self.width + 20

    @property
    def is_loss(self) -> bool:
        """Of a line in a script that the model lacks, it gives nothing, or only the digits. A speck is no loss."""
        if self.is_sure:
            return self.width > 2 * self.height * (len(self.text) + 1)
        return self.length > 2 * min(self.width, self.height) or sum(map(str.isalnum, self.text)) > 1


def recognise_page(picture: Image.Image) -> Recognition:
    """A page that lies on its side or its head is turned until it reads well."""
    tries = []
    for turns in (0, 1, 3, 2):
        turned = picture.rotate(90 * turns, expand=True)
        found = _lines(turned)
        sure = [line for line in found if line.is_sure]
        share = sum(line.length for line in sure) / (sum(line.length for line in found) or 1)
        tries.append((share, -turns, sure, turned.size, any(line.is_loss for line in found)))
        if share > 0.7 or sum(line.length > 3 * min(line.width, line.height) for line in found) == 0:
            break
    _, turns, sure, size, is_partial = max(tries, key=lambda one: one[:2])
    return Recognition(_sheet(sure, size, -turns), is_partial)


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or it reports to its maker as it loads, before it can be told not to
    import onnxruntime
    from rapidocr import RapidOCR

    onnxruntime.disable_telemetry_events()
    models = files("rapidocr") / "models"
    settings = {
        # Without a path, the library would download a model that it missed.
        "Det.model_path": str(models / "PP-OCRv6_det_small.onnx"),
        "Rec.model_path": str(models / "PP-OCRv6_rec_small.onnx"),
        "Cls.model_path": str(models / "ch_ppocr_mobile_v2.0_cls_mobile.onnx"),
        "Global.use_cls": False,
        "Global.log_level": "critical",
        "Global.max_side_len": 2 * LONGEST_SIDE,
        "Det.limit_type": "max",
        "Det.limit_side_len": _DETAIL,
        "Global.use_vertical_padding": False,
        "Rec.rec_batch_num": 1,  # padding lines to one width costs more than it saves
        "EngineConfig.onnxruntime.intra_op_num_threads": min(_MOST_THREADS, max(1, (os.cpu_count() or 1) // 2)),
    }
    return RapidOCR(params=settings)


def _lines(picture: Image.Image) -> list[_Line]:
    left, top, right, bottom = picture.convert("L").point(lambda level: 255 * (level < 235)).getbbox() or (0, 0, 1, 1)
    inked = ImageOps.expand(picture.crop((left, top, right, bottom)), _MARGIN, "white")
    # In two steps, as the library's single one drops the lines that it cannot read, which must be owned up to.
    engine = _engine()
    pixels = engine.load_img(inked)
    boxes = engine(pixels, use_det=True, use_rec=False)
    if getattr(boxes, "boxes", None) is None or not len(boxes.boxes):
        return []
    result = engine.recognize_txt(engine.crop_text_regions(pixels, boxes.boxes.astype(np.float32)))
    found = zip(boxes.boxes + np.array([left, top]) - _MARGIN, result.txts, result.scores, strict=True)
    return [_Line(corners, text.strip(), score if text.strip() else 0) for corners, text, score in found]


def _sheet(lines: list[_Line], size: tuple[int, int], turns: int) -> Sheet:
    scale = _POINTS / max(size)
    sheet = Sheet(size[0] * scale, size[1] * scale, turns, is_recognised=True)
    if not lines:
        return sheet
    rises = [line.corners[1] - line.corners[0] for line in lines if line.width > 5 * line.height]
    sheet.skew = float(median([down / across for across, down in rises] or [0]))
    usual = median(line.height for line in lines)
    phrases = []
    for line in lines:
        x, y = (line.corners.mean(axis=0) * scale).tolist()
        x, y = x + sheet.skew * y, y - sheet.skew * x
        # A box is taller or lower with the letters in it, which says nothing of the type's size.
        height = scale * (usual if 0.65 < line.height / usual < 1.4 else line.height)
        reach = max(line.width * scale - 0.3 * height, 1) / 2
        phrases.append(Phrase(line.text, x - reach, x + reach, y + 0.24 * height, round(0.8 * height, 1)))
        if re.search(r"[\d)] ?\$$", line.text):  # the sign of the next column's figure
            phrases[-1].text, phrases[-1].right = line.text[:-1].strip(), x + reach - height
            phrases.append(replace(phrases[-1], text="$", left=x + reach - 0.1, right=x + reach))
    phrases.sort(key=lambda phrase: phrase.baseline)
    for order, phrase in enumerate(phrases):
        phrase.order = order
    sheet.phrases = whole_phrases(phrases, [])
    return sheet
