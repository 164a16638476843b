"""Marks a report against its brief: the key points, the traps, the form asked for, and repeats."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import Field, create_model

from research.evaluation.figures import share
from research.evaluation.judge import Judge
from research.evaluation.questions import Question
from research.evaluation.reading import sources_quoting
from research.method.replies import Reply
from research.models import Query

Marks = dict[str, Any]
_TOKENS_A_RULING = 120
_TOKENS_FOR_REPEATS = 800


class PointRuling(Reply):
    number: int
    reason: str = ""
    verdict: Literal["made", "partly", "not"]


class TrapRuling(Reply):
    number: int
    reason: str = ""
    stated: bool


class FormRuling(Reply):
    number: int
    reason: str = ""
    delivered: bool


def mark(brief: Question, query: Query | None, report: str | None, judge: Judge | None) -> Marks:
    """Without a judge, only what code can tell. A ruling is None where there is none."""
    quotes = [point.quote for point in brief.points]
    sources = sources_quoting(query, quotes) if query else [[] for _ in quotes]
    reply = (_ask(brief, report, judge) if report else _for_no_report(brief)) if judge else None

    def ruling(part: str, index: int, field: str) -> Marks:
        own: Marks = next((one for one in (reply or {}).get(part, ()) if one["number"] == index + 1), {})
        return {field: own.get(field), "reason": own.get("reason", "")}

    marks = {
        "points": [
            point.model_dump()
            | {"read": bool(sources[n]) if point.quote else None, "read_in": sources[n]}
            | ruling("points", n, "verdict")
            for n, point in enumerate(brief.points)
        ],
        "traps": [{"trap": trap} | ruling("traps", n, "stated") for n, trap in enumerate(brief.traps)],
        "form": [{"item": item} | ruling("form", n, "delivered") for n, item in enumerate(brief.form)],
        "repeats": reply["repeats"] if reply else None,
    }
    return summarise_marks([marks]) | marks


def summarise_marks(runs: Sequence[Marks]) -> Marks:
    """Every point weighs the same, whichever brief it is from."""
    points, traps, form = ([one for run in runs for one in run.get(part, ())] for part in ("points", "traps", "form"))
    verdicts = [point["verdict"] for point in points if point["verdict"]]
    stated = [trap["stated"] for trap in traps if trap["stated"] is not None]
    repeats = [len(run["repeats"]) for run in runs if run.get("repeats") is not None]
    return {
        **share("points_read", (point["read"] for point in points)),
        **share("points_made", (verdict == "made" for verdict in verdicts)),
        **share("points_partly", (verdict == "partly" for verdict in verdicts)),
        "points_unjudged": len(points) - len(verdicts),
        "traps_stated": sum(stated) if stated else None,
        **share("form_delivered", (item["delivered"] for item in form)),
        "said_twice": sum(repeats) if repeats else None,
    }


def _ask(brief: Question, report: str, judge: Judge) -> Marks | None:
    def one_each(ruling: Any, items: Sequence[object]) -> Any:
        return list[ruling], Field(min_length=len(items), max_length=len(items))

    # A reply that leaves an item out is asked for again, where it would otherwise shrink the denominator.
    shape = create_model(
        "Marks",
        __base__=Reply,
        points=one_each(PointRuling, brief.points),
        traps=one_each(TrapRuling, brief.traps),
        form=one_each(FormRuling, brief.form),
        repeats=(list[str], ...),
    )
    tokens = _TOKENS_FOR_REPEATS + _TOKENS_A_RULING * (len(brief.points) + len(brief.traps) + len(brief.form))
    return judge.ask("mark", shape, tokens=tokens, brief=brief, report=report)


def _for_no_report(brief: Question) -> Marks:
    return {
        "points": [{"number": n + 1, "verdict": "not"} for n in range(len(brief.points))],
        "form": [{"number": n + 1, "delivered": False} for n in range(len(brief.form))],
        "repeats": None,
    }
