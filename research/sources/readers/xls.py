"""Excel's binary workbooks, from before 2007."""

from io import StringIO
from itertools import pairwise
from typing import Any

import xlrd
from openpyxl.styles.numbers import is_timedelta_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from research.sources.readers.cell_runs import Run, current_text
from research.sources.readers.formats import LOCKED
from research.sources.readers.number_formats import shown
from research.sources.readers.sheet import Sheet
from research.sources.readers.workbook import read_sheets
from research.sources.reading import Reading, Unreadable


def read_xls(data: bytes) -> Reading:
    try:
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=StringIO())
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise Unreadable(LOCKED) from error
        raise
    return read_sheets(_sheet(book, source) for source in book.sheets())


def _sheet(book: Any, source: Any) -> Sheet:
    sheet = Sheet(
        source.name,
        is_hidden=bool(source.visibility),
        hidden_rows={row + 1 for row, info in source.rowinfo_map.items() if info.hidden},
        hidden_columns={column for column, info in source.colinfo_map.items() if info.hidden or not info.width},
        merges=[(top + 1, left, bottom, right - 1) for top, bottom, left, right in source.merged_cells],
        comments=[(row + 1, column, note.text) for (row, column), note in source.cell_note_map.items()],
    )
    for row in range(source.nrows):
        for column, cell in enumerate(source.row(row)):
            if cell.value == "":
                continue
            look = book.xf_list[cell.xf_index]
            font, style = book.font_list[look.font_index], book.format_map[look.format_key].format_str or ""
            if changes := source.rich_text_runlist_map.get((row, column)):
                runs = _runs(book, cell.value, [(0, look.font_index), *changes])
                sheet.struck += any(run.is_struck and run.text for run in runs)
                sheet.put(row + 1, column, current_text(runs), is_bold=font.weight > 500)
            else:
                text = shown(_value(book, cell, style), style)
                sheet.put(row + 1, column, text, is_bold=font.weight > 500, is_struck=bool(font.struck_out))
    return sheet


def _value(book: Any, cell: Any, style: str) -> object:
    if cell.ctype == xlrd.XL_CELL_DATE and abs(cell.value) < 2_900_000:  # the year 9999
        return from_excel(cell.value, MAC_EPOCH if book.datemode else WINDOWS_EPOCH, is_timedelta_format(style))
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value, "#N/A")
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value


def _runs(book: Any, text: str, changes: list[tuple[int, int]]) -> list[Run]:
    pieces = (
        (text[start:end], book.font_list[font]) for (start, font), (end, _) in pairwise([*changes, (len(text), 0)])
    )
    return [Run(piece, bool(font.struck_out), font.escapement == 1, font.escapement == 2) for piece, font in pieces]
