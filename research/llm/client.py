"""Streamed calls to an OpenAI-compatible endpoint, with our own deadlines and no hidden retries."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from json import JSONDecodeError
from typing import Any, cast
from urllib.parse import urlsplit

import httpx2
import openai

from research.llm import errors
from research.llm.profile import REASONING_ROOM, Profile
from research.llm.stream import Reception, WatchedBytes
from research.method.ports import BadReply, Prompt, PromptTooLong
from research.text.messages import Message
from research.text.words import estimate_tokens

OPENAI_URL = "https://api.openai.com/v1"
DEFAULT_MODEL, DEFAULT_FAST_MODEL = "gpt-6.1-terra", "gpt-6-luna"
_LOOK_EVERY = 0.2
_THIS_MACHINE = ("127.0.0.1", "localhost", "::1")
_NO_PROXIES = dict.fromkeys(("all://", "http://", "https://"))
_BROKEN_ENDS = ("", "error", "abort", "insufficient_system_resource")


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    model: str
    api_key: str = field(default="", repr=False)
    window: int = 128_000  # until an overflow teaches a smaller one
    deadline: float = 600

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).netloc.rpartition("@")[2]


@dataclass
class Usage:
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class Client:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.profile = Profile(endpoint.window)
        # HTTP_PROXY would carry calls to a model on this machine, with their documents, off to the proxy.
        is_local = urlsplit(endpoint.base_url).hostname in _THIS_MACHINE
        self._openai = openai.OpenAI(
            base_url=endpoint.base_url,
            api_key=endpoint.api_key or "none",
            max_retries=0,
            timeout=httpx2.Timeout(endpoint.deadline, connect=10),
            http_client=openai.DefaultHttpxClient(mounts=_NO_PROXIES) if is_local else None,
        )

    def complete(self, prompt: Prompt, usage: Usage, watch: Callable[[str], None] = lambda _: None) -> str:
        """Adds what it spends to `usage`. `watch` gets the text so far five times a second, and may raise."""
        while True:
            parameters = self.profile.parameters(prompt)
            try:
                reception = self._stream(prompt, parameters, usage, watch)
            except openai.APIError as error:
                self._learn_from(error, prompt, parameters)
                continue
            return self._accept(reception)

    def _stream(
        self, prompt: Prompt, parameters: dict[str, Any], usage: Usage, watch: Callable[[str], None]
    ) -> Reception:
        reception = Reception()
        look = self._lookout(reception, watch)
        stream = self._openai.chat.completions.create(
            model=self.endpoint.model,
            messages=[{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}],
            stream=True,
            extra_body=parameters,
        )
        try:
            if "html" in stream.response.headers.get("content-type", ""):
                raise errors.ModelRefused(
                    Message(
                        "reply_is_a_page",
                        "%(host)s answered with a web page, not a model's reply. Set the base URL to the API's "
                        "address (it "
                        "usually ends in /v1), and check for a proxy or sign-in page in between.",
                        host=self.endpoint.host,
                    )
                )
            stream.response.stream = WatchedBytes(cast(httpx2.SyncByteStream, stream.response.stream), look)
            for chunk in stream:
                reception.add(chunk)
        except JSONDecodeError:
            raise BadReply(
                Message(
                    "stream_not_json", "The model's stream held something other than JSON. Check any proxy in between."
                )
            ) from None
        finally:
            stream.close()
            if reception.chunks:
                usage.calls += 1
                usage.input_tokens += reception.input_tokens or estimate_tokens(prompt.system + prompt.user)
                usage.output_tokens += reception.output_tokens or estimate_tokens(reception.raw)
        return reception

    def _lookout(self, reception: Reception, watch: Callable[[str], None]) -> Callable[[], None]:
        """`watch` is called while a model still thinks or queues too, so that a pause need not wait for its words."""
        started, due, has_begun = time.monotonic(), 0.0, False

        def look() -> None:
            nonlocal due, has_begun
            now = time.monotonic()
            if now - started > self.endpoint.deadline:
                raise BadReply(
                    Message(
                        "reply_too_slow",
                        "The model had not finished after %(seconds)s seconds.",
                        seconds=f"{self.endpoint.deadline:g}",
                    )
                )
            if now >= due or (reception.raw and not has_begun):
                due, has_begun = now + _LOOK_EVERY, bool(reception.raw)
                if reception.is_looping:
                    raise BadReply(Message("reply_repeats", "The model kept repeating itself."))
                watch(reception.text)

        return look

    def _learn_from(self, error: openai.APIError, prompt: Prompt, parameters: dict[str, Any]) -> None:
        """Returns only if the same prompt is worth sending again at once."""
        if errors.is_overflow(error):
            tried = estimate_tokens(prompt.system + prompt.user) + prompt.max_tokens
            self.profile.window = min(self.profile.window, errors.stated_window(error) or tried, tried * 4 // 5)
            self.profile.reasoning_room = min(self.profile.reasoning_room, self.profile.window // 4)
            raise PromptTooLong from None
        if errors.status_of(error) in (400, 422) and self.profile.adapt(errors.complaint(error), parameters):
            return
        # The original is left out because it can echo the key.
        raise errors.classify(error, self.endpoint.host, self.endpoint.model, self.endpoint.api_key) from None

    def _accept(self, reception: Reception) -> str:
        if reception.finish_reason in ("length", "model_length"):
            if reception.reasoned or "<think" in reception.raw or not reception.text:
                self.profile.reasoning_room = min(REASONING_ROOM, self.profile.window // 4)
            raise BadReply(Message("reply_cut_off", "The model's reply was cut off at its length limit."))
        if reception.finish_reason in _BROKEN_ENDS:
            raise BadReply(
                Message(
                    "reply_unfinished",
                    "The model's reply stopped before its end. Check that the endpoint supports streaming.",
                )
            )
        if reception.finish_reason == "content_filter":
            raise BadReply(Message("reply_filtered", "The provider's content filter blocked the reply."))
        if reception.declined:
            raise BadReply(
                Message("reply_declined", "The model declined to answer. Reword the question, or use another model.")
            )
        if not reception.text:
            raise BadReply(Message("reply_empty", "The model's reply was empty."))
        return reception.text


@lru_cache(maxsize=8)
def client_for(endpoint: Endpoint) -> Client:
    """One client an endpoint, so that its connections and what was learnt about it are shared."""
    return Client(endpoint)
