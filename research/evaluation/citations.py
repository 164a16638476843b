"""Citation accuracy: for each statement and each source that it cites, whether a judge finds it supported."""

from itertools import groupby
from typing import Any, NamedTuple

from research.drafts.draft import Block, Sentence
from research.evaluation.judge import Judge
from research.exports.report import Report
from research.method.steps.plain_check import Rulings
from research.text.inline import plain


class Citation(NamedTuple):
    statement: str
    number: int
    title: str
    quotes: str
    is_shared: bool  # the statement cites other sources too


def check_citations(report: Report, judge: Judge, batch: int) -> list[dict[str, Any]]:
    """The run's own verdicts play no part. `supported` is None where the judge gave no ruling."""
    citations = [
        citation
        for block in report.draft.blocks
        for claim in block.claims
        for citation in _citations(report, block, claim)
    ]
    return [row for start in range(0, len(citations), batch) for row in _ruled(citations[start : start + batch], judge)]


def _citations(report: Report, block: Block, claim: Sentence) -> list[Citation]:
    statement = plain(claim.text)
    if block.kind == "table":
        statement = f"{statement} (a table's row under: {plain(block.sentences[0].text)})"
    quotes = sorted((report.quotes[quote_id] for quote_id in claim.cites), key=lambda quote: quote.reference.number)
    sources = [list(own) for _, own in groupby(quotes, lambda quote: quote.reference.number)]
    return [
        Citation(
            statement,
            own[0].reference.number,
            own[0].reference.title,
            " … ".join(dict.fromkeys(" ".join(quote.text.split()) for quote in own)),
            len(sources) > 1,
        )
        for own in sources
    ]


def _ruled(cases: list[Citation], judge: Judge) -> list[dict[str, Any]]:
    reply = judge.ask("citations", Rulings, tokens=60 + 80 * len(cases), count=len(cases), cases=cases)
    rulings = {ruling["case"]: ruling for ruling in reply["rulings"]} if reply else {}
    return [
        {"statement": case.statement, "source": case.number}
        | {"supported": rulings.get(n, {}).get("verdict"), "reason": rulings.get(n, {}).get("reason", "")}
        for n, case in enumerate(cases, 1)
    ]
