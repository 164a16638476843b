"""The file formats that a report can be written in, and the name to save one under."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from research.exports.bibliography import write_bibtex, write_ris
from research.exports.html import write_html
from research.exports.markdown import write_markdown
from research.exports.report import Report

LARGEST_TEMPLATE = 10 * 2**20
_LONGEST_STEM = 60  # in characters
_LONGEST_STEM_BYTES = 120
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


@dataclass(frozen=True)
class ExportOptions:
    evidence: bool = False
    font_path: str = ""  # a font of one's own for the PDF
    template: bytes = b""  # a Word file whose look the Word export takes


@dataclass(frozen=True)
class Format:
    content_type: str
    write: Callable[[Report, ExportOptions], bytes]


def file_name(title: str, extension: str) -> str:
    """The title's first words, in whatever script, with nothing that a shell, header or file system would mind."""
    letters = unicodedata.normalize("NFKC", title).lower()
    whole = "-".join("".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in letters).split())
    stem = whole[:_LONGEST_STEM].encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore")
    if stem != whole and whole[len(stem)] != "-" and stem.rfind("-") > len(stem) // 2:
        stem = stem[: stem.rfind("-")]
    if not stem or _WINDOWS_DEVICE.fullmatch(stem):
        stem = f"report-{stem}"
    return f"{stem.rstrip('-')}.{extension.lstrip('.')}"


def _markdown(report: Report, options: ExportOptions) -> bytes:
    return write_markdown(report, options.evidence).encode()


def _html(report: Report, options: ExportOptions) -> bytes:
    return write_html(report, options.evidence).encode()


# Typst and python-docx are slow to import, and most processes never need them.
def _pdf(report: Report, options: ExportOptions) -> bytes:
    from research.exports.pdf import write_pdf

    return write_pdf(report, options.evidence, options.font_path)


def _word(report: Report, options: ExportOptions) -> bytes:
    from research.exports.word import write_word

    return write_word(report, options.evidence, options.template)


FORMATS = {
    "md": Format("text/markdown; charset=utf-8", _markdown),
    "html": Format("text/html; charset=utf-8", _html),
    "pdf": Format("application/pdf", _pdf),
    "docx": Format("application/vnd.openxmlformats-officedocument.wordprocessingml.document", _word),
}
REFERENCE_FORMATS = {
    "bib": Format("application/x-bibtex; charset=utf-8", lambda report, options: write_bibtex(report).encode()),
    "ris": Format("application/x-research-info-systems; charset=utf-8", lambda report, _: write_ris(report).encode()),
}
ALL_FORMATS = FORMATS | REFERENCE_FORMATS
