"""LaTeX as it would be typeset, with its own macros, tables, formulas and section numbers."""

import re

from research.sources.readers import limits
from research.sources.readers.decoding import decode
from research.sources.readers.fragments import fragment_paragraphs
from research.sources.readers.headers import described
from research.sources.readers.latex_html import Converter
from research.sources.reading import Reading, Unreadable
from research.text.messages import Message

_KEPT = r"\\begin\{(?P<code>verbatim|lstlisting|minted)\}.*?\\end\{(?P=code)\}|\\verb(?P<fence>\W).*?(?P=fence)"
_UNSET = re.compile(
    rf"(?P<kept>{_KEPT}|\\(?:url|href)\{{[^}}]*\}}|\\[\\%])"
    r"|%[^\n]*(?:\n[ \t]*+(?!\n))?|\\begin\{comment\}.*?\\end\{comment\}|\\iffalse\b.*?\\(?:else|fi)\b",
    re.DOTALL,
)
_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand)\*?\s*\{?\\([A-Za-z]+)\}?\s*(?:\[(\d)\])?(?:\[([^\]]*)\])?\s*(?=\{)"
    r"|\\g?def\s*\\([A-Za-z]+)((?:#\d)*)\s*(?=\{)"
)
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S")
_OPTION = re.compile(r"\s*\[([^\]]*)\]")
_STRUCTURE = re.compile(r"(?:sub)*section|chapter|paragraph|title|maketitle|item|caption|footnote")
_DEEPEST_MACRO = 20
_MOST_GROWTH = 50
_ENDLESS = Message("latex_expands", "Its macros expand too far to read. Typeset it, and add the PDF.")

_Macro = tuple[int, str | None, str]  # how many arguments, the first one's default, and the body


def read_latex(data: bytes) -> Reading:
    source = _UNSET.sub(lambda found: found["kept"] or "", decode(data)).partition(r"\end{document}")[0]
    source, macros = _defined(source)
    room = _MOST_GROWTH * len(source) + limits.MEGABYTE
    for _ in range(_DEEPEST_MACRO):
        if source == (source := _expanded(source, macros, room)):
            break
    head, _, body = source.rpartition(r"\begin{document}")
    opening = [
        found[0] + _argument(head, found.end())[0].join("{}") for found in re.finditer(r"\\(title|author|date)\b", head)
    ]
    converter = Converter()
    paragraphs = fragment_paragraphs(converter.document("".join(opening) + body))
    fields = {name: " ".join(fragment_paragraphs(html)).strip() for name, html in converter.fields.items()}
    gaps = tuple(
        Message("latex_input", "%(name)s, which it includes, was not read here. Add that file too.", name=name)
        for name in converter.included
    )
    return described(paragraphs, fields, gaps)


def _defined(source: str) -> tuple[str, dict[str, _Macro]]:
    """The source without its definitions, and those."""
    macros: dict[str, _Macro] = {}
    pieces, position = [], 0
    while found := _DEFINITION.search(source, position):
        pieces.append(source[position : found.start()])
        body, position = _argument(source, found.end())
        name = found[1] or found[4]
        if not _STRUCTURE.fullmatch(name) and not re.search(rf"\\{name}\b", body):
            macros[f"\\{name}"] = (int(found[2] or (found[5] or "").count("#")), found[3], body)
    return "".join([*pieces, source[position:]]), macros


def _expanded(source: str, macros: dict[str, _Macro], room: int) -> str:
    pieces, position = [], 0
    for found in re.finditer(r"\\[A-Za-z]+|\\.", source):
        if found[0] in macros and found.start() >= position:
            count, default, body = macros[found[0]]
            pieces.append(source[position : found.start()])
            position = found.end()
            for number in range(1, count + 1):
                if number > 1 or default is None:
                    value, position = _argument(source, position)
                else:
                    option = _OPTION.match(source, position)
                    value, position = (option[1], option.end()) if option else (default, position)
                body = body.replace(f"#{number}", value)
            pieces.append(body if re.search(r"\\(?:begin|end)\b|&", body) else f"{{{body}}}")
            if (room := room - len(body)) < 0:
                raise Unreadable(_ENDLESS)
    return "".join([*pieces, source[position:]])


def _argument(source: str, position: int) -> tuple[str, int]:
    """The next group or token, and where it ends."""
    if option := _OPTION.match(source, position):
        position = option.end()
    depth, start = 0, None
    for token in _TOKEN.finditer(source, position):
        start = token.start() if start is None else start
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth <= 0:
            text = source[start : token.end()]
            return text[1:-1] if text[0] == "{" else text, token.end()
    return "", len(source)
