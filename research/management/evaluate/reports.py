"""Writes and judges reports on each arm of the ablation. Reads DeepConsult's and DeepResearch Bench's files too."""

from argparse import ArgumentParser
from functools import partial
from typing import Any

from research.evaluation.questions import Question, read_questions
from research.evaluation.reports import BASELINE, MEASURES, NOBODY, PREVIOUS, ReportStudy
from research.evaluation.selection import only, select
from research.management.evaluate import compare, studies
from research.management.evaluate.sitting import Sitting
from research.method.arms import ARMS
from research.refusal import Refused


def add_arguments(parser: ArgumentParser) -> None:
    studies.add_arguments(parser)
    compare.add_protocol_arguments(parser)
    parser.add_argument(
        "--against",
        choices=(BASELINE, PREVIOUS, NOBODY, *ARMS),
        help="what each arm is compared with: by default the file's baseline answers, or else the arm below it",
    )
    parser.add_argument("--skip", action="append", default=[], choices=MEASURES, help="spare the judge this measure")


def run(given: dict[str, Any]) -> dict[str, Any]:
    selection = select(only(read_questions(given["file"]), given["id"]), given["offset"], given["limit"])
    seat = Sitting(given, given["file"])
    study = partial(
        ReportStudy,
        referee=compare.referee_for(given, seat.judge),
        against=_opponent(given, selection.questions),
        measures=[measure for measure in MEASURES if measure not in given["skip"]],
        folder=seat.folder,
    )
    return studies.conduct(study, selection, seat, given, short=False)


def _opponent(given: dict[str, Any], questions: list[Question]) -> str:
    against = given["against"] or (BASELINE if any(question.baseline_answer for question in questions) else PREVIOUS)
    if against == BASELINE and not any(question.baseline_answer or question.answer for question in questions):
        raise Refused(f"--against baseline needs a baseline_answer, article or answer column in {given['file']}.")
    if against in ARMS and against not in studies.chosen_arms(given):
        raise Refused(f"--against {against} names an arm that is not run. Add --arm {against}.")
    return against
