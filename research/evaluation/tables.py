"""An evaluation's results as tables of text, for the terminal and the page alike."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

Figures = dict[str, Any]
Cell = Callable[[Figures], str]
NONE = "–"
BY_STEP = {
    "question_points": ("Key points in questions", ".1f"),
    "answer_points": ("Key points in answers", ".1f"),
    "novelty": ("Novelty of the question", ".0%"),
    "coverage": ("Coverage of the final report", ".0%"),
}


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]


def tables_of(results: Figures) -> list[Table]:
    tables = {"answers": _answers, "reports": _reports, "compare": _comparisons}[results["kind"]](results)
    return [table for table in tables if table.rows and len(table.header) > 1]


def shown(figures: Figures, name: str, form: str = ".1%") -> str:
    value, interval = figures.get(name), figures.get(f"{name}_interval")
    if value is None:
        return NONE
    ends = f" ({interval[0]:{form}} to {interval[1]:{form}})".replace("%", "") if interval else ""
    return f"{value:{form}}{ends}"


def match_of(comparison: Figures) -> str:
    return f"{comparison['arm']} against {comparison['against']}"


def _figure(name: str, form: str = ".1%") -> Cell:
    return lambda figures: shown(figures, name, form)


def _each(name: str, form: str = ",.0f") -> Cell:
    return lambda arm: format(arm[name] / arm["questions"], form) if arm["questions"] else NONE


def _right(tally: Figures) -> str:
    return f"{tally['right']} of {tally['questions']}" if tally["questions"] else NONE


def _table(title: str, first: str, subjects: dict[str, Figures], columns: dict[str, Cell]) -> Table:
    """A column with nothing in it is left out."""
    cells = {heading: [cell(figures) for figures in subjects.values()] for heading, cell in columns.items()}
    filled = {heading: column for heading, column in cells.items() if set(column) != {NONE}}
    return Table(title, [first, *filled], [list(row) for row in zip(subjects, *filled.values(), strict=True)])


def _spending(arms: dict[str, Figures]) -> Table:
    columns = {
        "Failed runs": _figure("failed", "d"),
        "Calls": _each("calls", ",.1f"),
        "Searches": _each("searches", ",.1f"),
        "Input tokens": _each("input_tokens"),
        "Output tokens": _each("output_tokens"),
        "Seconds": _each("seconds"),
        "Cost": lambda arm: _each("cost", ",.3f")(arm) if arm["cost"] else NONE,
    }
    return _table("Failures, and the mean use of a run", "Arm", arms, columns)


def _answers(results: Figures) -> Iterator[Table]:
    arms = results["arms"]
    overall = {
        "Right": _figure("accuracy"),
        "By code alone": _figure("accuracy_by_code"),
        "Gold recall": _figure("gold_recall"),
        "All gold found": _figure("all_gold_found"),
        "Calibration error": _figure("calibration_error"),
    }
    yield _table("Answers", "Arm", arms, overall)
    kinds: dict[str, Cell] = {
        "Answerable: right": lambda arm: _right(arm["answerable"]),
        "Answerable: “not found”": lambda arm: _right(arm["answerable"] | {"right": arm["answerable"]["not_found"]}),
        "Unanswerable: “not found”": lambda arm: _right(arm["unanswerable"]),
    }
    for level in next(iter(arms.values()))["levels"]:
        kinds[f"Level {level}: right"] = _level(level)
    yield _table("By kind of question", "Arm", arms, kinds)
    pairs = {match_of(pair): pair for pair in results["differences"]}
    yield _table("Differences on the same questions", "Arms", pairs, {"Right": _figure("accuracy", "+.1%")})
    yield _spending(arms)


def _level(level: str) -> Cell:
    return lambda arm: _right(arm["levels"][level])


def _reports(results: Figures) -> Iterator[Table]:
    arms = results["arms"]
    columns: dict[str, Cell] = {
        "Written": lambda arm: _right(arm | {"right": arm["reports"]}),
        "Helpfulness, 1 to 5": _figure("helpfulness", ".2f"),
        "Comprehensiveness, 1 to 5": _figure("comprehensiveness", ".2f"),
        "Citation accuracy": _figure("citation_accuracy"),
        "Citations": lambda arm: f"{arm['citations']:,}" if arm["citations"] else NONE,
        "Words": lambda arm: NONE if arm["words"] is None else f"{arm['words']:,.0f}",
    }
    yield _table("Reports", "Arm", arms, columns)
    yield from _marks(results)
    yield from _comparisons(results)
    last = {name: arm["steps"][-1] for name, arm in arms.items() if arm["steps"]}
    traced = {"Step": _figure("step", "d")} | {title: _figure(name, form) for name, (title, form) in BY_STEP.items()}
    yield _table("At the last step", "Arm", last, traced)
    yield _spending(arms)


def _marks(results: Figures) -> Iterator[Table]:
    columns = {
        "Points read": _figure("points_read"),
        "Points made": _figure("points_made"),
        "Partly made": _figure("points_partly"),
        "Traps stated": _figure("traps_stated", "d"),
        "Form delivered": _figure("form_delivered"),
        "Said twice": _figure("said_twice", "d"),
    }
    yield _table("Against the briefs", "Arm", results["arms"], columns)
    runs = {f"{item['id']}, {arm}": run for item in results["items"] for arm, run in item["arms"].items()}
    yield _table("Each brief", "Brief and arm", {name: run for name, run in runs.items() if "points" in run}, columns)


def _comparisons(results: Figures) -> Iterator[Table]:
    standing = {name.title(): _figure(name, "d") for name in ("wins", "ties", "losses")}
    standing |= {"Unjudged": lambda one: str(one.get("unjudged") or NONE), "Win rate": _figure("win_rate")}
    levelled = {match_of(one): one for one in results["comparisons"] if one["protocol"] == "side-by-side"}
    extra = {"Mean level, -3 to 3": _figure("score", "+.2f"), "Same in both orders": _figure("orders_agree")}
    yield _table("Side by side", "Reports", levelled, standing | extra)
    for one in results["comparisons"]:
        if one["protocol"] == "deepconsult":
            rows = {name.replace("_", " "): own for name, own in one["dimensions"].items()} | {"overall": one}
            columns = standing | {"Score, 0 to 10": _figure("score", ".2f")}
            yield _table(f"DeepConsult: {match_of(one)}", "Dimension", rows, columns)
    labelled = {one["protocol"]: one for one in results["comparisons"] if one.get("labelled")}
    agreement = {
        "Labelled pairs": _figure("labelled", "d"),
        "Agreement": _figure("agreement"),
        "Cohen's kappa": _figure("kappa", ".2f"),
        "Correlation": _figure("correlation", ".2f"),
    }
    yield _table("The judge against the labels", "Protocol", labelled, agreement)
