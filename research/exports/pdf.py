"""The PDF export. Typst sets it from report.typ, which gets the report as data, so no text is ever read as markup."""

import json
import re
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

import typst

from research.exports import palette
from research.exports.elements import (
    Code,
    Element,
    Figure,
    Heading,
    Item,
    Line,
    Paragraph,
    Run,
    Table,
    direction_of_line,
    line_of,
    text_of,
    tied,
)
from research.exports.layout import language_tag, lay_out
from research.exports.pdf_fonts import draws_all, families, fonts_with
from research.exports.report import Report
from research.text.direction import Direction, direction_of_language
from research.text.languages import without_region

_LONG_TITLE = 140
_MOST_COLUMNS = 8
_LONGEST_REPEATED_HEADER = 400  # characters
_MISSING_NOTICE = "Characters shown as boxes are missing from this PDF's fonts. The Word and HTML exports have them."
_COLOURS = {name.lower(): getattr(palette, name) for name in ("INK", "MUTED", "RULE", "WELL", "BLUE", "AMBER_WASH")}


def write_pdf(report: Report, evidence: bool = False, font_path: str = "") -> bytes:
    language, title = language_tag(report), text_of(line_of([Run(report.title)]))
    around = direction_of_language(language)
    parts = [part for element in lay_out(report, evidence) for part in _parts(element, around)]
    text = json.dumps(parts, ensure_ascii=False)
    fonts = families(language, text, font_path)
    if not draws_all(text, font_path):
        parts += _parts(Paragraph((Run(_MISSING_NOTICE),), "notice"), around)
    longest = 90 if title.isascii() else 45
    data = {
        "title": title,
        "footer": _line((Run(title if len(title) <= longest else title[:longest].rstrip() + "…"),), around),
        "language": without_region(language) or "en",
        "dir": around,
        "fonts": fonts,
        "colours": _COLOURS | palette.ROLE_COLOURS,
        "parts": parts,
    }
    inputs = {"report": json.dumps(data)}
    template = files("research.exports").joinpath("report.typ").read_bytes()
    return typst.compile(template, font_paths=fonts_with(font_path), sys_inputs=inputs)


def _parts(element: Element, around: Direction) -> Iterator[dict[str, Any]]:
    if isinstance(element, Heading):
        is_long = element.level == 1 and len(text_of(element.line)) > _LONG_TITLE
        yield {"kind": "heading", "line": _line(element.line, around), "level": element.level, "is_long": is_long}
        return
    placed = {"kind": type(element).__name__.lower(), "depth": element.depth}
    match element:
        case Paragraph(line, style):
            yield placed | {"line": _line(line, around), "style": style}
        case Item(line, _, number, anchor):
            yield placed | {"line": _line(line, around), "number": number, "anchor": anchor}
        case Code(text):
            yield placed | {"text": re.sub(r"(?<![^ \n]) ", "\xa0", text.expandtabs(4))}
        case Table():
            for part in element.in_parts(_MOST_COLUMNS):
                rows = [[_line(cell, around) for cell in row] for row in part.rows]
                repeats = max(len(text_of(cell)) for cell in part.rows[0]) * len(rows[0]) < _LONGEST_REPEATED_HEADER
                yield placed | {"rows": rows, "shares": part.shares(), "repeats": repeats}
        case Figure(chart):
            bars = [
                {"label": _line((Run(bar.label),), around), "text": _line((Run(bar.text),), around), "extent": extent}
                for bar, extent in zip(chart.bars, chart.extents, strict=True)
            ]
            yield placed | {"line": _line(element.caption, around), "bars": bars}


def _line(line: Line, around: Direction) -> dict[str, Any]:
    return {"dir": direction_of_line(line, around), "runs": [vars(run) for run in tied(line)]}
