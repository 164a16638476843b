"""How often short answers are right, on each arm of the ablation. Reads HLE's and GAIA's files too."""

from argparse import ArgumentParser
from typing import Any

from research.evaluation.answers import AnswerStudy
from research.evaluation.questions import read_questions
from research.evaluation.selection import only, select
from research.management.evaluate import studies
from research.management.evaluate.sitting import Sitting


def add_arguments(parser: ArgumentParser) -> None:
    studies.add_arguments(parser)
    parser.add_argument("--search-subset", action="store_true", help="only what the judge says needs a search")


def run(given: dict[str, Any]) -> dict[str, Any]:
    source = only(read_questions(given["file"], with_answers=True), given["id"])
    seat = Sitting(given, source.path)
    selection = select(source, given["offset"], given["limit"], seat.judge if given["search_subset"] else None)
    return studies.conduct(AnswerStudy, selection, seat, given, short=True)
