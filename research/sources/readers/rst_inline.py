"""reStructuredText's inline markup, reduced to the words that a reader sees."""

import re

from research.sources.readers.equations import from_latex
from research.sources.readers.prose import one_line
from research.sources.readers.scripts import lowered, raised

_MARKUP = re.compile(
    r"``(?P<literal>.{1,500}?)``(?!`)"
    r"|(?::(?P<role>[a-zA-Z][\w:+.-]{0,40}):|(?<!\w)_)?`(?P<text>[^`]{1,500})`_{0,2}"
    r"|(?<![\w*])(?P<stars>\*\*?)(?P<stressed>[^\s*](?:[^*]{0,500}?[^\s*\\])?)(?P=stars)(?![\w*])"
    r"| ?\[(?:\d+|\*|#[\w.-]*)\]_"
    r"|(?P<citation>\[[\w.-]{1,60}\])_"
    r"|(?<![\w./-])(?P<link>[^\W_]+(?:[-.][^\W_]+)*)__?(?=[\s.,;:)]|$)"
    r"|\\(?: |(?P<escaped>.))"
)
_TARGET = re.compile(r"(.*?) ?<([^<>]+)>")
_STRUCK = ("strike", "strikethrough", "del", "s")
_SERIES = ("pep", "rfc", "cve", "cwe")


def plain(text: str) -> str:
    return one_line(_MARKUP.sub(_words, text))


def _words(markup: re.Match[str]) -> str:
    if markup["text"]:
        return _interpreted((markup["role"] or "").lower(), markup["text"], _before(markup))
    if markup["stressed"]:
        return plain(markup["stressed"])
    return markup["literal"] or markup["citation"] or markup["link"] or markup["escaped"] or ""


def _before(markup: re.Match[str]) -> str:
    return markup.string[max(0, markup.start() - 24) : markup.start()].removesuffix("\\ ")


def _interpreted(role: str, text: str, before: str) -> str:
    if role == "math":
        return from_latex(text)
    if role in _STRUCK:
        return ""
    if link := _TARGET.fullmatch(text):
        return link[1] or link[2]
    if role in _SERIES:
        return f"{role.upper()} {text.partition('#')[0].lstrip('0') or 0}"
    if role in ("sup", "superscript"):
        return raised(text, before)
    if role in ("sub", "subscript"):
        return lowered(text, before)
    return text.rpartition(".")[2].lstrip("~") if text.startswith("~") else text.removeprefix("!")
