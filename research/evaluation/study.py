"""What the evaluations of answers and of reports share: each question goes through every arm."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from research.engine.endpoints import configured_endpoints
from research.evaluation.judge import Judge, model_name
from research.evaluation.questions import Question
from research.evaluation.selection import Selection, attachment_of, documents_of
from research.evaluation.trials import COUNTED, Trial, Trials

Item = dict[str, Any]


@dataclass
class Study(ABC):
    kind: ClassVar[str]

    selection: Selection
    arms: Sequence[str]
    trials: Trials
    judge: Judge

    def measure(self, question: Question) -> Item:
        arms, source = {}, self.selection.source
        for arm in self.arms:
            trial = self.trials.run(
                question.question, arm, attachment_of(source, question), documents_of(source, question)
            )
            arms[arm] = trial.summary | self.score(question, arm, trial)
        return {"id": question.id, "question": question.question, "arms": arms}

    @abstractmethod
    def score(self, question: Question, arm: str, trial: Trial) -> dict[str, Any]: ...

    @abstractmethod
    def summarise(self, items: list[Item], arm: str) -> dict[str, Any]: ...

    def results(self, items: list[Item]) -> dict[str, Any]:
        """`items` are the questions that every arm has finished, so the arms are always compared on the same ones."""
        return {
            "kind": self.kind,
            "file": self.selection.source.path.name,
            "format": self.selection.source.format,
            "model": model_name(configured_endpoints()),
            "judge": self.judge.name,
            "options": self.trials.options.model_dump(mode="json"),
            "web": self.trials.web and not all(question.docs for question in self.selection.questions),
            "documents": [one.name for one in (*self.trials.collections, *self.trials.own_documents.values())],
            "planned": len(self.selection.questions),
            "questions": len(items),
            "skipped": dict(self.selection.skipped),
            "arms": {arm: self.summarise(items, arm) | _spending(items, arm) for arm in self.arms},
            "judge_usage": self.judge.usage,
            "items": items,
        }


def _spending(items: list[Item], arm: str) -> dict[str, Any]:
    runs = [item["arms"][arm] for item in items]
    totals = {name: round(sum(run[name] for run in runs), 4) for name in COUNTED}
    failed = sum(run["status"] == "failed" for run in runs)
    return {
        "questions": len(runs),
        "failed": failed,
        "tokens": totals["input_tokens"] + totals["output_tokens"],
    } | totals
