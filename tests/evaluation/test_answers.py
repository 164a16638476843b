import json

import pytest

from research.documents.folders import mirror
from research.evaluation.answers import AnswerStudy
from research.evaluation.page import page_of
from research.evaluation.submissions import submission_files
from research.llm.errors import ModelRefused
from research.models import Query
from tests.standins.model import Refusal

BRIDGE = {"id": "bridge", "question": "Who built the harbour bridge?", "answer": "Dorman Long"}
CORPUS = [
    {"id": "c1", "title": "Harbour bridge", "text": "The harbour bridge was built by the firm Dorman Long."},
    {"id": "c11", "title": "Penguins", "text": "Penguins huddle against icy winds."},
]


@pytest.fixture
def corpus(db, jsonl):
    return {"collections": [mirror(jsonl(*CORPUS, name="corpus.jsonl"), None)], "web": False}


def answering(standins, answer):
    reply = {"reasoning": "The bridge was built by the firm Dorman Long [1].", "found": bool(answer), "answer": answer}
    standins.model.script = lambda request: reply if request.task == "short" else None


def test_gold_recall_counts_the_passages_that_were_read(evaluate, jsonl, standins):
    bulk = {"id": "c12", "title": "Otters", "text": "Otters float. " * 5000}  # a short corpus would be read whole
    corpus = {"collections": [mirror(jsonl(*CORPUS, bulk, name="corpus.jsonl"), None)], "web": False}
    answering(standins, "dorman long.")
    rows = BRIDGE | {"gold_ids": ["c1"]}, BRIDGE | {"id": "both", "gold_ids": ["c1", "c11"]}
    results = evaluate(AnswerStudy, jsonl(*rows), ("model", "search"), **corpus)
    model, search = results["arms"].values()
    assert (search["accuracy"], search["gold_recall"], search["all_gold_found"]) == (1, 0.75, 0.5)
    assert (model["gold_recall"], model["searches"]) == (0, 0)
    assert results["items"][1]["arms"]["search"]["gold_missed"] == ["c11"]
    assert (standins.model.calls_for("correct"), standins.web.requests) == ([], [])


def test_the_judge_rules_on_the_rest_and_nothing_is_paid_for_twice(evaluate, jsonl, corpus, standins):
    answering(standins, "Dorman Long and Co")
    results = evaluate(AnswerStudy, jsonl(BRIDGE), **corpus)
    full, calls = results["arms"]["full"], list(standins.model.calls)
    assert (full["accuracy"], full["accuracy_by_code"], results["judge_usage"]["calls"]) == (1, 0, 1)
    assert full["input_tokens"] == sum(call.input_tokens for call in calls if call.request.task != "correct")
    assert (evaluate(AnswerStudy, jsonl(BRIDGE), **corpus), standins.model.calls) == (results, calls)


def test_another_trial_or_a_changed_corpus_is_researched_afresh(evaluate, jsonl, corpus):
    evaluate(AnswerStudy, jsonl(BRIDGE), ["search"], **corpus)
    evaluate(AnswerStudy, jsonl(BRIDGE), ["search"], name="second", **corpus)
    mirror(jsonl(CORPUS[0], name="corpus.jsonl"), None)
    evaluate(AnswerStudy, jsonl(BRIDGE), ["search"], **corpus)
    assert Query.objects.count() == 3


def test_not_found_is_right_only_where_there_is_nothing_to_find(evaluate, jsonl, corpus, standins):
    answering(standins, None)
    full = evaluate(AnswerStudy, jsonl(BRIDGE, BRIDGE | {"id": "none", "answer": None}), **corpus)["arms"]["full"]
    assert (full["accuracy"], full["unanswerable"]["right"], full["answerable"]["right"]) == (0.5, 1, 0)
    assert (full["answerable"]["not_found"], full["failed"]) == (1, 0)


@pytest.mark.parametrize("broken", ["plan", "short"])
def test_a_failed_run_is_a_failure_even_on_an_unanswerable_question(evaluate, jsonl, corpus, standins, broken):
    path = jsonl(BRIDGE | {"answer": None})
    standins.model.script = lambda request: "No JSON." if request.task == broken else None
    full = evaluate(AnswerStudy, path, **corpus)["arms"]["full"]
    assert (full["accuracy"], full["failed"]) == (0, 1)
    answering(standins, None)
    assert evaluate(AnswerStudy, path, **corpus)["arms"]["full"] == full
    assert evaluate(AnswerStudy, path, retry_failed=True, **corpus)["arms"]["full"]["accuracy"] == 1


def test_a_refused_key_stops_the_evaluation_and_counts_against_no_question(evaluate, jsonl, corpus, standins):
    standins.model.script = lambda request: Refusal(401)
    with pytest.raises(ModelRefused, match="refused the API key"):
        evaluate(AnswerStudy, jsonl(BRIDGE), **corpus)
    answering(standins, "Dorman Long")
    assert (evaluate(AnswerStudy, jsonl(BRIDGE), **corpus)["arms"]["full"]["accuracy"], Query.objects.count()) == (1, 1)


def test_a_question_that_the_provider_or_the_product_refuses_fails_alone(evaluate, jsonl, standins):
    standins.model.script = lambda request: Refusal(400) if "bridge" in request.system else None
    rows = BRIDGE, {"question": "Why? " * 3000, "answer": "So"}, {"question": "Who?", "answer": "Nobody"}
    items = evaluate(AnswerStudy, jsonl(*rows), ["model"])["items"]
    assert [item["arms"]["model"]["status"] for item in items] == ["failed", "failed", "complete"]


def test_hle_gets_a_confidence_that_never_saw_the_gold_answer(evaluate, jsonl, standins):
    answering(standins, "Arup")
    results = evaluate(AnswerStudy, jsonl(BRIDGE | {"image": "", "answer": "Freeman"}), ["model"])
    assert (results["arms"]["model"]["accuracy"], results["arms"]["model"]["calibration_error"]) == (0, 0.8)
    assert "Freeman" not in standins.model.calls_for("confidence")[0].request.user
    predictions = json.loads(submission_files(results)["hle-model.json"])
    assert predictions["bridge"]["response"].endswith("\nExact Answer: Arup\nConfidence: 80%")


def test_gaia_reads_attachments_and_counts_what_it_skips(evaluate, jsonl, standins, tmp_path):
    answering(standins, "Dorman-Long")
    (tmp_path / "gaia").mkdir()
    for name in ("gaia/notes.txt", "gaia/song.mp3", "outside.txt"):
        (tmp_path / name).write_text(CORPUS[0]["text"])
    task = {"Question": BRIDGE["question"], "Level": 2, "Final answer": "Dorman Long"}
    rows = [task | {"task_id": name, "file_name": name} for name in ("notes.txt", "song.mp3", "../outside.txt")]
    rows.append(task | {"task_id": "withheld", "Final answer": "?", "file_name": ""})
    results = evaluate(AnswerStudy, jsonl(*rows, name="gaia/metadata.jsonl"), ["search"])
    assert results["skipped"] == {"attachment cannot be read: .mp3": 1, "attachment is missing": 1}
    assert [item["arms"]["search"]["correct"] for item in results["items"]] == [True, None]
    assert results["arms"]["search"]["levels"]["2"]["right"] == 1
    assert Query.objects.get(pk=results["items"][0]["arms"]["search"]["run"]).sources.filter(url="notes.txt").exists()
    lines = map(json.loads, submission_files(results)["gaia-search.jsonl"].splitlines())
    assert {row["task_id"]: row["model_answer"] for row in lines} == dict.fromkeys(
        ["notes.txt", "withheld"], "Dorman-Long"
    )


def test_text_from_files_and_models_stays_text_on_the_page(evaluate, jsonl, standins):
    answering(standins, "<script>said()</script>")
    page = page_of(
        evaluate(AnswerStudy, jsonl({"question": "<script>asked()</script>?", "answer": "<img>"}), ["model"])
    )
    assert "<script" not in page and "<img" not in page
    assert "&lt;script&gt;asked()" in page and "<svg" in page
