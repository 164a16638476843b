"""Writes an evaluation's files."""

import json
from pathlib import Path
from typing import Any
from urllib.parse import quote

from research.evaluation.page import page_of
from research.evaluation.submissions import NO_REPORT, submission_files
from research.refusal import Refused


def write_results(folder: Path, results: dict[str, Any]) -> None:
    files = {"results.json": json.dumps(results, ensure_ascii=False, indent=2), "results.html": page_of(results)}
    _write(folder, files | submission_files(results))


def write_run(folder: Path, question_id: int | str, arm: str, run: dict[str, Any], report: str | None) -> None:
    name = f"{quote(str(question_id), safe='')}-{arm}"  # an id may hold a slash
    files = {f"{name}.json": json.dumps(run, ensure_ascii=False, indent=2)}
    _write(folder / "reports", files | {f"{name}.md": report or NO_REPORT})


def _write(folder: Path, files: dict[str, str]) -> None:
    """Each file is replaced whole, so one that is read in mid-evaluation is never half written."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            unfinished = folder / f".{name}.part"
            unfinished.write_bytes(text.encode(errors="replace"))
            unfinished.replace(folder / name)
    except OSError as error:
        raise Refused(f"The results cannot be written to {folder}: {error.strerror}. Choose another --out.") from error
