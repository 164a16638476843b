"""reStructuredText. Docutils is not used: it drops Sphinx's directives with their text, and is far slower."""

import csv
import re
from collections.abc import Iterator
from textwrap import dedent

from research.sources.readers.decoding import decode
from research.sources.readers.equations import from_latex
from research.sources.readers.fragments import fragment_paragraphs
from research.sources.readers.gaps import pictures_gap
from research.sources.readers.headers import described, fields_paragraph, parse_fields, split_headers
from research.sources.readers.prose import code, heading, one_line, unwrap
from research.sources.readers.rst_inline import plain
from research.sources.readers.rst_tables import GRID_BORDER, SIMPLE_BORDER, grid_html, simple_rows
from research.sources.readers.table_scales import Block, with_scales
from research.sources.readers.tables import table_paragraphs
from research.sources.reading import Reading

_RULE = re.compile(r"([!-/:-@\[-`{-~])\1{2,}")
_ITEM = re.compile(r"(?:[-*+•|]|\(?(?:\d{1,3}|[#a-z])[.)])(?: +|$)")
_FIELD = re.compile(r":([^:`]+):(?: +|$)")
_DIRECTIVE = re.compile(r"\.\. +([\w:-]+?) ?::(?: +(.*)|$)")
_FOOTNOTE = re.compile(r"\.\. +\[#?([^\]]*)\] *(.*)")
_PICTURE = re.compile(r"^ *\.\. (?:image|figure)::.*+(?!(?:\n +:.*)*\n +:target:)", re.MULTILINE)
_SUBSTITUTION = re.compile(r"^\.\. \|([^|\n]+)\| +replace:: +(.{1,200}(?:\n +\S.{0,200}){0,5})", re.MULTILINE)
_REFERENCE = re.compile(r"(?m)^(?:\.\. \|.*| *\| .* \|$|.*\S {3}.*)|(?<![\w`])\|(\S[^|\n]{0,60})\|_{0,2}(?!\w)")
_CODE = {"code", "code-block", "sourcecode", "parsed-literal", "productionlist", "doctest"}
_UNSEEN = {"image", "raw", "include", "literalinclude", "highlight", "contents", "toctree", "index", "meta", "role"}
_LONGEST_TABLE = 2000
_VERSIONS = {"versionadded": "Added in", "versionchanged": "Changed in", "deprecated": "Deprecated since"}


def read_rst(data: bytes) -> Reading:
    fields, body = split_headers(decode(data))
    fields = {name: plain(value) for name, value in fields.items()}
    lines = [line.rstrip() for line in _substituted(body).replace("\f", "").expandtabs().split("\n")]
    information = parse_fields([line for line in lines[:15] if _FIELD.match(line)])
    gaps = pictures_gap(len(_PICTURE.findall(body)))
    return described([fields_paragraph(fields), *with_scales(_paragraphs(lines))], fields or information, gaps)


def _substituted(text: str) -> str:
    """A drawn table is left alone, as its columns would shift."""
    values = {name: unwrap(value.split("\n")) for name, value in _SUBSTITUTION.findall(text)}
    return _REFERENCE.sub(lambda use: values.get(use[1], use[0]), text) if values else text


def _paragraphs(lines: list[str]) -> Iterator[Block]:
    at, expects_code = 0, False
    while at < len(lines):
        if not lines[at]:
            at += 1
            continue
        block = lines[at : (at := _block_end(lines, at))]
        if block[0].startswith(" "):
            yield from [code("\n".join(_dedent(block)))] if expects_code else _paragraphs(_dedent(block))
        else:
            yield from _block(block)
        expects_code = block[-1].endswith("::") and not block[0].startswith(".. ")


def _block_end(lines: list[str], start: int) -> int:
    first, end = lines[start], start + 1
    if SIMPLE_BORDER.fullmatch(first):
        borders = (at + 1 for at in range(end, len(lines))[:_LONGEST_TABLE] if SIMPLE_BORDER.fullmatch(lines[at]))
        return next((at for at in borders if at == len(lines) or not lines[at]), end)
    if end < len(lines) and _RULE.fullmatch(lines[end]) and first[0] != " ":
        return end + 1
    if first.startswith((" ", ".. ", "__ ")) or first == ".." or _ITEM.match(first) or _FIELD.match(first):
        while end < len(lines) and lines[end][:1] in ("", " "):
            end += 1
    elif not _RULE.fullmatch(first):
        while end < len(lines) and lines[end][:1] not in ("", " "):
            end += 1
    elif end + 1 < len(lines) and lines[end] and lines[end + 1] == first:
        end += 2
    return end


def _block(lines: list[str]) -> Iterator[Block]:
    first = lines[0]
    if len(lines) in (2, 3) and _RULE.fullmatch(lines[-1]) and not first.startswith(".. "):
        yield heading(plain(lines[-2]))
    elif first.startswith((".. ", "__ ")) or first == "..":
        yield from _explicit(first, _dedent(lines[1:]))
    elif GRID_BORDER.fullmatch(first) and GRID_BORDER.fullmatch(lines[-1]):
        yield fragment_paragraphs(grid_html(lines, lambda cell: _text(_dedent(cell))))
    elif SIMPLE_BORDER.fullmatch(first):
        yield list(table_paragraphs([plain(cell) for cell in row] for row in simple_rows(lines)))
    elif item := _ITEM.match(first):
        number = item[0].strip() if re.search(r"\w", item[0]) else ""
        for at, block in enumerate(_paragraphs(_item_body(lines, item.end()))):
            is_opening = number and not at and isinstance(block, str) and not block.startswith(("# ", "```"))
            yield f"{number} {block}" if is_opening else block
    elif field := _FIELD.match(first):
        yield plain(unwrap([f"{field[1]}:", first[field.end() :], *lines[1:]]))
    elif first.startswith(">>>"):
        yield code("\n".join(lines))
    elif not _RULE.fullmatch(first):
        yield plain(re.sub(r"(?:^| )::$|(?<=:):$", "", unwrap(lines)))


def _explicit(first: str, body: list[str]) -> Iterator[Block]:
    """Footnotes and directives. Comments and link targets hold nothing that a reader sees."""
    if note := _FOOTNOTE.match(first):
        yield plain(unwrap([f"[{note[1] or '*'}]", note[2], *body]))
    elif (directive := _DIRECTIVE.match(first)) and directive[1] not in _UNSEEN:
        options = next((at for at, line in enumerate(body) if not _FIELD.match(line)), len(body))
        yield from _directive(directive[1], directive[2] or "", body[options:])


def _directive(name: str, argument: str, body: list[str]) -> Iterator[Block]:
    if name in _CODE:
        yield code("\n".join(body))
    elif name in ("list-table", "csv-table"):
        yield plain(argument)
        rows = map(_items, _items(body)) if name == "list-table" else _csv_cells(body)
        yield list(table_paragraphs([_text(cell) for cell in row] for row in rows))
    elif name == "math":
        yield one_line(from_latex(" ".join([argument, *body])))
    elif name in _VERSIONS:
        yield from _paragraphs([f"{_VERSIONS[name]} version {argument}:", *filter(None, body)])
    else:
        yield from _paragraphs(["" if name == "figure" else argument, *body])


def _text(cell: list[str]) -> str:
    return " ".join(with_scales(_paragraphs(cell)))


def _csv_cells(lines: list[str]) -> Iterator[list[list[str]]]:
    return ([[cell] for cell in row] for row in csv.reader(lines, skipinitialspace=True))


def _items(lines: list[str]) -> list[list[str]]:
    starts = [(at, item.end()) for at, line in enumerate(lines) if (item := _ITEM.match(line))]
    return [_item_body(lines[at : _block_end(lines, at)], indent) for at, indent in starts]


def _item_body(lines: list[str], indent: int) -> list[str]:
    return [lines[0][indent:], *(line[:indent].lstrip() + line[indent:] for line in lines[1:])]


def _dedent(lines: list[str]) -> list[str]:
    return dedent("\n".join(lines)).split("\n")
