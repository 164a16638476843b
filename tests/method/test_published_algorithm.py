"""The loop and self-evolution, counted at the stand-in model."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from django.db import connection

from research.drafts.draft import State
from research.engine.execution import work_once
from research.method.options import choose_options, parse_evolution
from research.models import Query
from research.reports.citations import run_as_json
from research.runs import control
from tests.driving import begin, research, work
from tests.standins.model import Refusal
from tests.standins.replies import reply_to

pytestmark = pytest.mark.usefixtures("db")


def counted(model):
    calls = Counter((call.request.task, call.request.stage) for call in model.calls)
    return {kind: count for kind, count in calls.items() if kind[0] not in ("check", "conflict")}


def test_paper_depth_makes_the_papers_227_calls_with_the_inputs_that_it_names(standins):
    query = work(begin(depth="paper", questions=None, words=None))
    model = standins.model
    assert counted(model) == {
        **{(task, stage): 1 for task in ("plan", "report") for stage in ("", "critique", "revision")},
        ("draft", ""): 1,
        ("question", ""): 100,
        ("question", "merge"): 20,
        ("answer", ""): 60,
        ("answer", "merge"): 20,
        ("revise", ""): 20,
    }
    assert sum(counted(model).values()) == 227
    assert all(
        query.question in call.request.system for call in model.calls if call.request.task not in ("check", "conflict")
    )

    plan, findings = query.plans.get().items, [pair.finding for pair in query.qa_pairs.all()]
    question, revision = model.calls_for("question")[10].request.user, model.calls_for("revise")[2].request.user
    draft = query.revisions.get(number=3).draft  # as the first two answers left it
    assert all(item.goal in question for item in plan)
    assert all(claim.text in question and claim.text in revision for claim in draft.claims)
    assert all(finding.question in question and finding.answer in question for finding in findings[:2])
    assert all(f.question in revision and f.facts[0].text in revision for f in findings[:3])
    report = model.calls_for("report")[0].request.user
    assert all(item.title in report and item.goal in report for item in plan)
    assert all(finding.facts[-1].text in report for finding in findings)


def test_variants_differ_in_sampling_and_angle_and_read_different_passages(standins):
    research(depth="standard", questions=1)
    questions = [call.request for call in standins.model.calls_for("question")]
    assert len({(r.body["temperature"], r.body["top_k"]) for r in questions}) == len({r.user for r in questions}) == 5
    read = [
        {line for line in c.request.user.splitlines() if line[:1] == "["} for c in standins.model.calls_for("answer")
    ]
    assert not read[0] & read[1] and not read[1] & read[2]
    assert sum(len(line) for lines in read for line in lines) / 4 >= 4000


@pytest.mark.django_db(transaction=True)
def test_variants_overlap_in_time(standins):
    query = work(begin(depth="paper"), until=lambda query: query.latest)
    standins.set_speed(0.5)

    def one_job(_):
        work_once()
        connection.close()

    with ThreadPoolExecutor(5) as threads:
        list(threads.map(one_job, range(5)))
    variants = standins.model.calls_for("question")
    assert len(variants) == 5
    assert max(call.started for call in variants) < min(call.ended for call in variants)
    assert Query.objects.get(pk=query.pk).status == "running"


def test_all_four_components_go_through_variants_critique_revision_and_merge(standins):
    options = choose_options("quick", questions=1, **dict.fromkeys(("plan", "question", "answer", "report"), (2, 1)))
    work(begin(options=options))
    for task in ("plan", "question", "answer", "report"):
        calls = {stage: standins.model.calls_for(task, stage) for stage in ("", "critique", "revision", "merge")}
        assert [len(made) for made in calls.values()] == [2, 2, 2, 1]
        assert json.loads(calls["critique"][0].reply)["critique"] in calls["revision"][0].request.user
        assert "Attempt 2" in calls["merge"][0].request.user


def test_one_failed_variant_does_not_fail_its_question(standins):
    standins.model.script = lambda request: "{}" if "favour figures" in request.user else None
    query = research(depth="standard", questions=1)
    assert query.status == "complete" and query.qa_pairs.get().facts


def test_an_answer_revises_only_its_own_section(standins):
    query = research(questions=3)
    revisions = list(query.revisions.all())
    for before, after in pairwise(revisions[:4]):
        changed = [new.id for old, new in zip(before.draft.sections, after.draft.sections, strict=True) if old != new]
        assert changed == [after.qa_pairs.get().section_id]


def test_questions_aim_at_unverified_sentences(standins):
    query = research(questions=1)
    first = query.revisions.first().draft
    assert {claim.state for claim in first.claims} == {State.UNVERIFIED}
    assert first.sections[0].claims[0].text in standins.model.calls_for("question")[0].request.user


def test_the_loop_ends_when_the_plan_is_covered_and_no_noise_is_left(standins):
    def script(request):
        if request.task == "question":
            return reply_to(request) | {"covered": True}
        return None

    standins.model.script = script
    run = run_as_json(research(questions=20, at_once=1, words=300))
    assert (run["ending"], len(run["qa_pairs"])) == ("covered", 5)  # not before every section has had its question


def test_the_loop_ends_when_questions_bring_nothing_new(standins):
    standins.model.script = lambda r: (
        {"facts": []} if len(standins.model.calls_for("answer")) > 5 and r.task == "answer" else None
    )
    run = run_as_json(research(questions=20, at_once=1))
    assert (run["status"], run["ending"], len(run["qa_pairs"])) == ("complete", "nothing_new", 8)
    assert run["qa_pairs"][-1]["question"] in run["report"].partition("## Open questions")[2]


def test_a_short_answer_asks_one_question_at_a_time_and_sees_the_last_answer(standins):
    query = research(depth="standard", short=True)
    assert query.status == "complete" and query.answer
    assert query.qa_pairs.first().finding.answer in standins.model.calls_for("question")[-1].request.user
    assert [len(standins.model.calls_for("short", stage)) for stage in ("", "merge")] == [5, 1]


def test_a_short_answer_that_the_facts_do_not_settle_is_not_found(standins):
    unsettled = {"reasoning": "A fact is missing.", "found": False, "answer": "a guess"}
    standins.model.script = lambda request: unsettled if request.task == "short" else None
    run = run_as_json(research(short=True))
    assert (run["status"], run["answer"], run["report"]) == ("no_evidence", None, None)


def test_length_audience_and_language_reach_the_writer(standins):
    research(questions=1, words=1500, audience="the city council", language="de")
    request = standins.model.calls_for("report")[0].request
    assert "Write in German, for this audience: the city council" in request.system
    assert "about 300 words" in standins.model.calls_for("draft")[0].request.user


def test_a_paused_run_makes_no_call_and_resumes_where_it_stood(standins):
    query = work(begin(), until=lambda query: query.latest)
    control.pause(query.pk)
    calls = len(standins.model.calls)
    assert (work(query).status, len(standins.model.calls)) == ("paused", calls)
    control.resume(query.pk)
    assert (work(query).status, len(standins.model.calls_for("draft"))) == ("complete", 5)


def test_a_cancelled_run_keeps_its_draft_and_has_no_report(standins):
    query = work(begin(), until=lambda query: query.latest)
    control.cancel(query.pk)
    standins.model.script = lambda request: Refusal(500)
    run = run_as_json(work(query))
    assert (run["status"], run["report"], len(run["revisions"])) == ("cancelled", None, 1)


def test_the_built_in_model_defaults_to_a_small_quick_run():
    options = choose_options(builtin_model=True)
    assert (options.depth, options.questions, options.words) == ("quick", 4, 520)
    assert choose_options(builtin_model=True, questions=9).questions == 9


@pytest.mark.parametrize("typed", ["answer", "answer=3", "answers=3/1", "answer=0/1", "answer=3/-1", "plan=99/0"])
def test_a_bad_evolution_setting_shows_the_right_form(typed):
    with pytest.raises(ValueError, match="answer=3/1"):
        parse_evolution(typed)
