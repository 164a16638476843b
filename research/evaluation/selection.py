"""Picks the questions to run, and counts those that have to be left out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from research.documents.disk import load
from research.evaluation.judge import Judge
from research.evaluation.questions import Question, QuestionFile
from research.method.replies import Reply
from research.refusal import Refused
from research.sources.readers import read_isolated
from research.sources.reading import Unreadable


class NeedsSearch(Reply):
    needs_search: bool


@dataclass
class Selection:
    source: QuestionFile
    questions: list[Question] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)  # by reason


def select(source: QuestionFile, offset: int = 0, limit: int | None = None, sifter: Judge | None = None) -> Selection:
    """`offset` and `limit` count usable questions. A `sifter` keeps those that need a search."""
    selection = Selection(source)

    def usable() -> Iterator[Question]:
        for question in source.questions:
            if reason := _obstacle(source, question) or (sifter and _why_no_search(question, sifter)):
                selection.skipped[reason] += 1
            else:
                yield question

    selection.questions = list(islice(usable(), offset, limit and offset + limit))
    if not selection.questions:
        skipped = "".join(f", {count} skipped ({reason})" for reason, count in selection.skipped.items())
        raise Refused(
            f"No question of {source.path} is left: it has {len(source.questions)}{skipped}, and --offset is {offset}."
        )
    return selection


def only(source: QuestionFile, ids: Sequence[str]) -> QuestionFile:
    """With no ids, all of it."""
    known = [str(question.id) for question in source.questions]
    if unknown := [one for one in ids if one not in known]:
        raise Refused(f"{source.path} has no question with the id “{unknown[0]}”. Its first: {', '.join(known[:10])}.")
    return replace(source, questions=[one for one in source.questions if not ids or str(one.id) in ids])


def documents_of(source: QuestionFile, question: Question) -> Path | None:
    return (source.path.expanduser().parent / question.docs).resolve() if question.docs else None


def require_unseen_marks(selection: Selection, common: Iterable[Path], results: Path) -> None:
    """The questions and the results both hold the key points, so no run may have either among its documents."""
    marked = [question for question in selection.questions if question.is_marked]
    for docs in {path for one in marked for path in ([documents_of(selection.source, one)] if one.docs else common)}:
        for secret in (selection.source.path, results):
            if docs and secret.expanduser().resolve().is_relative_to(docs.expanduser().resolve()):
                raise Refused(f"{secret} lies within {docs}, so research would read the key points. Keep it elsewhere.")


def attachment_of(source: QuestionFile, question: Question) -> Path | None:
    """It lies beside the questions. A data set cannot name a file elsewhere, and so have it sent to a model."""
    return source.path.expanduser().parent / Path(question.file_name).name if question.file_name else None


def _obstacle(source: QuestionFile, question: Question) -> str:
    if question.image:
        return "needs an image"
    if file := attachment_of(source, question):
        if not file.is_file():
            return "attachment is missing"
        try:
            read_isolated(load(file), file.name)
        except Unreadable:
            return f"attachment cannot be read: {file.suffix.lower()}"
    return ""


def _why_no_search(question: Question, sifter: Judge) -> str:
    reply = sifter.ask("needs_search", NeedsSearch, tokens=40, question=question.question)
    if reply is None:
        return "the judge could not sort it"
    return "" if reply["needs_search"] else "needs only reasoning"
