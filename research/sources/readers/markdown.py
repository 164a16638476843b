"""Markdown, with or without front matter."""

import re
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from research.sources.readers.decoding import decode
from research.sources.readers.equations import from_latex
from research.sources.readers.fragments import fragment_paragraphs
from research.sources.readers.gaps import pictures_gap
from research.sources.readers.headers import described, fields_paragraph, parse_fields, split_headers
from research.sources.readers.scripts import TICKED, UNTICKED
from research.sources.reading import Reading

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(?=[\w#])(.*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_SETTING = re.compile(r"^([\w-]+(?: [\w-]+)?)[ \t]*[:=][ \t]*(?:[>|]-?$)?", re.MULTILINE)
_FOOTNOTE = re.compile(r"^\[\^([^\]\n]{1,40})\]:", re.MULTILINE)
_TASK = re.compile(r"(<li>\s*(?:<p>)?)\[([ xX])\](?= )")
# Dollars around a formula, and not those of "$5 or $6", "($) and ($)" or "$HOME/$USER".
_FORMULA = re.compile(r"\$\$([^$]{1,2000})\$\$|(?<!\w)\$(?![\s),.])([^$\n]{0,300}[^\s$(*_/>~-])\$(?!\w)")
_TIMES = re.compile(r"(?<=[A-Za-z\d)%])\*(?=[A-Za-z\d($])|(?<=\d)\*\*(?=\d)")
_TAG = re.compile(
    r"<[!/]|<[^>]*=|<(?:[bipqsu]|br|em|strong|su[bp]|kbd|code|span|small|mark|del|ins|strike|[ou]l|li|m(?:ath|[ino]"
    r"|row|frac|su[bp]|subsup|sqrt|root|text)) ?/?>",
    re.IGNORECASE,
)
_UNLINKED_PICTURE = re.compile(r"(?<!<td>)<img [^>]*>(?!\s*</a>)")


def read_markdown(data: bytes) -> Reading:
    text = decode(data)
    if (front := _FRONT_MATTER.match(text)) and (fields := _front_fields(front[2])):
        text = text[front.end() :]
        shown = {name: value for name, value in fields.items() if name.lower() not in ("title", "date")}
    else:
        fields, text = split_headers(text)
        shown = fields
    html = _html(text)
    gaps = pictures_gap(len(_UNLINKED_PICTURE.findall(html)))
    return described([fields_paragraph(shown), *fragment_paragraphs(html)], fields, gaps)


def markdown_paragraphs(text: str) -> list[str]:
    return fragment_paragraphs(_html(text))


def _html(text: str) -> str:
    # A footnote would otherwise be taken for a link's target, and vanish.
    html = _PARSER.render(_FOOTNOTE.sub(r"\n[^\1] ", text))
    return _TASK.sub(lambda task: task[1] + (UNTICKED if task[2] == " " else TICKED), html)


def _front_fields(block: str) -> dict[str, str]:
    """The top-level values of YAML or TOML. People's front matter is often not valid as either."""
    settings = _SETTING.sub(r"\1: ", block).split("\n")
    lines = [line for line in settings if re.match(r"[^\W\d_][\w-]{0,30}(?: [\w-]+)?: |[ \t-]", line)]
    fields = parse_fields(re.sub(r"\n[ \t]*- ", ", ", "\n".join(lines)).split("\n"))
    return {name: re.sub(r"""^(["'])(.*)\1$""", r"\2", value.removeprefix(", ")) for name, value in fields.items()}


def _arithmetic(state: StateInline, silent: bool) -> bool:
    """Takes a formula, or a star that multiplies, before its signs are taken for emphasis."""
    found = _FORMULA.match(state.src, state.pos, state.posMax) or _TIMES.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        state.pending += from_latex(found[1] or found[2]) if found.re is _FORMULA else found[0]
    state.pos = found.end()
    return True


def _tag(_renderer: object, tokens: list[Token], at: int, *_: object) -> str:
    """Tells HTML from the likes of List<String> and <your name>."""
    return tokens[at].content if _TAG.match(tokens[at].content) else escape(tokens[at].content)


_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_PARSER.inline.ruler.before("escape", "arithmetic", _arithmetic)
_PARSER.add_render_rule("html_inline", _tag)
