import json
import threading

from tests.processes import wait_for

SMALL = ("--depth", "quick", "--questions", "2", "--words", "200")


def test_an_interrupted_evaluation_has_paired_results_and_goes_on(site, jsonl, tmp_path):
    path = jsonl(*({"question": f"Who built the {thing}?", "answer": "Nobody"} for thing in ("bridge", "tower")))
    command = ("evaluate", "answers", path, "--arm", "full", "--arm", "model", *SMALL, "--out", tmp_path / "out")
    reached, released = threading.Event(), threading.Event()

    def stall(request):
        if "tower" in request.system and request.task == "answer":
            reached.set()
            released.wait(60)

    site.standins.model.script = stall
    process = site.start(*command)
    wait_for(reached.is_set)
    process.popen.terminate()
    assert process.popen.wait(30) == 1 and "Traceback" not in process.output
    released.set()
    so_far = json.loads((tmp_path / "out/results.json").read_text())
    assert [(arm, figures["questions"]) for arm, figures in so_far["arms"].items()] == [("model", 1), ("full", 1)]
    assert "Unfinished: 1 of 2" in (tmp_path / "out/results.html").read_text()

    result = site.run(*command, "--json")
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout)["items"][:1] == so_far["items"]
    prompts = [(call.request.task, call.request.system, call.request.user) for call in site.standins.model.calls]
    assert [task for task, *rest in set(prompts) if prompts.count((task, *rest)) > 1] == ["answer"]


def test_one_command_runs_the_ablation_and_compare_reads_what_it_writes(site, tmp_path):
    (tmp_path / "briefs.csv").write_text("question,baseline_answer\nAre heat pumps cheap?,Yes.\nAre trams quiet?,No.\n")
    result = site.run("evaluate", "reports", "briefs.csv", "--arm", "all", *SMALL, "--parallel", 2, "--out", "out")
    assert result.returncode == 0, result.stderr
    assert "evolution against baseline" in result.stdout and "2 of 2 done" in result.stderr
    results = json.loads((tmp_path / "out/results.json").read_text())
    *ablated, full = (arm["searches"] for arm in results["arms"].values())
    assert ablated == [0, 2, 4, 4] and 4 <= full <= 8  # only it may look further, once a question
    assert [one["wins"] for one in results["comparisons"]] == [2] * 5

    compared = site.run("evaluate", "compare", "out/deepconsult-full.csv", "--protocol", "deepconsult", "--json")
    figures = json.loads(compared.stdout)
    assert (figures["wins"], figures["ties"], figures["losses"], figures["agreement"]) == (2, 0, 0, None)


def test_a_folder_that_cannot_be_written_is_named_before_anything_is_paid_for(site, jsonl):
    path = jsonl({"question": "Who?", "answer": "Nobody"})
    result = site.run("evaluate", "answers", path, "--out", path)
    assert (result.returncode, site.standins.model.calls) == (1, [])
    assert "Choose another --out" in result.stderr and "Traceback" not in result.stderr


def test_in_server_mode_more_questions_than_connections_go_through_the_workers(site, jsonl):
    site.use_server_mode()
    site.start("worker")
    site.environment = site.environment | {"REDRAFT_CONNECTIONS": "2"}
    path = jsonl(*({"question": f"Who built bridge {number}?", "answer": "Nobody"} for number in range(4)))
    result = site.run("evaluate", "answers", path, "--arm", "model", "--parallel", 4, "--json")
    assert result.returncode == 0, result.stderr
    assert [item["arms"]["model"]["status"] for item in json.loads(result.stdout)["items"]] == ["complete"] * 4
