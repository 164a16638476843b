"""OpenDocument spreadsheets. Their cells hold the text as shown, beside the value."""

import re
from collections.abc import Iterator
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal
from typing import Any
from zipfile import ZipFile

from lxml import etree

from research.sources.readers.cell_runs import Run, current_text
from research.sources.readers.formats import check_unlocked
from research.sources.readers.number_formats import digits, shown
from research.sources.readers.sheet import Sheet
from research.sources.readers.workbook import read_sheets
from research.sources.reading import Reading

_NUMERAL = re.compile(r"\d(?:[\d.,'’\s]*\d)?(?:E[-+]?\d+)?")
_MOST_COLUMNS, _MOST_ROWS = 16_384, 1_048_576
_Styles = dict[str, dict[str, str]]


def read_ods(archive: ZipFile) -> Reading:
    check_unlocked(archive)
    names = archive.namelist()
    return read_sheets(_sheets(archive, [name for name in ("styles.xml", "content.xml") if name in names]))


def _sheets(archive: ZipFile, parts: list[str]) -> Iterator[Sheet]:
    styles: _Styles = {}
    sheet, row, column_styles = Sheet(""), 1, list[str]()
    tags = ("{*}style", "{*}table", "{*}table-column", "{*}table-row")
    for part in parts:
        for _, element in etree.iterparse(archive.open(part), tag=tags, resolve_entities=False):
            own, tag = _attributes(element), etree.QName(element).localname
            is_hidden = own.get("visibility", "visible") != "visible"
            if tag == "style":
                stated = {name: value for child in element for name, value in _attributes(child).items()}
                styles[own.get("name", "")] = styles.get(own.get("parent-style-name", ""), {}) | stated
            elif tag == "table-column":
                count = min(int(own.get("number-columns-repeated", 1)), _MOST_COLUMNS - len(column_styles))
                sheet.hidden_columns.update(range(len(column_styles), len(column_styles) + count * is_hidden))
                column_styles += [own.get("default-cell-style-name", "")] * count
            elif tag == "table-row":
                rows = range(row, row := min(row + int(own.get("number-rows-repeated", 1)), _MOST_ROWS + 1))
                sheet.hidden_rows.update(rows if is_hidden else ())
                _add_row(sheet, rows, element, styles, column_styles)
            else:
                sheet.name = own.get("name", "")
                sheet.is_hidden = styles.get(own.get("style-name", ""), {}).get("display") == "false"
                yield sheet
                sheet, row, column_styles = Sheet(""), 1, []
            element.clear()


def _add_row(sheet: Sheet, rows: range, element: Any, styles: _Styles, column_styles: list[str]) -> None:
    end = 0
    for cell in element:
        own = _attributes(cell)
        columns = range(end, end := min(end + int(own.get("number-columns-repeated", 1)), _MOST_COLUMNS))
        has_content = len(cell) or "value-type" in own or "formula" in own
        if not (has_content and rows and columns) or cell.tag.endswith("covered-table-cell"):
            continue
        style = styles.get(own.get("style-name") or "".join(column_styles[columns[0] : columns[0] + 1]), {})
        runs = [run for line in cell.findall("{*}p") for run in (*_runs(line, style, styles), Run(" "))]
        sheet.struck += any(run.is_struck and run.text.strip() for run in runs)
        text = _exact(current_text(runs).strip(), own, is_shown=bool(runs))
        for row, column in ((row, column) for row in rows for column in columns) if text or "formula" in own else ():
            if not runs and not text and "value-type" not in own:
                sheet.put_formula(row, column, own["formula"].removeprefix("of:"))
            sheet.put(row, column, text, is_bold=style.get("font-weight") == "bold")
        height, width = int(own.get("number-rows-spanned", 1)), int(own.get("number-columns-spanned", 1))
        if height * width > 1:
            sheet.merges.append((rows[0], columns[0], rows[0] + height - 1, min(columns[0] + width, _MOST_COLUMNS) - 1))
        for note in cell.findall("{*}annotation"):
            sheet.comments.append((rows[0], columns[0], " ".join("".join(p.itertext()) for p in note.findall("{*}p"))))


def _runs(element: Any, style: dict[str, str], styles: _Styles) -> Iterator[Run]:
    style = style | styles.get(_attributes(element).get("style-name", ""), {})
    position = style.get("text-position", "0")
    is_lowered = position.startswith(("sub", "-"))
    look = (style.get("text-line-through-style", "none") != "none", not is_lowered and position[0] != "0", is_lowered)
    yield Run(" " if element.tag.endswith(("}s", "}tab", "}line-break")) else element.text or "", *look)
    for child in element.iterchildren("{*}*"):
        yield from _runs(child, style, styles)
        yield Run(child.tail or "", *look)


def _exact(text: str, own: dict[str, str], is_shown: bool) -> str:
    """The shown text, with its rounded and local digits changed for the value's own."""
    if is_shown and not text:
        return ""
    if "date-value" in own:
        return shown(datetime.fromisoformat(own["date-value"]), "")
    if "value" not in own:
        return text or own.get("string-value") or own.get("boolean-value", "").upper()
    value = Decimal(f"{float(own['value']):.15g}")
    if not (numerals := _NUMERAL.findall(text)):
        is_share = own.get("value-type") == "percentage"
        return text if text.isalpha() else digits(value * 100) + "%" if is_share else digits(value)
    before, numeral, after = text.partition(numerals[0])
    if re.fullmatch(r"0\d+", numeral) or re.match(r"\W*\d", after):
        return text
    for power in (2,) if own.get("value-type") == "percentage" else (0, -3, -6, -9):
        scaled = abs(value).scaleb(power)
        if "E" in numeral or _is_rounding(numeral, scaled):
            if value < 0:
                before, after = "-" + before.strip("(-−"), after.rstrip(")-")
            return before + digits(scaled) + after
    return text


def _is_rounding(numeral: str, value: Decimal) -> bool:
    last_group = len(found[1]) if (found := re.search(r"[.,](\d+)$", numeral)) else 0
    places = (0, 3) if last_group == 3 else (last_group,)  # three digits may be thousands or decimals
    written = int(re.sub(r"\D", "", numeral))
    return any(value.scaleb(count).to_integral_value(ROUND_HALF_UP) == written for count in places)


def _attributes(element: Any) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
