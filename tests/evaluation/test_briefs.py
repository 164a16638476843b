import json

import pytest

from research.evaluation.marking import mark
from research.evaluation.questions import Question, read_questions
from research.evaluation.reading import bare, joined
from research.evaluation.selection import only, require_unseen_marks, select
from research.refusal import Refused

PUMPS = "Heat pumps cut the heating bill of a flat by a third. Heat pumps need a service every second winter."
BRIEF = {
    "id": "pumps/1",
    "question": "Do heat pumps cut the heating bill?",
    "docs": "papers",
    "points": [
        {"point": "Heat pumps", "file": "pumps.txt", "quote": "cut the *heat-\ning* bill of a FLAT"},
        {"point": "Pumps zigzag", "file": "pumps.txt", "quote": "Walruses dislike them"},
    ],
    "traps": ["Quokkas install them."],
    "form": ["a limerick"],
}
ONLY_POINTS = ("--skip", "ratings", "--skip", "citations", "--skip", "analyses")


def test_a_brief_is_researched_in_its_own_documents_and_marked_in_one_call(site, jsonl, tmp_path):
    (tmp_path / "papers").mkdir()
    (tmp_path / "papers/pumps.txt").write_text(PUMPS)
    path = jsonl(BRIEF, BRIEF | {"id": "other", "docs": "missing"})
    command = ("evaluate", "reports", path, "--depth", "quick", "--questions", 2, *ONLY_POINTS, "--out", "out")
    refused = site.run(*command)
    assert ("“other”" in refused.stderr, site.standins.model.calls) == (True, [])

    result = site.run(*command, "--id", "pumps/1", "--web")
    assert result.returncode == 0 and "Points made" in result.stdout, result.stderr
    results = json.loads((tmp_path / "out/results.json").read_text())
    full, run = results["arms"]["full"], results["items"][0]["arms"]["full"]
    assert (full["points_read"], full["points_made"], full["points_partly"]) == (0.5, 0.5, 0.5)
    assert (full["traps_stated"], full["form_delivered"], full["said_twice"]) == (0, 0, 0)
    assert [(one["read_in"], one["verdict"]) for one in run["points"]] == [(["pumps.txt"], "made"), ([], "partly")]
    assert (results["web"], results["documents"], results["judge_usage"]["calls"]) == (False, ["papers"], 1)
    assert (tmp_path / "out/reports/pumps%2F1-full.md").read_text() == run["report"]
    assert json.loads((tmp_path / "out/reports/pumps%2F1-full.json").read_text())["id"] == run["run"]

    calls = list(site.standins.model.calls)
    told = [call.request.task for call in calls if "zigzag" in call.request.system + call.request.user]
    assert told == ["mark"]
    assert site.run(*command, "--id", "pumps/1").returncode == 0
    assert len(site.standins.model.calls) == len(calls)


def test_a_quote_may_cross_neighbouring_passages_but_not_an_unread_one():
    text = "The “rent” is\n\n## Terms\n\n| due | 1,200 |\n\nmonthly\n\nin [ad-\nvance](https://example.org/a)."
    first, second, third, last = (
        (text.index(part), text.index(part) + len(part)) for part in text.split("\n\n") if "#" not in part
    )
    quote = bare('"Rent" is Terms due 1,200 monthly in advance')
    assert any(quote in bare(part) for part in joined(text, [last, first, third, second, second]))
    assert not any(quote in bare(part) for part in joined(text, [first, second, last]))


def test_no_report_makes_no_point_and_costs_no_call(judge, standins):
    marks = mark(Question(**BRIEF), None, None, judge)
    assert (marks["points_read"], marks["points_made"], marks["form_delivered"]) == (0, 0, 0)
    assert standins.model.calls == []


def test_a_reply_that_leaves_points_out_is_not_counted(judge, standins):
    standins.model.script = lambda request: {
        "points": [{"number": 1, "verdict": "made"}],
        "traps": [{"number": 1, "stated": False}],
        "form": [{"number": 1, "delivered": True}],
        "repeats": [],
    }
    marks = mark(Question(**BRIEF), None, "Heat pumps.", judge)
    assert (marks["points_made"], marks["points_unjudged"], marks["said_twice"]) == (None, 2, None)


@pytest.mark.parametrize(("docs", "results"), [(".", "../out"), ("papers", "papers/out"), ("", "../out")])
def test_documents_that_hold_the_key_points_are_refused(jsonl, tmp_path, docs, results):
    selection = select(read_questions(jsonl(BRIEF | {"docs": docs})))
    with pytest.raises(Refused, match="would read the key points"):
        require_unseen_marks(selection, [tmp_path], tmp_path / results)


def test_an_unknown_id_is_refused_with_the_known_ones(jsonl):
    with pytest.raises(Refused, match="pumps/1"):
        only(read_questions(jsonl(BRIEF)), ["pump"])
