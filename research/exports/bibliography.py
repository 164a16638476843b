"""A report's references for a reference manager, as BibTeX or RIS."""

import re
import unicodedata
from collections import Counter
from urllib.parse import quote

from research.evidence.papers import Author, Paper
from research.exports.report import Reference, Report
from research.text.words import printable_line

# By kind: BibTeX's type, its field for the venue, and RIS's type.
_KINDS = {
    "article": ("article", "journal", "JOUR"),
    "conference": ("inproceedings", "booktitle", "CPAPER"),
    "chapter": ("incollection", "booktitle", "CHAP"),
    "book": ("book", "publisher", "BOOK"),
    "preprint": ("misc", "howpublished", "UNPB"),
    "page": ("misc", "howpublished", "ELEC"),
    "other": ("misc", "howpublished", "GEN"),
}
# BibTeX counts a brace even after a backslash.
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_"}
    | {"\\": r"\textbackslash{}", "{": r"\textbraceleft{}", "}": r"\textbraceright{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}", ">": r"\textgreater{}"}
)


def write_bibtex(report: Report) -> str:
    taken: Counter[str] = Counter()
    entries = []
    for reference in report.references:
        paper = _paper_of(reference)
        taken[key := _key(reference, paper)] += 1
        kind, venue_field, _ = _KINDS[paper.kind]
        fields = {
            "author": " and ".join(map(_bibtex_name, paper.authors)),
            "title": f"{{{_tex(reference.title)}}}",  # the braces keep its capitals
            venue_field: _tex(reference.publisher or reference.file_name),
            "year": str(reference.published.year) if reference.published else "",
            "volume": _tex(paper.volume),
            "number": _tex(paper.issue),
            "pages": re.sub("[-–]+", "--", _tex(paper.pages)),
            "doi": re.sub(r"[{}\\\s]", "", paper.doi),
            "url": _address(reference),
            "urldate": str(reference.read) if reference.url and reference.read else "",
            "note": "Retracted" if paper.is_retracted else "",
        }
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        entries.append(f"@{kind}{{{key}{f'-{taken[key]}' if taken[key] > 1 else ''},\n{lines}}}\n")
    return "\n".join(entries)


def write_ris(report: Report) -> str:
    lines = []
    for reference in report.references:
        paper = _paper_of(reference)
        first, _, last = paper.pages.replace("–", "-").partition("-")
        fields = [
            ("TY", _KINDS[paper.kind][2]),
            *(("AU", ", ".join(filter(None, author))) for author in paper.authors),
            ("TI", reference.title),
            ("T2", reference.publisher or reference.file_name),
            ("PY", str(reference.published.year) if reference.published else ""),
            ("VL", paper.volume),
            ("IS", paper.issue),
            ("SP", first),
            ("EP", last),
            ("DO", paper.doi),
            ("UR", _address(reference)),
            ("Y2", f"{reference.read:%Y/%m/%d}" if reference.url and reference.read else ""),
            ("N1", "Retracted" if paper.is_retracted else ""),
        ]
        lines += [*(f"{tag}  - {printable_line(value)}" for tag, value in fields if value), "ER  - ", ""]
    return "\r\n".join(lines)


def _paper_of(reference: Reference) -> Paper:
    return reference.paper or Paper(kind="page" if reference.url else "other")


def _key(reference: Reference, paper: Paper) -> str:
    name = paper.authors[0].family if paper.authors else reference.publisher or reference.title
    letters = re.sub("[^a-z]", "", unicodedata.normalize("NFKD", name).lower())[:20]
    return f"{letters or 'source'}{reference.published.year if reference.published else ''}"


def _bibtex_name(author: Author) -> str:
    """Braces keep a group's name whole, and an "and" or a comma within a part from dividing it."""
    parts = [_tex(part) for part in (author.family, author.suffix, author.given) if part]
    return ", ".join(f"{{{part}}}" if not author.given or re.search(r"(?i),|\band\b", part) else part for part in parts)


def _address(reference: Reference) -> str:
    return quote(printable_line(reference.url), safe="%/:?#@!$&+,;=*[]()")


def _tex(text: str) -> str:
    return printable_line(text).translate(_ESCAPES)
