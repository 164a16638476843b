"""What `evaluate answers` and `evaluate reports` share on the command line."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from typing import Any

from research.evaluation.selection import Selection, documents_of, require_unseen_marks
from research.evaluation.study import Study
from research.evaluation.trials import Trials
from research.management import run_options
from research.management.evaluate import sitting
from research.management.evaluate.finishing import Finisher
from research.management.following import read_documents
from research.method.arms import ARMS
from research.models import Collection, Upload, User
from research.refusal import Refused


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="QUESTIONS", help="JSONL of id, question, answer, gold_ids, or a benchmark's file")
    add("--id", action="append", default=[], metavar="ID", help="only the question with this id; may be repeated")
    add("--arm", action="append", default=[], choices=(*ARMS, "all"), help="full by default; may be repeated")
    add("--docs", action="append", default=[], type=Path, metavar="CORPUS", help="research this, and not the web")
    add("--web", action="store_true", help="the web too, beside --docs")
    run_options.add_arguments(parser)
    add("--trial", default="", metavar="NAME", help="runs are reused only under the same name")
    add("--retry-failed", action="store_true", help="give failed runs another try")
    sitting.add_arguments(parser)


def chosen_arms(given: dict[str, Any]) -> list[str]:
    return [arm for arm in ARMS if arm in given["arm"] or "all" in given["arm"]] or ["full"]


def conduct(
    make_study: Callable[..., Study], selection: Selection, seat: sitting.Sitting, given: dict[str, Any], *, short: bool
) -> dict[str, Any]:
    require_unseen_marks(selection, given["docs"], seat.folder)
    owner = run_options.first_admin()
    finisher = Finisher(seat.say, alone=given["parallel"] == 1)
    trials = Trials(
        run_options.chosen(given, short=short),
        finisher,
        run_options.collections_of(given["docs"], owner),
        web=given["web"] or not given["docs"],
        owner=owner,
        hold=finisher.holds,
        name=given["trial"],
        retry_failed=given["retry_failed"],
        own_documents=_own_documents(selection, owner),
    )
    study = make_study(selection, chosen_arms(given), trials, seat.judge)
    try:
        return seat.work_through(selection.questions, study.measure, study.results)
    finally:
        finisher.pause_all()


def _own_documents(selection: Selection, owner: User | None) -> dict[Path, Collection]:
    """All are read before the first run, so that a wrong path costs nothing."""
    collections: dict[Path, Collection] = {}
    for question in selection.questions:
        path = documents_of(selection.source, question)
        if path and path not in collections:
            collection = read_documents(path, owner) if path.exists() else None
            if not (collection and collection.uploads.filter(state=Upload.State.READY).exists()):
                raise Refused(
                    f"The docs of “{question.id}”, {path}, hold no file that could be read. "
                    f"Give their path relative to {selection.source.path}."
                )
            collections[path] = collection
    return collections
