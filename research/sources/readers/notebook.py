"""Jupyter notebooks: their text, their code, and the results that were saved with it."""

from collections.abc import Iterator
from typing import Any

from research.sources.readers.fragments import fragment_paragraphs
from research.sources.readers.headers import described
from research.sources.readers.json import parse_json
from research.sources.readers.markdown import markdown_paragraphs
from research.sources.readers.prose import code, visible
from research.sources.reading import Reading
from research.text.messages import Message


def read_notebook(data: bytes) -> Reading:
    notebook = parse_json(data)
    cells = [cell for sheet in notebook.get("worksheets", [notebook]) for cell in sheet["cells"]]
    paragraphs = [paragraph for cell in cells for paragraph in _cell(cell)]
    plots = sum(_is_plot(output) for cell in cells for output in cell.get("outputs", ()))
    gap = Message(
        "plots_unread", "Its plots (%(number)s) were not read. Print the figures that they show.", number=plots
    )
    return described(
        paragraphs, {"title": str(notebook.get("metadata", {}).get("title") or "")}, (gap,) if plots else ()
    )


def _cell(cell: dict[str, Any]) -> Iterator[str]:
    source = _text(cell.get("source") or cell.get("input") or "")
    if cell["cell_type"] != "code":
        yield from markdown_paragraphs(source)
        return
    yield code(source)
    for output in cell.get("outputs", ()):
        forms = output.get("data", {})
        if "<table" in _text(forms.get("text/html", "")) or forms.keys() == {"text/html"}:
            yield from fragment_paragraphs(_text(forms["text/html"]))
        elif written := forms.get("text/markdown") or forms.get("text/latex"):
            yield from markdown_paragraphs(_text(written))
        elif "ename" in output:
            yield code(_text(f"{output['ename']}: {output.get('evalue', '')}"))
        elif not _is_plot(output):
            yield code(_text(forms.get("text/plain") or output.get("text", "")))


def _is_plot(output: dict[str, Any]) -> bool:
    return any(kind.startswith("image/") or "plotly" in kind for kind in output.get("data", ()))


def _text(lines: str | list[str]) -> str:
    return visible("".join(lines))
