"""Marked text as escaped HTML."""

from collections.abc import Iterable
from itertools import groupby

from research.diff.comparison import MarkedSpan
from research.text.inline import span_html

_TAGS = {"removed": "del", "added": "ins"}


def spans_html(cell: Iterable[MarkedSpan]) -> str:
    html = ""
    for mark, group in groupby(cell, lambda marked: marked.mark):
        inner = "".join(span_html(marked.span) for marked in group)
        html += inner if mark == "same" else f"<{_TAGS[mark]}>{inner}</{_TAGS[mark]}>"
    return html
