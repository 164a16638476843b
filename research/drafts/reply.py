"""Reads the Markdown that a model wrote. Links, images, invented addresses and its own references never get through."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from research.drafts.cleaning import cleaned, with_readable_formulas
from research.drafts.draft import Block, Sentence
from research.drafts.markers import MARKER, lift_markers
from research.drafts.mending import mended
from research.drafts.parse import RawBlock, cells, join_cells, sentences_of, split_blocks
from research.text.inline import plain
from research.text.languages import REFERENCE_TITLES
from research.text.words import printable

_FENCED_WHOLE = re.compile(r"\s*(`{3,}|~{3,})(markdown|md|)[ \t]*\n(.*)\n\1\s*", re.DOTALL | re.IGNORECASE)
_REFERENCE_TITLE = re.compile(rf"[*_\d. ]*(?:{'|'.join(sorted(REFERENCE_TITLES))})[:：*_ ]*", re.IGNORECASE)
_ENTRY = re.compile(rf"\**(?:{MARKER}|F\d+\b).*\w\w|.*(?:://|www\.|\bdoi:|\(\d{{4}}\)[.,])")
_DEFINITION = re.compile(r"\[\^?\w+\]: ")
_CITING_SENTENCE = re.compile(rf".*(?:{MARKER}[.。]|[.。] ?{MARKER})")


def read_markdown(markdown: str, evidence: str) -> list[Block]:
    """As `parse_blocks`. `evidence` is the source text that the writer saw: what stands there is never markup."""
    markdown = _unfenced(printable(re.sub(r"\r\n?", "\n", markdown)))
    raws = _without_references(split_blocks(_mended(_with_formulas(markdown, evidence), evidence)))
    blocks = (Block("", raw.kind, sentences_of(_cleaned(raw, evidence)), raw.marker, raw.depth) for raw in raws)
    return [_citing_in_claims(block) for block in blocks if any(sentence.text for sentence in block.sentences)]


def one_line(text: str, evidence: str = "") -> str:
    """A title, question or fact as one line of plain text."""
    line = " ".join(with_readable_formulas(printable(text), evidence).split())
    unmarked = lift_markers(cleaned(re.sub(r"^(?:#+ |> )+", "", line), evidence))[0]
    return " ".join(plain(unmarked).split())


def _unfenced(markdown: str) -> str:
    whole = _FENCED_WHOLE.fullmatch(markdown)
    # A reply may also begin with one code block and end with another.
    inner = whole and not whole[2] and re.search(rf"^{whole[1]}(.*)", whole[3], re.MULTILINE)
    return whole[3] if whole and (not inner or inner[1].strip()) else markdown


def _with_formulas(markdown: str, evidence: str) -> str:
    """Before blocks are read, as a line of a formula may look like a list's item, and a bar like a cell's border."""
    lines, parts, read = re.findall(r".*\n?", markdown), [], 0
    for start, end in [*(raw.lines for raw in split_blocks(markdown) if raw.kind == "code"), (len(lines), len(lines))]:
        parts += [with_readable_formulas("".join(lines[read:start]), evidence), *lines[start:end]]
        read = end
    return "".join(parts)


def _mended(markdown: str, evidence: str) -> str:
    in_code = {line for raw in split_blocks(markdown) if raw.kind == "code" for line in range(*raw.lines)}
    return "\n".join(mended(markdown.split("\n"), in_code, evidence))


def _without_references(raws: list[RawBlock]) -> Iterator[RawBlock]:
    """Goes by what follows the title too: a report on energy may have "Sources", and one on C++ "References"."""
    skip_to = 0
    for place, raw in enumerate(raws):
        text = raw.texts[0]
        title = _REFERENCE_TITLE.match(text) if raw.kind in ("heading", "paragraph") else None
        if title and title.end() == len(text):
            entries = list(takewhile(_may_be_entry, raws[place + 1 :]))
            if 2 * sum(map(_is_statement, entries)) < len(entries):
                skip_to = place + 1 + len(entries)
        is_run_in = title and re.match(rf"{MARKER} ?\w|https?://", text[title.end() :]) and not _is_cited_last(text)
        if place >= skip_to and not is_run_in and not (raw.kind == "paragraph" and _DEFINITION.match(text)):
            yield raw


def _may_be_entry(raw: RawBlock) -> bool:
    return raw.kind == "item" or (raw.kind == "paragraph" and bool(_ENTRY.match(raw.texts[0])))


def _is_statement(raw: RawBlock) -> bool:
    return _is_cited_last(raw.texts[0]) and not _ENTRY.match(raw.texts[0])


def _is_cited_last(text: str) -> bool:
    return bool(_CITING_SENTENCE.fullmatch(text))


def _cleaned(raw: RawBlock, evidence: str) -> RawBlock:
    if raw.kind == "table":
        return raw._replace(texts=tuple(join_cells(cleaned(c, evidence) for c in cells(row)) for row in raw.texts))
    return raw if raw.kind == "code" else raw._replace(texts=(cleaned(raw.texts[0], evidence),))


def _citing_in_claims(block: Block) -> Block:
    """Only claims cite. What a table's header cites holds for the cells below it."""
    if block.kind not in ("heading", "table"):
        return block
    first = block.sentences[0]
    rows = (_under(first, row) if first.cites else row for row in block.claims)
    return replace(block, sentences=(Sentence("", first.text), *rows))


def _under(header: Sentence, row: Sentence) -> Sentence:
    columns = zip(row.cites_by_cell(len(header.cell_cites)), header.cell_cites, strict=True)
    cell_cites = tuple(own or above for own, above in columns)
    return replace(row, cell_cites=cell_cites, cites=tuple(dict.fromkeys(c for cell in cell_cites for c in cell)))
