"""Which of two reports a judge prefers, by the paper's side-by-side or by DeepConsult's protocol.

Levels and gaps are signed: above 0, the candidate is ahead of the baseline.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Literal

from pydantic import Field

from research.evaluation.figures import average, share
from research.evaluation.judge import Judge
from research.method.replies import Reply

PROTOCOLS = ("side-by-side", "deepconsult")
DIMENSIONS = ("instruction_following", "comprehensiveness", "completeness", "writing_quality")
LEVELS = {
    -3: "much worse",
    -2: "worse",
    -1: "slightly worse",
    0: "about the same",
    1: "slightly better",
    2: "better",
    3: "much better",
}
_LEVEL_OF = {(1, 1): 3, (1, 0): 2, (0, 1): 2, (1, -1): 1, (0, 0): 0}  # by the lead in helpfulness and comprehensiveness
_TOWARDS_B = {"A": -1, "same": 0, "B": 1}
_TARGET = r"\((?:[^()\s]|\([^()\s]*\))*\)"
_CITING_LINK = re.compile(rf" ?(?:\((?:\[[^\]\n]*\]{_TARGET}[ ,;]*)+\)|\[(?:\d+|\[\d[^\]\n]*\])\]{_TARGET})")
_LINK = re.compile(rf"!?\[([^\]\n]*)\]{_TARGET}")
_ADDRESS = re.compile(r"[ \t]*[(<]?https?://[^\s)>]*[/\w][)>]?")

Verdict = dict[str, Any]


class SideBySide(Reply):
    reason: str = ""
    more_helpful: Literal["A", "B", "same"]
    more_comprehensive: Literal["A", "B", "same"]


class Choice(Reply):
    better: Literal["A", "B"]
    gap: int = Field(ge=0, le=5)


class Choices(Reply):
    reason: str = ""
    instruction_following: Choice
    comprehensiveness: Choice
    completeness: Choice
    writing_quality: Choice


def sign(number: float) -> int:
    return (number > 0) - (number < 0)


def unlinked(report: str) -> str:
    """A link that only cites goes whole; any other leaves its words."""
    return _ADDRESS.sub("", _LINK.sub(r"\1", _CITING_LINK.sub("", report))).strip()


@dataclass(frozen=True)
class Referee:
    judge: Judge
    protocols: Sequence[str] = PROTOCOLS[:1]
    repeats: int = 3  # of DeepConsult's question, in each order

    def compare(self, question: str, baseline: str, candidate: str) -> dict[str, Verdict | None]:
        """By protocol; None where the judge failed in either order. A missing report loses by the widest margin."""
        ways = {"side-by-side": self._side_by_side, "deepconsult": self._deepconsult}
        return {name: ways[name](question, unlinked(baseline), unlinked(candidate)) for name in self.protocols}

    def _side_by_side(self, question: str, baseline: str, candidate: str) -> Verdict | None:
        if not (baseline and candidate):
            return _at_level(3 * (bool(candidate) - bool(baseline)))
        orders = self._in_both_orders("side_by_side", SideBySide, 1, question, baseline, candidate)
        if not orders:
            return None
        leads = [
            (side * _TOWARDS_B[r["more_helpful"]], side * _TOWARDS_B[r["more_comprehensive"]]) for side, r in orders
        ]
        # A lead that flips with the order is only the judge's liking for a position, and cancels out.
        level = _level(*(sign(sum(votes)) for votes in zip(*leads, strict=True)))
        first, second = (_level(*lead) for lead in leads)
        reasons = [reply["reason"] for _, reply in orders]
        return _at_level(level) | {"orders_agree": sign(first) == sign(second), "reasons": reasons}

    def _deepconsult(self, question: str, baseline: str, candidate: str) -> Verdict | None:
        if not (baseline and candidate):
            return _tallied({name: [(bool(candidate) - bool(baseline), 5)] for name in DIMENSIONS})
        orders = self._in_both_orders("deepconsult", Choices, self.repeats, question, baseline, candidate)
        if not orders:
            return None
        return _tallied(
            {
                name: [(side * _TOWARDS_B[r[name]["better"]], r[name]["gap"]) for side, r in orders]
                for name in DIMENSIONS
            }
        )

    def _in_both_orders(
        self, task: str, shape: type[Reply], repeats: int, question: str, baseline: str, candidate: str
    ) -> list[tuple[int, dict[str, Any]]]:
        """Replies with 1 where the candidate was B, and -1 where it was A. Both orders get the same number."""
        orders = []
        for side, first, second in ((1, baseline, candidate), (-1, candidate, baseline)):
            texts: dict[str, Any] = {"question": question, "first": first, "second": second}
            replies = (self.judge.ask(task, shape, tokens=300, trial=trial, **texts) for trial in range(repeats))
            orders.append([(side, reply) for reply in replies if reply])
        return [reply for both in zip(*orders, strict=False) for reply in both]


def _level(helpful: int, comprehensive: int) -> int:
    ahead = _LEVEL_OF.get((helpful, comprehensive))
    return -_LEVEL_OF[-helpful, -comprehensive] if ahead is None else ahead


def _at_level(level: int) -> Verdict:
    return {"outcome": sign(level), "score": level, "level": LEVELS[level]}


def _tallied(votes: dict[str, list[tuple[int, int]]]) -> Verdict:
    dimensions = {
        name: {"outcome": sign(sum(side for side, _ in own)), "score": 5 + fmean(side * gap for side, gap in own)}
        for name, own in votes.items()
    }
    outcome = sign(sum(dimension["outcome"] for dimension in dimensions.values()))
    return {"outcome": outcome, "score": fmean(one["score"] for one in dimensions.values()), "dimensions": dimensions}


def summarise_verdicts(protocol: str, verdicts: list[Verdict | None]) -> dict[str, Any]:
    judged = [verdict for verdict in verdicts if verdict]
    summary: dict[str, Any] = {"protocol": protocol, "unjudged": len(verdicts) - len(judged)}
    if protocol == "deepconsult":
        dimensions = {name: _standing([one["dimensions"][name] for one in judged], 0, 10) for name in DIMENSIONS}
        return summary | _standing(judged, 0, 10) | {"dimensions": dimensions}
    levels = {name: sum(verdict["score"] == level for verdict in judged) for level, name in LEVELS.items()}
    steady = share("orders_agree", (verdict.get("orders_agree") for verdict in judged))
    return summary | _standing(judged, -3, 3) | {"levels": levels} | steady


def _standing(verdicts: list[Verdict], least: int, most: int) -> dict[str, Any]:
    outcomes = [verdict["outcome"] for verdict in verdicts]
    return {
        "wins": outcomes.count(1),
        "ties": outcomes.count(0),
        "losses": outcomes.count(-1),
        **share("win_rate", (outcome > 0 for outcome in outcomes)),
        **average("score", (verdict["score"] for verdict in verdicts), least, most),
    }
