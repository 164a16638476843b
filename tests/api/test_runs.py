import json
from uuid import uuid4

import pytest

from research.models import Collection, Query
from research.reports.as_json import run_as_json
from tests.driving import QUESTION, begin, work

SMALL = {"question": QUESTION, "depth": "quick", "questions": 2, "words": 500}


def test_a_run_is_started_and_read_as_the_command_line_prints_it(api):
    started = api("post", "/queries", SMALL, status=201)
    assert (started["status"], started["report"]) == ("running", None)
    query = work(Query.objects.get(pk=started["id"]))
    assert api("get", f"/queries/{query.pk}") == run_as_json(query)
    brief = api("get", f"/queries/{query.pk}/status")
    assert (brief["status"], brief["report_revision"]) == ("complete", query.report.number)


def test_options_reach_the_run(api, owner):
    collection = Collection.objects.create(name="Minutes", owner=owner)
    assert api("get", "/collections") == [{"id": str(collection.pk), "name": "Minutes", "team_id": None}]
    given = {"evolve": {"answer": {"variants": 2, "rounds": 1}}, "block": ["https://www.Example.com/a"]}
    api("post", "/queries", SMALL | given | {"collections": [str(collection.pk)], "web": False, "max_minutes": 5})
    query = Query.objects.get()
    assert (query.current_pass.options.answer, query.current_pass.max_seconds) == ((2, 1), 300)
    assert (query.scope.block, query.use_web, query.collections.get()) == (("example.com",), False, collection)


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        ({"question": " \n\x00"}, "question: It is empty"),
        ({"question": "x" * 10_001}, "the most is 10000"),
        ({"depth": "fast"}, "depth: Input should be 'quick'"),
        ({"max_token": 5000}, "max_token: There is no such field"),
        ({"evolve": {"answer": {"variants": 99}}}, "evolve.answer.variants"),
        ({"must_read": ["notes.txt"]}, "is not a web page"),
        ({"web": False}, "nothing to research in"),
        ({"max_cost": float("nan")}, "max_cost"),
        ({"collections": [str(uuid4())]}, "You have no collection"),
    ],
)
def test_a_wrong_request_is_explained_and_starts_nothing(api, wrong, said):
    assert said in api("post", "/queries", SMALL | wrong, status=422)["detail"]
    assert not Query.objects.exists()


def test_bodies_and_parameters_that_cannot_be_read_are_explained(api):
    assert "not JSON" in api("post", "/queries", "question=Why", status=400)["detail"]
    assert "required" in api("post", "/queries", status=422)["detail"]
    assert "too large" in api("post", "/queries", {"question": "x" * 3_000_000}, status=413)["detail"]
    assert "limt: There is no such field" in api("get", "/queries?limt=5", status=422)["detail"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_body_saved_on_windows_is_read(api, encoding):
    body = json.dumps({"question": "暖房は？"}, ensure_ascii=False).encode(encoding)
    assert api("post", "/queries", body)["question"] == "暖房は？"


def test_the_list_is_paged_filtered_and_private(api, owner, outsider):
    ids = [str(begin(owner, f"What about {topic}?").pk) for topic in ("trams", "ferries", "buses")]
    begin(outsider, "What about ferries?")
    api("put", f"/queries/{ids[0]}/star")
    api("post", f"/queries/{ids[2]}/pause")

    def listed(parameters):
        page = api("get", f"/queries?{parameters}")
        return page["count"], [item["id"] for item in page["items"]]

    assert listed("limit=2") == (3, [ids[2], ids[1]])
    assert listed("limit=2&offset=2") == (3, [ids[0]])
    assert [listed(by) for by in ("starred=true", "search=ferries", "status=paused")] == [(1, [pk]) for pk in ids]
    assert not api("delete", f"/queries/{ids[0]}/star")["starred"]


def test_pause_resume_steer_and_cancel(api, owner):
    query = begin(owner)
    run = f"/queries/{query.pk}"
    api("post", f"{run}/steer", {"instruction": "Leave out noise."})
    assert query.instructions.get().author == owner
    statuses = [api("post", f"{run}/{action}")["status"] for action in ("pause", "resume", "cancel")]
    assert statuses == ["paused", "running", "cancelled"]
    assert "Only a paused or failed run" in api("post", f"{run}/resume", status=409)["detail"]


@pytest.mark.parametrize(("action", "body"), [("pause", ""), ("steer", {"instruction": "Leave out noise."})])
def test_controlling_a_run_builds_none_of_its_revisions(api, owner, monkeypatch, action, body):
    query = work(begin(owner), until=lambda query: query.qa_pairs.exists())
    monkeypatch.delattr("research.reports.as_json.build_report")
    reply = api("post", f"/queries/{query.pk}/{action}", body)
    assert reply["latest_revision"] == query.latest.number and len(json.dumps(reply)) < 1000


def test_finishing_early_still_writes_a_report(api, owner):
    query = work(begin(owner, questions=20), until=lambda query: query.qa_pairs.exists())
    assert api("post", f"/queries/{query.pk}/finish")["ending"] == "asked"
    assert work(query).report


def test_a_waiting_run_starts_with_the_posted_plan(api):
    run = f"/queries/{api('post', '/queries', SMALL | {'review_plan': True})['id']}"
    assert work(Query.objects.get()).status == "waiting"
    kept = api("get", f"{run}/plan")["sections"][-1]
    api("post", f"{run}/plan", {"sections": [kept, {"title": "Noise"}]})
    titles = [section.title for section in work(Query.objects.get()).report.draft.sections]
    assert titles[-2:] == [kept["title"], "Noise"]


def test_rename_delete_undelete_and_erase(api, run):
    assert api("patch", run, {"title": " Heat  pumps "})["title"] == "Heat pumps"
    api("post", f"{run}/erase", status=404)
    api("delete", run)
    api("get", run, status=404)
    assert api("post", f"{run}/undelete")["status"] == "complete"
    api("delete", run)
    api("post", f"{run}/erase")
    assert not Query.objects.exists()


@pytest.mark.parametrize(
    ("name", "start"), [("md", b"# "), ("html", b"<!doctype"), ("pdf", b"%pdf"), ("docx", b"pk"), ("json", b"{")]
)
def test_exports(api, run, name, start):
    reply = api.send("get", f"{run}/export?format={name}")
    assert reply.content.lower().startswith(start)
    assert reply["Content-Disposition"].endswith(f'heat-pumps.{name}"')
