import json
import signal

import pytest

from tests.driving import QUESTION, TITLE
from tests.processes import free_port, wait_for
from tests.standins.model import Refusal

SMALL = ("--depth", "quick", "--questions", "2", "--words", "500")


def test_the_report_goes_to_stdout_and_progress_to_stderr(site):
    result = site.run("ask", QUESTION, *SMALL, "--evolve", "answer=2/1")
    assert result.returncode == 0, result.stderr
    assert result.stdout.startswith(f"# {TITLE}") and "## References" in result.stdout
    assert "tokens" in result.stderr and "WARNING" not in result.stderr
    attempts, critiques = (site.standins.model.calls_for("answer", stage) for stage in ("", "critique"))
    assert len(critiques) == len(attempts) >= 4


def test_documents_alone_give_the_run_as_json_and_no_search_leaves(site, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/pumps.md").write_text("# Pumps\n\nOur heat pumps cut heating bills by 31% in the old town.\n")
    result = site.run("ask", QUESTION, *SMALL, "--docs", tmp_path / "notes", "--no-web", "--json")
    run, calls = json.loads(result.stdout), site.standins.model.calls
    assert (result.returncode, run["status"], site.standins.web.requests) == (0, "complete", [])
    assert [(source["url"], source["read"]) for source in run["sources"]] == [("pumps.md", True)]
    assert any("31%" in citation["quote"] for sentence in run["sentences"] for citation in sentence["citations"])
    assert run["usage"] == {
        "calls": len(calls),
        "input_tokens": sum(call.input_tokens for call in calls),
        "output_tokens": sum(call.output_tokens for call in calls),
        "searches": len(site.sql("SELECT id FROM research_job WHERE task = 'search'")),
    }


def test_no_evidence_exits_with_3_and_prints_no_report(site):
    site.standins.web.results = []
    result = site.run("ask", QUESTION, *SMALL)
    assert (result.returncode, result.stdout) == (3, "")
    assert "No evidence" in result.stderr


def test_with_no_network_it_says_so_and_suggests_documents(site):
    site.environment["SEARXNG_URL"] = f"http://127.0.0.1:{free_port()}"
    result = site.run("ask", QUESTION, *SMALL)
    assert result.returncode == 1
    assert "no network" in result.stderr and "--docs" in result.stderr and "Traceback" not in result.stderr


def test_a_failed_run_is_printed_and_resumes_once_the_cause_is_mended(site):
    site.standins.model.script = lambda request: Refusal(401) if request.task == "answer" else None
    failed = site.run("ask", QUESTION, *SMALL, "--json")
    assert (failed.returncode, json.loads(failed.stdout)["status"]) == (1, "failed")
    assert "OPENAI_API_KEY" in failed.stderr and "redraft resume" in failed.stderr
    site.standins.model.script = None
    resumed = site.run("resume", "--json")
    assert (resumed.returncode, json.loads(resumed.stdout)["id"]) == (0, json.loads(failed.stdout)["id"])
    assert len(site.standins.model.calls_for("plan")) == 1


def test_ctrl_c_pauses_the_run(site):
    site.standins.set_speed(1)
    asking = site.start("ask", QUESTION, *SMALL)
    wait_for(lambda: site.standins.model.calls_for("draft"))
    asking.popen.send_signal(signal.SIGINT)
    assert asking.popen.wait() == 1
    assert "paused" in asking.output and "Traceback" not in asking.output
    site.standins.set_speed(100)
    assert site.run("resume").returncode == 0


@pytest.mark.parametrize(
    ("arguments", "status", "cure"),
    [
        (["  "], 2, "Type what you need to know"),
        ([QUESTION, "--evolve", "answer=x"], 2, "answer=3/1"),
        ([QUESTION, "--no-web"], 2, "--docs"),
        ([QUESTION, "--docs", "missing"], 1, "no file or folder"),
    ],
)
def test_bad_arguments_name_their_cure(site, arguments, status, cure):
    result = site.run("ask", *arguments)
    assert (result.returncode, site.standins.model.calls) == (status, [])
    assert cure in result.stderr and "Traceback" not in result.stderr
