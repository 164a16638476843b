"""Rates each arm's reports, checks their citations, traces their steps, and sets them side by side."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from pydantic import Field

from research.drafts.draft import Draft, State
from research.drafts.write import write_blocks
from research.evaluation.analyses import by_step, coverage, key_points
from research.evaluation.citations import check_citations
from research.evaluation.figures import average, share
from research.evaluation.marking import mark, summarise_marks
from research.evaluation.output import write_run
from research.evaluation.preference import Referee, summarise_verdicts
from research.evaluation.questions import Question
from research.evaluation.study import Item, Study
from research.evaluation.trials import Trial
from research.exports.markdown import write_markdown
from research.exports.report import Report
from research.method.replies import Reply
from research.models import Query
from research.reports.as_json import run_as_json
from research.reports.building import build_report
from research.text.words import count_words

MEASURES = ("ratings", "citations", "analyses", "points")
BASELINE, PREVIOUS, NOBODY = "baseline", "previous", "none"
_LOWEST_RATINGS = {"helpfulness": 1, "comprehensiveness": 1}


class Rating(Reply):
    faults: str = ""
    helpfulness: int = Field(ge=1, le=5)
    omissions: str = ""
    comprehensiveness: int = Field(ge=1, le=5)


@dataclass
class ReportStudy(Study):
    kind = "reports"

    referee: Referee
    against: str = PREVIOUS  # an arm, or BASELINE, PREVIOUS or NOBODY
    measures: Collection[str] = MEASURES
    folder: Path | None = None  # where each run and its report are left

    @property
    def matches(self) -> list[tuple[str, str]]:
        """Each arm with what it is compared against."""
        if self.against == PREVIOUS:
            return [(arm, lower) for lower, arm in pairwise(self.arms)]
        return [(arm, self.against) for arm in self.arms if self.against not in (arm, NOBODY)]

    def measure(self, question: Question) -> Item:
        item = super().measure(question)
        texts = {arm: run.pop("prose") for arm, run in item["arms"].items()}
        texts[BASELINE] = item["baseline_answer"] = question.baseline_answer or question.answer or ""
        for arm, other in self.matches:
            if other != BASELINE or texts[BASELINE]:
                item["arms"][arm]["verdicts"] = self.referee.compare(question.question, texts[other], texts[arm])
        return item

    def score(self, question: Question, arm: str, trial: Trial) -> dict[str, Any]:
        """A run with no report gets the lowest ratings, makes no point, and loses side by side."""
        query = trial.query
        report = build_report(query, query.report) if query and query.report else None
        article = _article(query, report) if query and report else None
        if query and self.folder:  # before the judge, who may be slow or down
            write_run(self.folder, question.id, arm, run_as_json(query, None), article)
        scored: dict[str, Any] = {"report": article, "prose": ""}
        if question.is_marked:
            scored |= mark(question, query, article, self.judge if "points" in self.measures else None)
        if query and report:
            return scored | self._judged(question, query, report)
        return scored | (_LOWEST_RATINGS if "ratings" in self.measures else {})

    def _judged(self, question: Question, query: Query, report: Report) -> dict[str, Any]:
        prose = _prose(report.draft)
        scored: dict[str, Any] = {"prose": prose, "words": count_words(prose)}
        if "ratings" in self.measures:
            scored |= self.judge.ask("rate", Rating, tokens=300, question=question.question, report=prose) or {}
        if "citations" in self.measures:
            batch = self.trials.options.check_batch if self.judge.endpoints else 1
            scored["citations"] = check_citations(report, self.judge, batch)
        if "analyses" in self.measures:
            findings = [pair.finding for pair in query.qa_pairs.all()]
            steps = zip(key_points(findings, self.judge), coverage(findings, report.draft), strict=True)
            scored["steps"] = [points | {"coverage": covered} for points, covered in steps]
        return scored

    def summarise(self, items: list[Item], arm: str) -> dict[str, Any]:
        runs = [item["arms"][arm] for item in items]
        rulings = [citation["supported"] for run in runs for citation in run.get("citations", ())]
        return {
            "reports": sum(run["report"] is not None for run in runs),
            **average("helpfulness", (run.get("helpfulness") for run in runs), 1, 5),
            **average("comprehensiveness", (run.get("comprehensiveness") for run in runs), 1, 5),
            **share("citation_accuracy", rulings),
            "citations": len(rulings) - rulings.count(None),
            "citations_unjudged": rulings.count(None),
            **average("words", (run.get("words") for run in runs), 0),
            **summarise_marks(runs),
            "steps": by_step([run.get("steps", []) for run in runs]),
        }

    def results(self, items: list[Item]) -> dict[str, Any]:
        def comparison(arm: str, other: str, protocol: str) -> dict[str, Any]:
            compared = [run["verdicts"][protocol] for item in items if "verdicts" in (run := item["arms"][arm])]
            return {"arm": arm, "against": other} | summarise_verdicts(protocol, compared)

        comparisons = [comparison(*match, protocol) for protocol in self.referee.protocols for match in self.matches]
        return super().results(items) | {"comparisons": comparisons}


def _prose(draft: Draft) -> str:
    """What the judge reads. Citations and the marks of sentence states would tell it the arm."""
    sections = (f"## {section.title}\n\n{write_blocks(section.blocks)}" for section in draft.sections if section.claims)
    return "\n\n".join(sections)


def _article(query: Query, report: Report) -> str:
    """The Markdown export. Where the check only records, as in the published method, it leaves no marks either."""
    if not query.current_pass.options.enforce:
        unmarked = report.draft.map_claims(lambda claim: replace(claim, state=State.SUPPORTED, rivals=()))
        report = replace(report, draft=unmarked)
    return write_markdown(report)
