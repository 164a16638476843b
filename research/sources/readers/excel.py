"""Excel workbooks: every visible sheet, with the values that its formulas last had."""

import re
import warnings
from datetime import datetime, time
from io import BytesIO
from typing import Any

from openpyxl import load_workbook

from research.sources.readers.prose import heading, join
from research.sources.readers.tables import table_paragraphs
from research.sources.reading import Reading, Unreadable
from research.text.messages import Message


def read_excel(data: bytes) -> Reading:
    paragraphs = []
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no text
        workbook = load_workbook(BytesIO(data), read_only=True, data_only=True)
        for sheet in workbook.worksheets:
            sheet.reset_dimensions()  # many programs write a wrong size
            if sheet.sheet_state == "visible":
                rows = list(table_paragraphs([_shown(cell) for cell in row] for row in sheet.iter_rows()))
                paragraphs += [heading(sheet.title), *rows] if rows else []
    if not paragraphs:  # openpyxl computes no formula, and finds no sheet in a Strict Open XML file
        raise Unreadable(
            Message(
                "workbook_empty",
                "This Excel file is empty, or has only formulas that were never computed, or is in the Strict format."
                " Open it, and save it as an ordinary Excel workbook.",
            )
        )
    return Reading(join(paragraphs), title=workbook.properties.title or "")


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ", "seconds")
    if isinstance(value, int | float) and not isinstance(value, bool):
        return _number(value, cell.number_format or "")
    return "" if value is None else str(value)


def _number(value: float, style: str) -> str:
    """Keeps what the cell's format adds to the meaning: per cent, a currency, leading zeros."""
    if "%" in re.sub(r'"[^"]*"|[\\_].', "", style):
        return f"{value * 100:.12g}%"
    if re.fullmatch("00+", style) and value == int(value):
        return f"{int(value):0{len(style)}}"
    sign = re.search("[$€£¥₹₩%]", style.replace("[$", "["))
    digits = str(value) if isinstance(value, int) else f"{value:.15g}"
    return digits if not sign else digits + "%" if sign[0] == "%" else sign[0] + digits
