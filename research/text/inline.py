"""Inline Markdown as styled spans. Links, images and HTML are never markup here: they stay text."""

import re
from html import escape
from typing import NamedTuple

from markdown_it import MarkdownIt

_INLINE = MarkdownIt("zero").enable(["emphasis", "backticks", "escape"])
_MARKUP = re.compile(r"[*_`\\\r\0]")  # all that the parser would change; most sentences have none


class Span(NamedTuple):
    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False


def spans(text: str) -> list[Span]:
    if text and not _MARKUP.search(text):
        return [Span(text)]
    found, bold, italic = [], 0, 0
    for token in _INLINE.parseInline(text)[0].children or []:
        if token.tag == "strong":
            bold += token.nesting
        elif token.tag == "em":
            italic += token.nesting
        elif token.content:
            found.append(Span(token.content, bold > 0, italic > 0, token.type == "code_inline"))
    return found


def plain(text: str) -> str:
    return "".join(span.text for span in spans(text))


def literal(text: str) -> str:
    """Inline Markdown that reads as `text`, so that a source's "__init__" does not turn bold."""
    return text if plain(text) == text else re.sub(r"[*_`\\]", r"\\\g<0>", text)


def span_html(span: Span) -> str:
    html = escape(span.text)
    for tag, wanted in (("code", span.code), ("em", span.italic), ("strong", span.bold)):
        if wanted:
            html = f"<{tag}>{html}</{tag}>"
    return html


def inline_html(text: str) -> str:
    return "".join(map(span_html, spans(text)))
