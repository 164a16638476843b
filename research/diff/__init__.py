"""Compares two drafts as prose, and gives the result as plain data."""

from research.diff.compare import compare_drafts, compare_markdown
from research.diff.comparison import Citation, Comparison, MarkedBlock, MarkedSentence, MarkedSpan, Row
from research.diff.folding import Fold, folded
from research.diff.html import spans_html
from research.diff.terminal import terminal_lines, terminal_text

__all__ = [
    "Citation",
    "Comparison",
    "Fold",
    "MarkedBlock",
    "MarkedSentence",
    "MarkedSpan",
    "Row",
    "compare_drafts",
    "compare_markdown",
    "folded",
    "spans_html",
    "terminal_lines",
    "terminal_text",
]
