"""One arm's results as a benchmark's own scorer takes them."""

import csv
import json
from collections.abc import Callable, Iterable
from io import StringIO
from typing import Any
from unicodedata import normalize

NO_REPORT = "No report was written."  # the scorers reject or pass over an empty one, and a failure must count
_NO_ANSWER = "Not found"

Rows = list[dict[str, Any]]


def submission_files(results: dict[str, Any]) -> dict[str, str]:
    """Their texts by their names."""
    if results["kind"] == "compare":
        return {}
    writers = _FOR_ANSWERS if results["kind"] == "answers" else _FOR_REPORTS
    if results["format"] not in writers:
        return {}
    suffix, write = writers[results["format"]]
    return {
        f"{results['format']}-{arm}.{suffix}": write(
            [item | item["arms"][arm] | {"model": results["model"]} for item in results["items"]]
        )
        for arm in results["arms"]
    }


def _lines(rows: Iterable[dict[str, Any]]) -> str:
    return "".join(json.dumps(row) + "\n" for row in rows)


def _gaia(rows: Rows) -> str:
    return _lines(
        {"task_id": row["id"], "model_answer": row["answer"] or "", "reasoning_trace": row["reasoning"]} for row in rows
    )


def _hle(rows: Rows) -> str:
    def prediction(row: dict[str, Any]) -> dict[str, Any]:
        response = f"Explanation: {row['reasoning']}\nExact Answer: {row['answer'] or _NO_ANSWER}"
        confidence = "" if row["confidence"] is None else f"\nConfidence: {row['confidence']:.0%}"
        usage = {"prompt_tokens": row["input_tokens"], "completion_tokens": row["output_tokens"]}
        return {"model": row["model"], "response": response + confidence, "usage": usage}

    return json.dumps({row["id"]: prediction(row) for row in rows}, indent=2)


def _articles(rows: Rows) -> str:
    def task(row: dict[str, Any]) -> dict[str, Any]:
        number = int(row["id"]) if str(row["id"]).isdecimal() else row["id"]  # the scorer looks tasks up by number
        return {"id": number, "prompt": row["question"], "article": row["report"] or NO_REPORT}

    return _lines(map(task, rows))


def _pairs(rows: Rows) -> str:
    text = StringIO()
    writer = csv.writer(text)
    writer.writerow(("question", "baseline_answer", "candidate_answer"))
    cells = ((row["question"], row["baseline_answer"], row["report"] or NO_REPORT) for row in rows)
    writer.writerows(map(_as_text, row) for row in cells)
    return text.getvalue()


def _as_text(cell: str | None) -> str | None:
    """A spreadsheet would run it as a formula, quoted or not."""
    return f"'{cell}" if cell and normalize("NFKC", cell).lstrip().startswith(("=", "+", "-", "@")) else cell


Writers = dict[str, tuple[str, Callable[[Rows], str]]]
_FOR_ANSWERS: Writers = {"gaia": ("jsonl", _gaia), "hle": ("json", _hle)}
_FOR_REPORTS: Writers = {
    "deepresearch-bench": ("jsonl", _articles),
    "deepconsult": ("csv", _pairs),
    "questions": ("csv", _pairs),
}
