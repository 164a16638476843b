import csv
import io
import json

from research.drafts.draft import Block, Draft, Section, Sentence, State
from research.evaluation.analyses import by_step, coverage, key_points
from research.evaluation.citations import check_citations
from research.evaluation.preference import Referee
from research.evaluation.reports import ReportStudy
from research.evaluation.submissions import submission_files
from research.evidence.facts import Fact, Finding, Quote
from research.exports import report as exported
from tests.driving import QUESTION
from tests.standins.replies import reply_to


def study(**how):
    return lambda selection, arms, trials, judge: ReportStudy(selection, arms, trials, judge, Referee(judge), **how)


def draft_of(*sentences):
    return Draft((Section("s", "Title", (Block("b", "paragraph", sentences),)),))


def finding(number, text):
    facts = [Fact(text=text, quotes=[Quote(id=f"q{number}", text=text, title="", origin=number)])]
    return Finding(number=number, section_id="s", question=f"Question {number}?", search="", facts=facts)


def test_each_arm_is_rated_traced_and_compared_with_the_one_below(evaluate, jsonl, standins):
    def faulting_the_first(request):
        if request.task != "citations":
            return None
        return {"rulings": [ruling | {"verdict": ruling["case"] > 1} for ruling in reply_to(request)["rulings"]]}

    standins.model.script = faulting_the_first
    results = evaluate(study(), jsonl({"id": "7", "prompt": QUESTION}), ("model", "backbone", "full"))
    model, _, full = results["arms"].values()
    assert (model["helpfulness"], model["citation_accuracy"], model["steps"]) == (4, None, [])
    citations = results["items"][0]["arms"]["full"]["citations"]
    faulted = [one for one in citations if not one["supported"]]
    assert faulted[0] == citations[0] and len(faulted) < len(citations)
    assert full["citation_accuracy"] == round(1 - len(faulted) / len(citations), 4)
    assert 0 < full["steps"][0]["coverage"] < full["steps"][1]["coverage"] == 1
    matches = [(one["arm"], one["against"], one["wins"] + one["losses"]) for one in results["comparisons"]]
    assert matches == [("backbone", "model", 1), ("full", "backbone", 1)]
    assert not any("[" in call.request.user for call in standins.model.calls_for("side_by_side"))
    files = submission_files(results)
    task = json.loads(files["deepresearch-bench-full.jsonl"])
    assert (task["id"], task["prompt"], "## References" in task["article"]) == (7, QUESTION, True)
    assert "unverified" not in files["deepresearch-bench-model.jsonl"].lower()


def test_a_run_with_no_report_gets_the_lowest_ratings_and_loses(evaluate, jsonl, standins):
    standins.web.results = []
    results = evaluate(study(against="baseline"), jsonl({"question": QUESTION, "baseline_answer": "Yes,\nit should."}))
    full, [comparison] = results["arms"]["full"], results["comparisons"]
    assert (full["reports"], full["helpfulness"], comparison["levels"]["much worse"]) == (0, 1, 1)
    assert list(csv.DictReader(io.StringIO(submission_files(results)["deepconsult-full.csv"]))) == [
        {"question": QUESTION, "baseline_answer": "Yes,\nit should.", "candidate_answer": "No report was written."}
    ]


def test_citations_are_judged_source_by_source_whatever_the_run_said(judge, standins):
    texts = {"a": (1, "The bridge opened."), "b": (1, "It was in May."), "c": (2, "Penguins huddle.")}
    quotes = {key: exported.Quote(text, exported.Reference(number, "Page")) for key, (number, text) in texts.items()}
    draft = draft_of(Sentence("1", "The bridge opened in May.", ("a", "c", "b"), State.SUPPORTED), Sentence("2", "So."))
    rulings = check_citations(exported.Report("Title", draft, quotes), judge, batch=5)
    assert [(one["source"], one["supported"]) for one in rulings] == [(1, True), (2, False)]
    assert len(standins.model.calls) == 1


def test_key_points_add_up_and_a_repeat_is_never_new(judge, standins):
    asked = iter([[("cost", False)], [("Costs", True), ("price", False), ("noise", True), ("size", True)]])

    def reply(request):
        points = [{"point": point, "new": new} for point, new in next(asked)]
        return {"question": points, "answer": points[:1]}

    standins.model.script = reply
    steps = key_points([finding(1, "Cheap."), finding(2, "Quiet.")], judge)
    assert [(s["question_points"], s["answer_points"], s["novelty"]) for s in steps] == [(1, 1, 1), (3, 1, 0.5)]


def test_coverage_follows_quotes_premises_and_wording():
    report = draft_of(
        Sentence("sum", "So they pay off.", state=State.ANALYSIS, premises=("one", "two")),
        Sentence("one", "They are cheap.", ("q1",), State.SUPPORTED),
        Sentence("two", "They are cheap and quiet.", ("q1", "q2"), State.SUPPORTED),
        Sentence("uncited", "Pumps last long."),
        Sentence("guess", "Penguins love them.", ("q1",), State.DOUBTFUL),
    )
    findings = [finding(1, "Pumps are cheap."), finding(2, "Pumps are quiet."), finding(3, "Pumps last long.")]
    assert coverage(findings, report) == [0.2, 0.6, 0.8]


def test_a_run_that_ended_early_keeps_its_totals():
    first = {"question_points": 2, "answer_points": 2, "novelty": 1, "coverage": 1}
    last = by_step([[first], [first, first | {"question_points": 4, "novelty": 0.5}], []])[-1]
    assert (last["step"], last["question_points"], last["novelty"]) == (2, 3, 0.5)
