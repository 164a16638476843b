"""Servers on one's own hardware: they cut prompts, stay silent, and take one call at a time."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from research.engine.execution import work_once
from research.llm import watching
from research.llm.client import Client
from research.llm.endpoint import Endpoint, Usage
from research.llm.errors import ModelUnavailable
from research.llm.trial import try_endpoint
from research.llm.watching import Watcher
from research.method.ports import Prompt, PromptTooLong
from research.models import Job, Pass
from research.runs import control
from research.runs.starting import Caps
from tests.driving import begin, research, work
from tests.llm.wire import body_of, counts, event, say_hello, send
from tests.processes import wait_for
from tests.standins.model import Call

WINDOW = 4096


@pytest.fixture
def ollama(serve):
    def ollama(kept, tells_window=True):
        def answer(request):
            if request.path == "/api/ps":
                loaded = {"name": "small:latest"} | ({"context_length": WINDOW} if tells_window else {})
                return send(request, json.dumps({"models": [loaded]}))
            sent = sum(len(message["content"]) for message in body_of(request)["messages"]) // 4
            usage = counts("fp_ollama", prompt_tokens=sent if sent <= WINDOW else kept, completion_tokens=2)
            return send(request, event("stop", content="Hello."), usage)

        return Endpoint(f"{serve(answer)}/v1", "small")

    return ollama


@pytest.mark.parametrize("tells_window", [True, False])
@pytest.mark.parametrize("kept", [WINDOW, WINDOW // 2 + 2])
def test_a_reply_to_a_cut_prompt_is_thrown_away_and_the_setting_named(ollama, kept, tells_window):
    client, notices = Client(ollama(kept, tells_window)), []
    with pytest.raises(PromptTooLong):
        client.complete(Prompt("a", "some words " * 3000, 100), Usage(), Watcher(say=notices.append))
    assert client.profile.window == WINDOW
    assert "OLLAMA_CONTEXT_LENGTH" in notices[-1]
    assert client.complete(Prompt("a", "some words " * 1000, 100), Usage()) == "Hello."


def test_ollamas_window_is_learnt_before_any_prompt_is_cut(ollama):
    client = Client(ollama(WINDOW))
    say_hello(client)
    assert client.profile.window == WINDOW
    is_fine, message = try_endpoint(client.endpoint)
    assert is_fine and "only 4096 tokens" in message


def test_a_run_sizes_its_prompts_to_a_server_that_cuts_them(db, standins, monkeypatch):
    sent = Call.input_tokens.fget
    monkeypatch.setattr(Call, "input_tokens", property(lambda call: min(WINDOW, sent(call))))
    standins.web.results = [f"/long/{number}" for number in range(10)]
    assert research(question="What does research show?", reading=20_000).status == "complete"
    assert sum(sent(call) > WINDOW for call in standins.model.calls) == 1


@pytest.mark.parametrize(
    "stop",
    [control.pause, control.cancel, None],
    ids=["pause", "cancel", "the time cap"],
)
def test_a_silent_endpoint_is_noticed_and_the_call_can_be_stopped(transactional_db, standins, monkeypatch, stop):
    monkeypatch.setattr(watching, "QUIET_SECONDS", 0.1)
    over = threading.Event()
    standins.model.script = lambda request: over.wait(120) and None
    query = work(begin(limits=Caps(max_seconds=3600)), until=lambda query: Job.objects.filter(task="plan").exists())
    with ThreadPoolExecutor(1) as pool:
        try:
            call = pool.submit(lambda: (work_once(), connection.close()))
            wait_for(lambda: "sending nothing" in Pass.objects.get().notice)
            if stop:
                stop(query.pk)
            else:
                monkeypatch.setattr(Pass, "elapsed", 3601)
            call.result(timeout=30)
            assert standins.model.calls[0].ended is None
        finally:
            over.set()
    assert Pass.objects.get().status != "running"


def test_silence_until_the_deadline_is_an_outage(serve):
    over = threading.Event()
    with pytest.raises(ModelUnavailable, match="REDRAFT_CALL_SECONDS"):
        say_hello(Client(Endpoint(serve(lambda request: over.wait(60)), "any", deadline=0.3)))
    over.set()


def test_calls_that_queue_at_the_server_do_not_use_up_their_deadline(serve):
    slot, served = threading.Lock(), []

    def one_at_a_time(request):
        served.append(body_of(request))
        with slot:
            time.sleep(0.3)
            send(request, event("stop", content="Hello."))

    client = Client(Endpoint(serve(one_at_a_time), "any", deadline=2))
    with ThreadPoolExecutor(12) as pool:
        assert list(pool.map(lambda _: say_hello(client), range(12))) == ["Hello."] * 12
    assert len(served) == 12


def test_a_call_goes_on_waiting_while_other_workers_are_being_served(serve):
    asked = threading.Event()

    def after_the_others(request):
        body_of(request)
        asked.wait(60)
        send(request, event("stop", content="Hello."))

    client = Client(Endpoint(serve(after_the_others), "any", deadline=0.5))
    watcher = Watcher(has_served_others=lambda seconds: asked.set() or True)
    assert client.complete(Prompt("a", "b", 10), Usage(), watcher) == "Hello."
