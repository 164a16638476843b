"""The paper's analyses, step by step: key points, novelty, and how much of the final report is in hand."""

from collections.abc import Sequence
from typing import Any

from pydantic import Field

from research.drafts.draft import Draft, Sentence
from research.evaluation.figures import average
from research.evaluation.judge import Judge
from research.evidence.facts import Finding
from research.method.replies import Reply
from research.text.words import terms

_RECOGNISED = 0.6  # of a sentence's terms

Step = dict[str, Any]


class Point(Reply):
    point: str
    new: bool


class KeyPoints(Reply):
    question: list[Point] = Field(json_schema_extra={"maxItems": 4})
    answer: list[Point] = Field(json_schema_extra={"maxItems": 12})


def key_points(findings: Sequence[Finding], judge: Judge) -> list[Step]:
    """One call a step. Each prompt only adds to the one before, so a provider's cache holds most of it."""
    earlier: list[dict[str, list[str]]] = []
    steps = []
    for finding in findings:
        shown: dict[str, Any] = {"earlier": earlier, "question": finding.question, "answer": finding.answer}
        reply = judge.ask("key_points", KeyPoints, tokens=500, **shown) or {"question": [], "answer": []}
        asked = _new(reply["question"], [point for step in earlier for point in step["asked"]])
        found = _new(reply["answer"] if finding.facts else [], [point for step in earlier for point in step["found"]])
        earlier.append({"asked": asked, "found": found})
        steps.append(
            {
                "question_points": sum(len(step["asked"]) for step in earlier),
                "answer_points": sum(len(step["found"]) for step in earlier),
                "novelty": len(asked) / len(reply["question"]) if reply["question"] else None,
            }
            | earlier[-1]
        )
    return steps


def _new(points: list[dict[str, Any]], known: list[str]) -> list[str]:
    """The judge sees through rewording. Code overrules it on a plain repeat, and where there is nothing to repeat."""
    seen = set(map(terms, known))
    fresh = {terms(point["point"]): point["point"] for point in points if point["new"] or not known}
    return [point for gist, point in fresh.items() if gist and gist not in seen]


def coverage(findings: Sequence[Finding], report: Draft) -> list[float | None]:
    """After each step, the share of the report's sentences that the answers so far supply."""
    claims = report.claims
    ever_found = {quote for finding in findings for fact in finding.facts for quote in fact.cites}
    quotes: set[str] = set()
    words: set[str] = set()
    supplied: set[str] = set()

    def is_supplied(claim: Sentence) -> bool:
        if claim.premises:
            return supplied.issuperset(claim.premises)
        if claim.is_grounded:  # one that rests on the brief alone owes nothing to the answers
            return bool(needed := ever_found.intersection(claim.cites)) and needed <= quotes
        return bool(own := terms(claim.text)) and len(own & words) >= _RECOGNISED * len(own)

    shares = []
    for finding in findings:
        quotes.update(quote for fact in finding.facts for quote in fact.cites)
        words |= terms(finding.answer)
        while fresh := {claim.id for claim in claims if claim.id not in supplied and is_supplied(claim)}:
            supplied |= fresh
        shares.append(len(supplied) / len(claims) if claims else None)
    return shares


def by_step(runs: list[list[Step]]) -> list[Step]:
    """Means over runs. One that has ended keeps its last totals, and has no say in novelty."""
    runs = [steps for steps in runs if steps]
    means = []
    for index in range(max(map(len, runs), default=0)):
        latest = [steps[min(index, len(steps) - 1)] for steps in runs]
        means.append(
            {
                "step": index + 1,
                **average("question_points", (step["question_points"] for step in latest), 0),
                **average("answer_points", (step["answer_points"] for step in latest), 0),
                **average("novelty", (steps[index]["novelty"] for steps in runs if index < len(steps)), 0, 1),
                **average("coverage", (step["coverage"] for step in latest), 0, 1),
            }
        )
    return means
