"""What providers put on the wire, and what the client makes of it."""

import itertools
import time
from email.utils import formatdate

import pytest

from research.llm.client import Client
from research.llm.endpoint import Endpoint, Usage
from research.llm.errors import Interrupted, ModelRefused, ModelUnavailable
from research.llm.watching import Watcher
from research.method.ports import BadReply, Prompt, PromptTooLong
from tests.llm.wire import error, event

KEY = "key-that-must-stay-secret"
OVER_THE_MINUTE = "Request too large for any on tokens per min (TPM): Limit 6000, Requested 10010."


@pytest.fixture
def replying(serve):
    def replying(pieces, status=200, headers=None, deadline=30):
        def answer(request):
            request.rfile.read(int(request.headers["Content-Length"]))
            request.send_response(status)
            for name, value in (headers or {}).items():
                request.send_header(name, value)
            request.end_headers()
            for piece in pieces:
                request.wfile.write(piece.encode())
                time.sleep(0.005)

        return Client(Endpoint(f"{serve(answer)}/v1", "any", KEY, deadline=deadline))

    return replying


def ask(client, **options):
    return client.complete(Prompt("a", "word " * 8000, 10), Usage(), **options)


def test_keep_alive_comments_do_not_outlast_the_deadline(replying):
    with pytest.raises(ModelUnavailable, match="sent no reply"):
        ask(replying(itertools.repeat(": still here\n\n", 2000), deadline=0.3))


@pytest.mark.parametrize("piece", [": still here\n\n", event(reasoning_content="Hm.")], ids=["queued", "thinking"])
def test_a_call_can_be_stopped_before_its_first_word(replying, piece):
    def stop(text):
        raise Interrupted

    with pytest.raises(Interrupted):
        ask(replying(itertools.repeat(piece, 2000)), watcher=Watcher(stop))


@pytest.mark.parametrize(
    ("pieces", "said"),
    [
        *[([event(content="Half a"), event(end)], "before its end") for end in ("error", "abort")],
        ([event(content="Half a"), event("model_length")], "length limit"),
        ([event(refusal="I cannot help."), event("stop")], "declined"),
        (["data: upstream timed out\n\n"], "other than JSON"),
        ([event(content="Half a"), f"data: {error(code=400, message='Engine died')}\n\n"], "Engine died"),
    ],
)
def test_a_reply_that_ended_badly_is_never_taken_for_whole(replying, pieces, said):
    with pytest.raises(BadReply, match=said):
        ask(replying(pieces))


@pytest.mark.parametrize(
    ("code", "kind", "said"), [(402, ModelRefused, "Add credit"), (429, ModelUnavailable, "limiting the rate")]
)
def test_an_error_inside_a_stream_counts_by_its_code(replying, code, kind, said):
    with pytest.raises(kind, match=said):
        ask(replying([f"data: {error(code=code, message='No.')}\n\n"]))


@pytest.mark.parametrize(
    ("status", "body", "kind", "said"),
    [
        (400, error(code="content_filter", param="prompt"), BadReply, "content filter"),
        (403, error(code=403, metadata={"flagged_input": "word"}), BadReply, "content filter"),
        (403, error(code="model_not_found"), ModelRefused, "REDRAFT_MODEL"),
        (403, error(message=f"Country not supported for {KEY}"), ModelRefused, "Country not supported"),
        (429, error(message="Rate limit reached on tokens per min (TPM): Limit 6000"), ModelUnavailable, "rate"),
    ],
)
def test_only_a_fault_of_the_settings_stops_a_run(replying, status, body, kind, said):
    with pytest.raises(kind, match=said) as raised:
        ask(replying([body], status))
    assert KEY not in str(raised.value)


@pytest.mark.parametrize("status", [413, 429])
def test_a_prompt_over_the_accounts_tokens_a_minute_must_shrink(replying, status):
    client = replying([error(message=OVER_THE_MINUTE, code="rate_limit_exceeded")], status)
    with pytest.raises(PromptTooLong):
        ask(client)
    assert client.profile.window == 6000


@pytest.mark.parametrize("form", ["seconds", "milliseconds", "date"])
def test_each_form_of_retry_after_is_read(replying, form):
    headers = {
        "seconds": {"Retry-After": "90"},
        "milliseconds": {"retry-after-ms": "90000"},
        "date": {"Retry-After": formatdate(time.time() + 90, usegmt=True)},
    }
    with pytest.raises(ModelUnavailable) as raised:
        ask(replying([error(message="Slow down")], 429, headers[form]))
    assert 60 < raised.value.retry_after <= 90


def test_a_model_on_this_machine_is_never_called_through_a_proxy(replying, serve, monkeypatch):
    proxied = []
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", serve(lambda request: proxied.append(request.path)))
    assert (ask(replying([event("stop", content="Hello.")])), proxied) == ("Hello.", [])
