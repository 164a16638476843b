"""Each hosted service's own ways, as its documents and its users describe them."""

import json

import pytest
from django.utils import timezone

from research.llm.client import Client
from research.llm.endpoint import Endpoint, Usage
from research.llm.errors import ModelRefused, ModelUnavailable
from research.method.ports import BadReply
from research.models import Job
from tests.driving import begin, research, work
from tests.llm.wire import body_of, counts, error, event, say_hello, send
from tests.standins.model import Refusal, Stream

NO_ROOM = "Could not finish the message because max_tokens or model output limit was reached. Please try again."
UNVERIFIED = "Your organization must be verified to stream this model. Please go to the settings and verify it."


@pytest.fixture
def answering(serve):
    """A client whose endpoint answers each request's body with the pieces, and status, that the function gives."""

    def answering(reply, model="any"):
        def answer(request):
            bodies.append(body_of(request))
            status, *pieces = reply(bodies[-1])
            send(request, *pieces, status=status)

        bodies = []
        return Client(Endpoint(f"{serve(answer)}/v1", model)), bodies

    return answering


def refusal(status, message, headers=None, **fields):
    return Refusal(status, {"error": {"message": message, **fields}}, headers or {})


@pytest.mark.parametrize("said", ["API key not valid. Please pass a valid API key.", "API key expired."])
def test_geminis_400_in_a_list_is_a_wrong_key(answering, said):
    client, bodies = answering(lambda body: (400, f"[{error(code=400, message=said, status='INVALID_ARGUMENT')}]"))
    with pytest.raises(ModelRefused, match="refused the API key"):
        say_hello(client)
    assert len(bodies) == 1


def test_geminis_wait_is_read_from_its_body(answering):
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "37s"}]
    client, _ = answering(lambda body: (429, f"[{error(code=429, message='Quota exceeded', details=details)}]"))
    with pytest.raises(ModelUnavailable) as raised:
        say_hello(client)
    assert raised.value.retry_after == 37


def test_thinking_that_shows_only_in_the_total_is_counted_and_its_stub_gets_more_room(answering):
    def gemini(body):
        thought = min(20_000, body["max_tokens"] - 3)
        text, end = ("Hello.", "stop") if thought == 20_000 else ("Hel", "length")
        return 200, event(end, content=text), counts(prompt_tokens=9, completion_tokens=3, total_tokens=12 + thought)

    (client, bodies), usage = answering(gemini, "gemini-3.8-flash"), Usage()
    with pytest.raises(BadReply, match="length limit"):
        say_hello(client, usage)
    assert say_hello(client, usage) == "Hello."
    assert usage.output_tokens == bodies[0]["max_tokens"] + 20_003


@pytest.mark.parametrize(
    "cramped", [Stream(['{"ti'], finish="length"), refusal(400, NO_ROOM)], ids=["a stub", "OpenAI's 400"]
)
def test_a_run_completes_with_a_model_that_needs_much_room_to_think(db, standins, cramped):
    standins.model.script = lambda request: cramped if request.body["max_tokens"] < 20_000 else None
    assert research(questions=1).status == "complete"
    assert not Job.objects.filter(state="failed").exists()
    assert all("max_tokens" in call.request.body for call in standins.model.calls)


def test_openais_defaults_get_an_effort_for_each_role_and_room_from_the_first_call(db, standins, settings):
    def openai(request):
        for name in {"top_k", "max_tokens", "temperature"} & set(request.body):
            return refusal(400, f"Unsupported parameter: '{name}' is not supported with this model.", param=name)
        assert request.body["max_completion_tokens"] > 4000
        return None

    settings.REDRAFT_MODEL, standins.model.script = "", openai
    assert research(questions=1).status == "complete"
    efforts = {(call.request.body["model"], call.request.body["reasoning_effort"]) for call in standins.model.calls}
    assert efforts == {("gpt-6.1-terra", "medium"), ("gpt-6-luna", "low")}
    assert not Job.objects.filter(faults__gt=0).exists()


@pytest.mark.parametrize(
    "said", ['"llama3.2" does not support thinking', "Unrecognized request argument supplied: reasoning_effort"]
)
def test_a_plain_model_is_not_asked_for_an_effort_again(answering, said):
    client, bodies = answering(
        lambda body: (400, error(message=said)) if "reasoning_effort" in body else (200, event("stop", content="Hi."))
    )
    assert [say_hello(client), say_hello(client), len(bodies)] == ["Hi.", "Hi.", 3]


def test_room_to_think_is_cut_to_the_most_that_a_model_may_write(answering):
    said = "max_tokens is too large: 12100. This model supports at most 4096 completion tokens."
    client, bodies = answering(
        lambda body: (400, error(message=said)) if body["max_tokens"] > 4096 else (200, event("stop", content="Hi.")),
        "gpt-4-turbo",
    )
    assert (say_hello(client), bodies[-1]["max_tokens"]) == ("Hi.", 4096)


def test_openrouters_passing_402_is_waited_out(db, standins):
    held = [refusal(402, "Retry shortly", {"Retry-After": "40"}, metadata={"reason": "in_flight_budget_exhausted"})]
    standins.model.script = lambda request: held.pop() if held else None
    query = work(begin(questions=1), until=lambda query: standins.model.calls)
    assert "holding the account's credit" in query.current_pass.notice
    assert (Job.objects.get(task="plan").run_after - timezone.now()).total_seconds() > 20
    assert work(query).status == "complete"


def test_an_account_that_may_not_stream_goes_on_without(db, standins):
    unverified = refusal(400, UNVERIFIED, param="stream", code="unsupported_value")
    standins.model.script = lambda request: unverified if request.body.get("stream") else None
    query = research(questions=1)
    assert query.status == "complete"
    assert (
        sum("stream" in call.request.body or "stream_options" in call.request.body for call in standins.model.calls)
        == 1
    )
    assert query.current_pass.output_tokens == sum(call.output_tokens for call in standins.model.calls)


@pytest.mark.parametrize("streams", [True, False])
def test_of_mistrals_list_of_parts_only_the_text_is_kept(answering, streams):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "SECRET"}]}
    text = {"type": "text", "text": "Hel"}
    whole = {"message": {"content": [thought, text, {"type": "text", "text": "lo."}]}, "finish_reason": "stop"}
    pieces = [event(content=[thought]), event(content=[thought, text]), event("stop", content="lo.")]
    client, _ = answering(lambda body: (200, *(pieces if streams else [json.dumps({"choices": [whole]})])))
    assert say_hello(client) == "Hello."


@pytest.mark.parametrize("pasted", ["sk-abc\u200b", "\ufeffsk-abc\r\n", "\u00a0“sk-abc”", "Bearer sk-\u00adabc"])
def test_a_pasted_key_is_trimmed(db, standins, settings, pasted):
    settings.OPENAI_API_KEY = pasted
    work(begin(), until=lambda query: standins.model.calls)
    assert standins.model.calls[0].request.headers["Authorization"] == "Bearer sk-abc"


def test_a_key_that_no_trimming_mends_is_named_as_the_cause(db, standins, settings):
    settings.OPENAI_API_KEY = "sk-a…c"
    assert "Copy it again" in research().current_pass.error


def test_azures_unknown_deployment_is_named(answering):
    client, _ = answering(lambda body: (404, error(code="DeploymentNotFound", message="It does not exist.")))
    with pytest.raises(ModelRefused, match="no deployment called “any”"):
        say_hello(client)
