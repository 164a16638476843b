"""Measures how often a search finds the documents that answer a question. Uses no model."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from research.evaluation.datasets import read_rows
from research.evaluation.retrieval import Question, evaluate_retrieval


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("questions", type=Path, help="JSONL of id, question, gold_ids and optionally gold_pages")
    parser.add_argument("--docs", action="append", required=True, type=Path, metavar="CORPUS", help="a file or folder")


def run(given: dict[str, Any]) -> dict[str, Any]:
    return evaluate_retrieval(read_rows(given["questions"], Question), given["docs"])
