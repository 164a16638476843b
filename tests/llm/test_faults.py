"""What endpoints do to their callers, and how a run takes it."""

import itertools
import json
from datetime import date

import pytest
from django.utils import timezone

from research.engine.endpoints import configured_endpoints
from research.engine.execution import work_once
from research.engine.sweeper import sweep
from research.llm.client import Client, client_for
from research.llm.endpoint import Endpoint, Usage
from research.method.ports import BadReply, Prompt
from research.models import Job
from research.reports.as_json import run_as_json
from research.runs import control
from tests.driving import begin, research, work
from tests.standins.model import Refusal, Stream
from tests.standins.replies import reply_to

pytestmark = pytest.mark.usefixtures("db")


def refusal(status, message, headers=None, **fields):
    return Refusal(status, {"error": {"message": message, **fields}}, headers or {})


@pytest.mark.parametrize("dress", ["```json\n{}\n```", "Here {{you}} are: {}\nI hope that helps!", '{{"result": {}}}'])
def test_json_is_found_in_a_fence_in_prose_or_in_another_object(standins, dress):
    def script(request):
        reply = reply_to(request)
        return reply if isinstance(reply, str) else dress.format(json.dumps(reply))

    standins.model.script = script
    assert research(questions=1).status == "complete"
    assert not Job.objects.filter(faults__gt=0).exists()


def test_an_empty_object_gets_a_bounded_retry_and_then_a_clear_error(standins):
    standins.model.script = lambda request: "{}"
    query = research()
    assert (query.status, len(standins.model.calls)) == ("failed", 3)
    assert "did not reply with the JSON" in query.current_pass.error
    standins.model.script = None
    control.resume(query.pk)
    assert work(query).status == "complete"


@pytest.mark.parametrize("closed", [True, False])
def test_thinking_never_reaches_a_draft(standins, closed):
    def script(request):
        reply = reply_to(request)
        reply = reply if isinstance(reply, str) else json.dumps(reply)
        thought = ["<th", "ink>SECRET ", "musing"]
        return Stream([*thought, "</thi", "nk>", reply] if closed else [reply, *thought])

    standins.model.script = script
    run = run_as_json(research(questions=1))
    assert run["status"] == "complete"
    assert "SECRET" not in json.dumps(run) and "think" not in json.dumps(run)


@pytest.mark.parametrize("name", ["temperature", "top_k", "max_tokens", "response_format", "stream_options"])
def test_a_refused_parameter_is_dropped_and_stays_dropped(standins, name):
    standins.model.script = lambda r: refusal(400, f"Unsupported parameter: '{name}'") if name in r.body else None
    assert research(questions=1, answer=(2, 0)).status == "complete"
    refused = sum(name in call.request.body for call in standins.model.calls)
    assert refused == (2 if name == "response_format" else 1)  # a schema first, then plain JSON mode
    assert ("max_completion_tokens" in standins.model.calls[-1].request.body) == (name == "max_tokens")


@pytest.mark.parametrize("message", ["This model's maximum context length is 8192 tokens.", "The prompt is too long."])
def test_prompts_shrink_to_a_small_window(standins, message):
    def too_long(request):
        return len(request.system + request.user) // 4 + request.body["max_tokens"] > 8192

    standins.model.script = lambda request: refusal(400, message) if too_long(request) else None
    standins.web.results = [f"/long/{number}" for number in range(10)]
    query = research(question="What does research show?", questions=2, reading=50_000)
    assert query.status == "complete"
    assert 1 <= sum(too_long(call.request) for call in standins.model.calls) <= 6
    # A window that is not stated is taken as 4/5 of the last refused call, which may have been only just too long.
    window = client_for(configured_endpoints().fast).profile.window
    assert window == 8192 if "8192" in message else window >= 8192 * 4 // 5
    answers = [call for call in standins.model.calls_for("answer") if not too_long(call.request)]
    assert max(call.input_tokens + call.request.body["max_tokens"] for call in answers) > window * 4 // 5


@pytest.mark.parametrize(
    "broken",
    [
        lambda: Stream(["BROKEN half a"], finish="length"),
        lambda: Stream(["BROKEN half a"], finish=None),
        lambda: Stream(itertools.repeat("BROKEN again and again. "), pause=0.001),
    ],
    ids=["cut at the limit", "stops early", "repeats for ever"],
)
def test_the_last_good_draft_stands_when_a_revision_breaks(standins, broken):
    standins.model.script = lambda request: broken() if request.task == "revise" else None
    run = run_as_json(research(questions=1))
    assert run["status"] == "complete"
    assert "BROKEN" not in json.dumps(run)
    assert "revise" not in [revision["kind"] for revision in run["revisions"]]


def test_a_deadline_ends_a_dripping_stream(standins):
    standins.model.script = lambda request: Stream(map(str, itertools.count()), pause=0.02)
    with pytest.raises(BadReply, match="had not finished"):
        Client(Endpoint(f"{standins.url}/v1", "any", deadline=1)).complete(Prompt("a", "b", 10), Usage())


def test_a_model_that_spends_its_limit_on_reasoning_gets_more_room(standins):
    standins.model.script = lambda r: Stream([""], finish="length") if r.body["max_tokens"] < 5000 else None
    assert research(questions=1).status == "complete"


def test_retry_after_is_honoured(standins):
    replies = [refusal(429, "Slow down", {"Retry-After": "40"}), refusal(503, "Busy")]
    standins.model.script = lambda request: replies.pop(0) if replies else None
    query = work(begin(), until=lambda query: standins.model.calls)
    assert (Job.objects.get(task="plan").run_after - timezone.now()).total_seconds() > 20
    assert not work_once()
    assert work(query).status == "complete"


def test_a_long_outage_pauses_the_run_which_then_goes_on_by_itself(standins):
    standins.model.script = lambda request: refusal(502, "Bad gateway") if request.task == "answer" else None
    query = research()
    assert (query.status, query.latest.number) == ("paused", 1)
    assert "is failing (502)" in query.current_pass.error
    standins.model.script = None
    query.passes.update(resume_at=timezone.now())
    sweep()
    assert work(query).status == "complete"
    assert len(standins.model.calls_for("plan")) == 1


@pytest.mark.parametrize(
    ("reply", "cure"),
    [
        (refusal(401, "Incorrect API key provided: stand-in-key"), "OPENAI_API_KEY"),
        (refusal(404, "No such thing", code="model_not_found"), "REDRAFT_MODEL"),
        (refusal(429, "You exceeded your quota", type="insufficient_quota"), "Add credit"),
        (Refusal(200, "<html><body>Sign in</body></html>"), "/v1"),
        (refusal(400, "Odd request with stand-in-key"), "base URL"),
    ],
)
def test_a_lasting_fault_stops_the_run_at_once_with_cause_and_cure(standins, caplog, reply, cure):
    standins.model.script = lambda request: reply
    run = run_as_json(research())
    assert (run["status"], run["report"], run["revisions"], len(standins.model.calls)) == ("failed", None, [], 1)
    assert cure in run["error"]
    assert "stand-in-key" not in run["error"] + caplog.text


def test_a_japanese_question_over_english_sources_gets_a_japanese_report(standins):
    run = run_as_json(research(question="ヒートポンプを導入すべきでしょうか？"))
    assert all(heading in run["report"] for heading in ("## 要約", "## 現状", "## 参考文献"))
    supported = [sentence for sentence in run["sentences"] if sentence["state"] == "supported"]
    assert supported
    assert all(citation["quote"].isascii() for sentence in supported for citation in sentence["citations"])


def test_prompts_carry_todays_date_and_sources_show_theirs(standins):
    standins.web.rewrite = lambda path, html: html.replace('content="2025-', 'content="2021-')
    run = run_as_json(research(question="What happened to heat pumps in the last 12 months?", questions=1))
    assert all(f"{date.today():%B %Y}" in call.request.system for call in standins.model.calls)
    assert "2021-" in standins.model.calls_for("answer")[0].request.text_of("passages")
    assert "2021-" in run["report"].partition("## References")[2]


def test_the_fast_model_takes_questions_answers_and_checks(standins, settings):
    settings.REDRAFT_FAST_MODEL = "cheap"
    research(questions=1)
    cheap = {call.request.task for call in standins.model.calls if call.request.body["model"] == "cheap"}
    assert cheap == {"question", "answer", "check"}
