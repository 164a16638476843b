"""A chart for the PDF: a table of labels, bars and figures, so that its words wrap and can be read out."""

from reportlab.graphics.shapes import Drawing, Rect
from reportlab.lib.colors import HexColor
from reportlab.lib.enums import TA_RIGHT
from reportlab.platypus import Flowable, KeepTogether, Table

from research.exports.elements import Figure, Run
from research.exports.palette import BLUE
from research.exports.pdf_fonts import Fonts
from research.exports.pdf_styles import INDENT, WIDTH
from research.exports.pdf_text import paragraph

_SHARES = (0.24, 0.6, 0.16)
_BAR_HEIGHT = 9
_STYLE = [
    ("VALIGN", (0, 0), (-1, -1), "MIDDLE"),
    *((side, (0, 0), (-1, -1), 2) for side in ("TOPPADDING", "BOTTOMPADDING")),
    *((side, (0, 0), (-1, -1), 0) for side in ("LEFTPADDING", "RIGHTPADDING")),
]


def drawn_chart(figure: Figure, fonts: Fonts) -> Flowable:
    widths = [share * (WIDTH - INDENT * figure.depth) for share in _SHARES]
    rows = [
        [
            paragraph((Run(bar.label),), "cell", fonts),
            _bar(*extent, widths[1]),
            paragraph((Run(bar.text),), "cell", fonts, alignment=TA_RIGHT),
        ]
        for bar, extent in zip(figure.chart.bars, figure.chart.extents, strict=True)
    ]
    caption = paragraph(figure.caption, "cell", fonts, spaceAfter=4)
    return KeepTogether([caption, Table(rows, widths, style=_STYLE, spaceAfter=12)])


def _bar(start: float, length: float, width: float) -> Drawing:
    rectangle = Rect(start * width, 0, length * width, _BAR_HEIGHT, fillColor=HexColor(BLUE), strokeColor=None)
    return Drawing(width, _BAR_HEIGHT, rectangle)
