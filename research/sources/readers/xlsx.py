"""Excel's XML workbooks, a row at a time.

openpyxl's public reader either holds every cell as an object or drops hidden rows' marks, merges and formulas, so its
sheet parser is used directly.
"""

import re
import warnings
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.utils import coordinate_to_tuple
from openpyxl.worksheet._reader import FORMULA_TAG, VALUE_TAG, WorkSheetParser

from research.sources.readers.cell_runs import Run, current_text
from research.sources.readers.headers import stated_title
from research.sources.readers.markup import parse_xml
from research.sources.readers.number_formats import shown
from research.sources.readers.sheet import Sheet
from research.sources.readers.workbook import read_sheets
from research.sources.reading import Reading

_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument|drawingml)/")
_THREAD_NOTICE = re.compile(r"\A\[Threaded comment\].*?Comment:", re.DOTALL)
_ESCAPE = re.compile(r"_x(00[01][0-9A-F])_")


class _Parser(WorkSheetParser):
    has_placeholders = False  # some programs save 0 for every formula, and ask for them to be computed on opening

    def parse_cell(self, element: Any) -> dict[str, Any]:
        formula, saved = element.find(FORMULA_TAG), element.findtext(VALUE_TAG)
        cell = super().parse_cell(element)
        is_unsaved = (not saved and element.get("t") != "str") or (saved == "0" and self.has_placeholders)
        return cell | {"formula": formula.text or "…"} if formula is not None and is_unsaved else cell


def read_xlsx(archive: ZipFile, data: bytes) -> Reading:
    settings = archive.read("xl/workbook.xml")
    if _STRICT.search(settings):
        data = _transitional(archive)
    has_placeholders = bool(re.search(rb'fullCalcOnLoad="(1|true)"', settings))
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no text
        book = load_workbook(BytesIO(data), read_only=True, data_only=True, rich_text=True, keep_links=False)
        sheets = (_sheet(book, source, has_placeholders) for source in book.worksheets)
        return read_sheets(sheets, stated_title(book.properties.title or ""))


def _transitional(archive: ZipFile) -> bytes:
    """The Strict format differs in the names of its namespaces."""
    with ZipFile(copy := BytesIO(), "w") as written:
        for name in archive.namelist():
            written.writestr(name, _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", archive.read(name)))
    return copy.getvalue()


def _sheet(book: Any, source: Any, has_placeholders: bool) -> Sheet:
    sheet = Sheet(source.title, source.sheet_state != "visible")
    if sheet.is_hidden:
        return sheet
    styles: dict[int, tuple[str, bool, bool]] = {}
    with source._get_source() as xml:
        dates = (book.epoch, book._date_formats, book._timedelta_formats)
        parser = _Parser(xml, source._shared_strings, True, *dates, rich_text=True)
        parser.has_placeholders = has_placeholders
        for number, cells in parser.parse():
            if _is_hidden(parser.row_dimensions.pop(str(number), {}), "ht"):
                sheet.hidden_rows.add(number)
            for cell in cells:
                if "formula" in cell:
                    sheet.put_formula(number, cell["column"] - 1, cell["formula"])
                elif cell["value"] is not None:
                    if (style := cell["style_id"]) not in styles:
                        styles[style] = _style(source, style)
                    _put(sheet, number, cell["column"] - 1, cell["value"], *styles[style])
    for columns in parser.column_dimensions.values():
        if _is_hidden(columns, "width"):
            sheet.hidden_columns.update(range(int(columns["min"]) - 1, min(int(columns["max"]), 16384)))
    for merge in parser.merged_cells.mergeCell if parser.merged_cells else ():
        sheet.merges.append((merge.min_row, merge.min_col - 1, merge.max_row, merge.max_col - 1))
    if margins := getattr(parser, "HeaderFooter", None):
        parts = (
            part for line in (margins.oddHeader, margins.oddFooter) for part in (line.left, line.center, line.right)
        )
        sheet.notes += [
            re.sub("&[BIUE]", "", part.text) for part in parts if not re.search("^$|&[PNDTFAZG]", part.text or "")
        ]
    _add_attached(sheet, book._archive, source._worksheet_path)
    return sheet


def _style(source: Any, style: int) -> tuple[str, bool, bool]:
    cell = ReadOnlyCell(source, 1, 1, None, style_id=style)
    try:
        return cell.number_format, bool(cell.font.b), bool(cell.font.strike)
    except IndexError:  # some programs write no styles
        return "General", False, False


def _put(sheet: Sheet, row: int, column: int, value: Any, style: str, is_bold: bool, is_struck: bool) -> None:
    if isinstance(value, CellRichText):
        runs = [_run(part) if isinstance(part, TextBlock) else Run(part, is_struck) for part in value]
        sheet.struck += any(run.is_struck for run in runs)
        value, is_struck = current_text(runs), False
    sheet.put(row, column, _ESCAPE.sub(" ", shown(value, style)), is_bold=is_bold, is_struck=is_struck)


def _run(block: Any) -> Run:
    font = block.font
    return Run(block.text or "", bool(font.strike), font.vertAlign == "superscript", font.vertAlign == "subscript")


def _is_hidden(attributes: dict[str, str], size: str) -> bool:
    return attributes.get("hidden") in ("1", "true") or float(attributes.get(size) or 1) == 0


def _add_attached(sheet: Sheet, archive: ZipFile, path: str) -> None:
    """Comments and text boxes."""
    names = archive.namelist()
    for link in get_dependents(archive, get_rels_path(path)) if get_rels_path(path) in names else ():
        if link.Type.endswith(("/comments", "/drawing")) and link.target in names:
            root = parse_xml(archive.read(link.target))
            for comment in root.iter("{*}comment"):
                row, column = coordinate_to_tuple(comment.get("ref").partition(":")[0])
                sheet.comments.append((row, column - 1, _THREAD_NOTICE.sub("", _text(comment))))
            sheet.notes += map(_text, root.iter("{*}p"))


def _text(element: Any) -> str:
    return "".join(piece.text or "" for piece in element.iter("{*}t"))
