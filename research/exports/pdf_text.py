"""Runs of text as reportlab paragraphs."""

import re
from dataclasses import replace
from html import escape
from typing import Any

from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph

from research.exports.elements import BREAK, Line, Run, text_of, tied
from research.exports.palette import AMBER_WASH, BLUE, ROLE_COLOURS
from research.exports.pdf_fonts import Fonts
from research.exports.pdf_styles import STYLES
from research.text.words import UNSPACED

_UNSPACED = re.compile(f"[{UNSPACED}]")


def paragraph(line: Line, style_name: str, fonts: Fonts, bullet: str | None = None, **changes: Any) -> Paragraph:
    wrap = "CJK" if _UNSPACED.search(text_of(line)) else None
    style = ParagraphStyle("", STYLES[style_name], wordWrap=wrap, **changes)
    # reportlab's CJK wrapping breaks at no-break spaces anyway, and crushes the words of a full line that has one.
    runs = [replace(run, text=run.text.replace("\xa0", " ")) for run in line] if wrap else tied(line)
    return Paragraph("".join(_markup(run, style.fontSize, fonts) for run in runs), style, bulletText=bullet)


def bold(line: Line) -> Line:
    return tuple(replace(run, bold=True) for run in line)


def _markup(run: Run, size: float, fonts: Fonts) -> str:
    if run.text == BREAK.text:
        return "<br/>"
    markup = "".join(f'<font name="{font}">{escape(text)}</font>' for font, text in fonts.split(run) if text)
    if run.role:
        wash = f' backColor="{AMBER_WASH}"' if run.role == "warning" else ""
        markup = f'<font size="{size * 0.88:.1f}" color="{ROLE_COLOURS[run.role]}"{wash}>{markup}</font>'
    if run.url or run.anchor:
        markup = f'<a href="{escape(run.url or "#" + run.anchor)}" color="{BLUE}">{markup}</a>'
    return markup
