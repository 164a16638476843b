"""Questions in Redraft's own format or in a benchmark's, told apart by their columns."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, field_validator

from research.evaluation.datasets import as_row
from research.evaluation.records import Record, read_records
from research.refusal import Refused

Format = Literal["questions", "gaia", "hle", "deepresearch-bench", "deepconsult"]

_OTHER_NAMES = {
    "task_id": "id",
    "query": "question",
    "prompt": "question",
    "final_answer": "answer",
    "article": "baseline_answer",
}
_TELLING_COLUMNS: dict[str, Format] = {
    "final_answer": "gaia",
    "image": "hle",
    "answer_type": "hle",
    "prompt": "deepresearch-bench",
    "query": "deepconsult",
    "baseline_answer": "deepconsult",
}
_BRIEF_COLUMNS = ("docs", "points", "traps", "form")


class KeyPoint(BaseModel):
    point: str
    file: str = ""
    quote: str = ""


class Question(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    question: str
    id: int | str = ""
    answer: str | None = None
    gold_ids: list[str] = []
    baseline_answer: str = ""
    level: str = ""
    file_name: str = ""
    image: bool = False
    docs: str = ""  # a file or folder, relative to the questions
    points: list[KeyPoint] = []
    traps: list[str] = []
    form: list[str] = []

    @property
    def is_marked(self) -> bool:
        return bool(self.points or self.traps or self.form)

    @field_validator("image", mode="before")
    @classmethod
    def _is_there(cls, value: Any) -> bool:
        return bool(value)

    @field_validator("answer", mode="before")
    @classmethod
    def _as_yes_or_no(cls, value: Any) -> Any:
        return ("yes" if value else "no") if isinstance(value, bool) else value


@dataclass(frozen=True)
class QuestionFile:
    path: Path
    format: Format
    questions: list[Question]


def read_questions(path: Path, *, with_answers: bool = False) -> QuestionFile:
    own = [name for name in Question.model_fields if not (with_answers and name in _BRIEF_COLUMNS)]
    records = read_records(path, [*own, *_OTHER_NAMES, *_TELLING_COLUMNS])
    questions: dict[str, Question] = {}
    for number, record in enumerate(records, 1):
        question = _question(record, number, with_answers)
        if questions.setdefault(str(question.id), question) is not question:
            raise Refused(f"{record.place}: the id “{question.id}” is used twice. Give each question its own.")
    columns = {name for record in records for name in record.fields}
    told = (
        kind for name, kind in _TELLING_COLUMNS.items() if name in columns and _OTHER_NAMES.get(name) not in columns
    )
    return QuestionFile(path, next(told, "questions"), list(questions.values()))


def _question(record: Record, number: int, with_answers: bool) -> Question:
    fields = {_OTHER_NAMES.get(name, name): value for name, value in record.fields.items()} | record.fields
    if with_answers and "answer" not in fields:
        raise Refused(
            f"{record.place} has no answer. Give one, or null if there is none to find. "
            "For open questions, use `redraft evaluate reports`."
        )
    filled = {name: value for name, value in fields.items() if value is not None}
    return as_row(Record(record.place, {"id": number} | filled), Question)
