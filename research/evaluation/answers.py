"""How often short answers are right, and whether the passages that hold them were read."""

from functools import cached_property
from itertools import combinations
from typing import Any

from pydantic import Field

from research.drafts.draft import SUMMARY_ID
from research.engine.endpoints import configured_endpoints
from research.evaluation.figures import average, calibration_error, lead, share
from research.evaluation.judge import Judge
from research.evaluation.matching import gaia_match, settle
from research.evaluation.questions import Question
from research.evaluation.reading import stretches_read
from research.evaluation.study import Item, Study
from research.evaluation.trials import Trial
from research.method.replies import Reply
from research.models import Query
from research.text.inline import plain

_WITHHELD = "?"  # the gold answer in GAIA's test split


class Correctness(Reply):
    reason: str = ""
    correct: bool


class Confidence(Reply):
    confidence: int = Field(ge=0, le=100)


class AnswerStudy(Study):
    kind = "answers"

    @cached_property
    def writer(self) -> Judge:
        return Judge(configured_endpoints(), self.judge.announce)

    def measure(self, question: Question) -> Item:
        return super().measure(question) | {"gold": question.answer, "level": question.level or None}

    def score(self, question: Question, arm: str, trial: Trial) -> dict[str, Any]:
        query = None if trial.failure else trial.query
        answer = (query.answer or None) if query else None
        scored: dict[str, Any] = {"answer": answer, "reasoning": _reasoning(query) if query and answer else ""}
        if self.selection.source.format == "hle":
            scored["confidence"] = self._confidence(question, **scored)
        return scored | self._verdict(question, answer, bool(trial.failure)) | _gold_read(question, trial.query)

    def _verdict(self, question: Question, answer: str | None, has_failed: bool) -> dict[str, Any]:
        gold, file_format = question.answer, self.selection.source.format
        if file_format == "gaia" and gold in (_WITHHELD, None):
            return {"correct": None, "by": None}
        if has_failed or answer is None or gold is None:
            return {"correct": not has_failed and answer is None and gold is None, "by": "code"}
        if file_format == "gaia":
            return {"correct": gaia_match(answer, gold), "by": "code"}
        # In HLE's formulas, case and punctuation carry meaning.
        settled = (answer == gold or None) if file_format == "hle" else settle(answer, gold)
        if settled is not None:
            return {"correct": settled, "by": "code"}
        ruling = self.judge.ask(
            "correct", Correctness, tokens=120, question=question.question, gold=gold, answer=answer
        )
        return ruling | {"by": "judge"} if ruling else {"correct": False, "by": "nobody"}

    def _confidence(self, question: Question, answer: str | None, reasoning: str) -> float | None:
        """The writer's own, asked for after the run and without sight of the gold answer."""
        if answer is None:
            return 0
        shown: dict[str, Any] = {"question": question.question, "answer": answer, "reasoning": reasoning}
        reply = self.writer.ask("confidence", Confidence, tokens=40, **shown)
        return reply["confidence"] / 100 if reply else None

    def summarise(self, items: list[Item], arm: str) -> dict[str, Any]:
        runs = [item["arms"][arm] | {"gold": item["gold"], "level": item["level"]} for item in items]
        scored = [run for run in runs if run["correct"] is not None]
        answerable = [run for run in scored if run["gold"] is not None]
        unanswerable = [run for run in scored if run["gold"] is None]
        confident = [(run["confidence"], run["correct"]) for run in scored if run.get("confidence") is not None]
        levels = sorted({run["level"] for run in scored if run["level"]})
        return {
            **share("accuracy", (run["correct"] for run in scored)),
            **share("accuracy_by_code", (run["correct"] and run["by"] == "code" for run in scored)),
            "answerable": _tally(answerable) | {"not_found": sum(map(_says_not_found, answerable))},
            "unanswerable": _tally(unanswerable),
            "levels": {level: _tally([run for run in scored if run["level"] == level]) for level in levels},
            **average("gold_recall", (run["gold_recall"] for run in runs), 0, 1),
            **share("all_gold_found", (run["all_gold_found"] for run in runs)),
            "calibration_error": calibration_error(confident),
        }

    def results(self, items: list[Item]) -> dict[str, Any]:
        differences = [_difference(items, arm, lower) for lower, arm in combinations(self.arms, 2)]
        return super().results(items) | {"differences": differences}


def _reasoning(query: Query) -> str:
    summary = query.latest.draft.section(SUMMARY_ID) if query.latest else None
    return " ".join(plain(claim.text) for claim in summary.claims) if summary else ""


def _gold_read(question: Question, query: Query | None) -> dict[str, Any]:
    """A gold passage counts if a search handed it to the model to read, not if it was merely ranked."""
    if not question.gold_ids:
        return {"gold_recall": None, "all_gold_found": None}
    addresses = _addresses_read(query) if query else []
    gold = set(question.gold_ids)
    missed = sorted(one for one in gold if not any(url == one or url.endswith(f"#{one}") for url in addresses))
    return {"gold_recall": 1 - len(missed) / len(gold), "all_gold_found": not missed, "gold_missed": missed}


def _addresses_read(query: Query) -> list[str]:
    return list(query.sources.filter(pk__in=stretches_read(query)).values_list("url", flat=True))


def _says_not_found(run: dict[str, Any]) -> bool:
    return run["answer"] is None and run["status"] != "failed"


def _tally(runs: list[dict[str, Any]]) -> dict[str, Any]:
    outcomes = [run["correct"] for run in runs]
    return {"questions": len(outcomes), "right": sum(outcomes)} | share("accuracy", outcomes)


def _difference(items: list[Item], arm: str, lower: str) -> dict[str, Any]:
    pairs = [(item["arms"][arm]["correct"], item["arms"][lower]["correct"]) for item in items]
    return {"arm": arm, "against": lower} | lead("accuracy", [pair for pair in pairs if None not in pair])
