"""A workbook's sheets as one reading: what a person sees in them, and a notice of the rest."""

from collections.abc import Iterable, Iterator

from openpyxl.utils import get_column_letter

from research.sources.readers.grid import FIGURE, Row, kind
from research.sources.readers.limits import check_length
from research.sources.readers.prose import one_line
from research.sources.readers.row_writer import RowWriter
from research.sources.readers.sheet import Sheet
from research.sources.reading import Reading, Unreadable
from research.text.messages import Message, MessageText
from research.text.rows import MERGED_FIGURE


def read_sheets(sheets: Iterable[Sheet], title: str = "") -> Reading:
    writer, gaps, has_values = RowWriter(), list[MessageText](), False
    for sheet in sheets:
        gaps += _gaps(sheet)
        if not sheet.is_hidden:
            has_values |= sum(map(bool, (c for row in sheet.rows.values() for c in row))) > len(sheet.uncomputed)
            remarks = list(_remarks(sheet))
            has_values |= bool(remarks)
            writer.add_sheet(sheet.name, _shown_rows(sheet), remarks)
    if not has_values:
        raise Unreadable(
            Message(
                "workbook_empty",
                "This workbook is empty, or has only hidden sheets, or formulas that were never computed."
                " Open it in a spreadsheet program, and save it again.",
            )
        )
    return writer.reading(title, gaps)


def _shown_rows(sheet: Sheet) -> Iterator[Row]:
    spans = _unmerge(sheet)
    last = place = 0
    for number in sorted(sheet.rows.keys() | sheet.hidden_rows):
        place, last = place + (number - last - (number in sheet.hidden_rows)), number
        if number in sheet.hidden_rows:
            continue
        cells, merged = sheet.rows.pop(number), spans.get(number, {})
        if sheet.hidden_columns:
            shown = [column for column in range(len(cells)) if column not in sheet.hidden_columns]
            cells = [cells[column] for column in shown]
            merged = {shown.index(column): width for column, width in merged.items() if column in shown}
        if any(cells):
            yield Row(place, cells, number not in sheet.plain_rows, merged, number)


def _unmerge(sheet: Sheet) -> dict[int, dict[int, int]]:
    """Repeats a cell in the rows that it is merged down over. A figure is marked there, lest it be counted again."""
    spans: dict[int, dict[int, int]] = {}
    for top, left, bottom, right in sheet.merges:
        cells = sheet.rows.get(top, [])
        columns = [column for column in range(left, right + 1) if column not in sheet.hidden_columns]
        if left >= len(cells) or not (text := cells[left]) or not columns:
            continue
        check_length(sheet.size + bottom - top)
        sheet.size += bottom - top
        is_amount = kind(text) == FIGURE and any(cells[:left])
        rows = [number for number in range(top, bottom + 1) if number in sheet.rows and number not in sheet.hidden_rows]
        for number in rows:
            row = sheet.rows[number]
            row[left : right + 1] = [""] * len(row[left : right + 1])  # some programs keep values under a merge
            repeated = text + MERGED_FIGURE if is_amount and number > rows[0] else text
            sheet.put(number, columns[0], repeated, is_bold=top not in sheet.plain_rows)
            if len(columns) > 1:
                spans.setdefault(number, {})[columns[0]] = len(columns)
    return spans


def _remarks(sheet: Sheet) -> Iterator[tuple[int, str]]:
    for row, column, text in sorted(sheet.comments):
        if sheet.shows(row, column) and (text := one_line(text)):
            cells = [cell if sheet.shows(row, at) else "" for at, cell in enumerate(sheet.rows.get(row, []))]
            about = ", ".join(dict.fromkeys(filter(None, [next(filter(None, cells), ""), *cells[column : column + 1]])))
            yield row, f"Comment on cell {_address(row, column)}{f' ({about[:120]})' if about else ''}: {text}"
    yield from ((0, text) for text in dict.fromkeys(map(one_line, sheet.notes)) if text)


def _gaps(sheet: Sheet) -> Iterator[MessageText]:
    if sheet.is_hidden:
        yield Message("sheet_hidden", "A hidden sheet was not read. Unhide it to have it read.")
        return
    if uncomputed := [cell for cell in sheet.uncomputed if sheet.shows(*cell)]:
        yield Message(
            "formulas_uncomputed",
            "Sheet “%(sheet)s”: formulas not read, as they have no saved value (%(number)s, from cell %(cell)s)."
            " Open the file in a spreadsheet program, and save it again.",
            sheet=sheet.name,
            number=len(uncomputed),
            cell=_address(*uncomputed[0]),
        )
    rows = len(sheet.hidden_rows & sheet.rows.keys())
    columns = {
        at for cells in sheet.rows.values() for at, cell in enumerate(cells) if cell and at in sheet.hidden_columns
    }
    if rows or columns:
        yield Message(
            "cells_hidden",
            "Sheet “%(sheet)s”: hidden or filtered cells were not read (rows: %(rows)s, columns: %(columns)s)."
            " Unhide them to have them read.",
            sheet=sheet.name,
            rows=rows,
            columns=len(columns),
        )
    if sheet.struck:
        yield Message("cells_struck", "Sheet “%(sheet)s”: struck-out text was left out.", sheet=sheet.name)


def _address(row: int, column: int) -> str:
    return f"{get_column_letter(column + 1)}{row}"
