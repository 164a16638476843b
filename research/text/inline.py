"""Inline Markdown as styled spans. Links, images and HTML are never markup here: they stay text."""

import re
from html import escape
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

CODE_SPAN = r"(?<![`\\])(?:```(?!`).+?(?<!`)```|``(?!`).+?(?<!`)``|`[^`]+`)(?!`)"
VERBATIM = rf"\\.|{CODE_SPAN}"  # a pattern's first choice, so that its others pass over escapes and code
LINE_BREAK = r"(?i:</?br\s*/?>)"  # markup only in a table's cell

_MARKUP = re.compile(r"[*_`\\\r\0]")  # all that the parser would change; most sentences have none
_WIDE_BRACKETS = ("【", "［")
_NOT_ITSELF = re.compile(
    rf"""` | \\(?![^\W_])
    | (?<![ ])\* | \*(?![ ])                      # not "2 * 3"
    | (?<![^\W_])_ | _(?![^\W_])                  # not "snake_case"
    | [\[【［](?=[^\[\]【】［］]*\d[^\[\]【】［］]*[\]】］])  # what might be a citation
    | (?={LINE_BREAK})<
    """,
    re.VERBOSE,
)


def _escaped_wide_bracket(state: StateInline, silent: bool) -> bool:
    """Markdown escapes only ASCII, but a source's "【3】" must differ from a citation too."""
    if state.src[state.pos] != "\\" or not state.src.startswith(_WIDE_BRACKETS, state.pos + 1):
        return False
    if not silent:
        state.pending += state.src[state.pos + 1]
    state.pos += 2
    return True


_INLINE = MarkdownIt("zero").enable(["emphasis", "backticks", "escape"])
_INLINE.inline.ruler.before("escape", "wide_bracket", _escaped_wide_bracket)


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
    """One line of inline Markdown that reads as `text`: "__init__" does not turn bold, nor "[0, 1]" into a citation."""
    return _NOT_ITSELF.sub(r"\\\g<0>", re.sub(r"\s*[\r\n]\s*", " ", text))


def span_html(span: Span) -> str:
    html = escape(span.text) if span.code else escape(span.text).replace("\n", "<br>")
    for tag, wanted in (("code", span.code), ("em", span.italic), ("strong", span.bold)):
        if wanted:
            html = f"<{tag}>{html}</{tag}>"
    return html


def inline_html(text: str) -> str:
    return "".join(map(span_html, spans(text)))
