"""One small, real call that shows whether an endpoint can serve a run, and if not, what to change."""

import time
from contextlib import suppress
from dataclasses import replace

from research.llm.client import Client, small_window
from research.llm.endpoint import Endpoint, Usage
from research.llm.errors import ModelRefused, ModelUnavailable
from research.method.ports import BadReply, Prompt, PromptTooLong
from research.text.messages import Message, joined

_CALL_SECONDS = 90  # a local server may first have to load its model
_ROOMY = 16_000
_FORM = {"type": "object", "properties": {"ok": {"type": "boolean"}}, "required": ["ok"], "additionalProperties": False}
_GREETING = Prompt("You are being tested.", 'Reply with this JSON: {"ok": true}', 200, _FORM, routine=True)


def try_endpoint(endpoint: Endpoint) -> tuple[bool, str]:
    """Whether it answered, and a message for a person."""
    client, started = Client(replace(endpoint, deadline=min(endpoint.deadline, _CALL_SECONDS))), time.monotonic()
    try:
        _greet(client)
    except (ModelRefused, ModelUnavailable, BadReply) as error:
        return False, str(error)
    except PromptTooLong:
        return False, Message(
            "window_tiny", "The model refused even a tiny prompt as too long. Give it a larger context window."
        )
    answered = Message(
        "model_answered",
        "%(model)s at %(host)s answered in %(seconds)s s.",
        model=endpoint.model,
        host=endpoint.host,
        seconds=f"{time.monotonic() - started:.1f}",
    )
    if client.ollama_window and client.ollama_window < _ROOMY:
        return True, joined(answered, small_window(endpoint, client.ollama_window))
    return True, answered


def _greet(client: Client) -> None:
    """Twice at most, as an unlisted model is given room to think only once it has shown the need."""
    with suppress(BadReply):
        client.complete(_GREETING, Usage())
        return
    client.complete(_GREETING, Usage())
