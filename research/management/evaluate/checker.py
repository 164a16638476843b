"""The evidence check's macro-F1 on labelled claims, beside plain word overlap."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from research.evaluation.checker import Claim, evaluate_checker, sample
from research.evaluation.datasets import read_rows
from research.management.base import whole_number
from research.management.following import progress_display
from research.method.options import Options


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("claims", type=Path, help="JSONL of id, claim, evidence and label")
    parser.add_argument("--no-model", action="store_true", help="only the veto by code")
    parser.add_argument("--limit", type=whole_number(1, 10**9), metavar="N", help="a fixed sample of that size")
    parser.add_argument(
        "--skip", type=whole_number(0, 10**9), default=0, metavar="N", help="leave out `--limit N`'s sample"
    )
    parser.add_argument("--at-once", type=whole_number(1, 64), default=1, metavar="N", help="calls in parallel")
    parser.add_argument(
        "--check-batch",
        type=whole_number(1, 50),
        default=Options.model_fields["check_batch"].default,
        metavar="N",
        help="claims a call; one with no key",
    )


def run(given: dict[str, Any]) -> dict[str, Any]:
    claims = sample(read_rows(given["claims"], Claim), given["limit"], given["skip"])
    if not claims:
        raise CommandError("--skip leaves no claims. Give a smaller number.")
    with progress_display() as display:
        task = display.add_task("Checking claims", total=len(claims))
        return evaluate_checker(
            claims,
            use_model=not given["no_model"],
            at_once=given["at_once"],
            batch=given["check_batch"],
            tick=lambda count: display.advance(task, count),
        )
