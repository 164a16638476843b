"""Calls to an OpenAI-compatible endpoint, adapting to what it refuses, with no hidden retries of a paid call."""

from functools import cached_property, lru_cache
from json import JSONDecodeError
from typing import Any, NoReturn

import openai

from research.llm import cutting, errors
from research.llm.endpoint import Endpoint, Usage
from research.llm.prices import listing_of
from research.llm.profile import Profile
from research.llm.stream import Reception
from research.llm.watching import Watch, Watcher
from research.llm.wire import Wire, start
from research.method.ports import BadReply, Prompt, PromptTooLong
from research.text.messages import Message
from research.text.words import estimate_tokens

USUAL_WINDOW = 128_000
_BROKEN_ENDS = ("", "error", "abort", "insufficient_system_resource")
_NOBODY = Watcher()


class Client:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        listing = listing_of(endpoint)
        self._is_hosted = listing is not None
        self._may_queue = not (self._is_hosted and endpoint.base_url.startswith("https://"))
        self._given_window = endpoint.window or (listing and listing.model.context_window) or USUAL_WINDOW
        self.ollama_window: int | None = None
        self.profile = Profile(self._given_window, set() if endpoint.takes_effort else {"reasoning_effort"})
        if self._is_hosted:
            self.profile.expect_thinking()

    @cached_property
    def _wire(self) -> Wire:
        """Made at the first call, so that a fault in the settings fails that call, with its cure."""
        return Wire(self.endpoint)

    def model_names(self) -> list[str]:
        try:
            return start(self._wire.model_names()).result()
        except JSONDecodeError:
            return []
        except openai.APIError as error:
            if errors.status_of(error) in (404, 405):
                return []
            raise errors.classify(error, self.endpoint) from None

    def complete(self, prompt: Prompt, usage: Usage, watcher: Watcher = _NOBODY, room: int | None = None) -> str:
        """Adds what it spends to `usage`. `room` is for thinking, where a cap allows less than the usual."""
        room = self.profile.room_for(prompt) if room is None else room
        while True:
            parameters = self.profile.parameters(prompt, room)
            watch = Watch(self.endpoint, watcher, may_queue=self._may_queue)
            try:
                self._send(prompt, parameters, usage, watch)
            except openai.APIError as error:
                if not (errors.never_connected(error) and watch.is_in_a_queue):  # its backlog was full
                    self._learn_from(error, prompt, parameters, room)
                continue
            self._notice_a_cut(prompt, watch.reception, watcher)
            return self._accept(watch.reception, prompt, room)

    def _send(self, prompt: Prompt, parameters: dict[str, Any], usage: Usage, watch: Watch) -> None:
        messages = [{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}]
        body = {"model": self.endpoint.model, "messages": messages} | parameters
        got = watch.reception
        try:
            watch.await_end(start(self._wire.chat(body, watch.take)))
        except JSONDecodeError:
            raise BadReply(
                Message(
                    "stream_not_json", "The model's stream held something other than JSON. Check any proxy in between."
                )
            ) from None
        finally:
            if got.chunks:
                usage.calls += 1
                usage.input_tokens += got.input_tokens or estimate_tokens(prompt.system + prompt.user)
                usage.output_tokens += got.output_tokens or estimate_tokens(got.thinking + got.raw)
                usage.cache_read_tokens += got.cache_read_tokens
                usage.cache_write_tokens += got.cache_write_tokens

    def _learn_from(self, error: openai.APIError, prompt: Prompt, parameters: dict[str, Any], room: int) -> None:
        """Returns only if the same prompt is worth sending again at once."""
        if errors.ran_out_of_room(error):
            self.profile.widen(prompt.routine, room)
            raise _cut_off() from None
        if errors.is_overflow(error):
            self._shrink(prompt, errors.stated_window(error), room)
        if errors.is_about_a_parameter(error) and self.profile.adapt(errors.complaint(error), error.param, parameters):
            return
        # The original is left out because it can echo the key.
        raise errors.classify(error, self.endpoint) from None

    def _shrink(self, prompt: Prompt, stated: int | None, room: int) -> NoReturn:
        tried = estimate_tokens(prompt.system + prompt.user) + prompt.max_tokens + room
        self.profile.window = min(self.profile.window, stated if stated and stated < tried else tried * 4 // 5)
        raise PromptTooLong from None

    def _notice_a_cut(self, prompt: Prompt, got: Reception, watcher: Watcher) -> None:
        """A reply to part of a prompt is thrown away, since the part that is lost holds the instructions."""
        if self._is_hosted:
            return
        text = prompt.system + prompt.user
        window = cutting.window_shown_by(text, got.input_tokens)
        if (window or got.fingerprint == "fp_ollama") and (loaded := start(self._wire.ollama_window()).result()):
            if loaded != self.ollama_window:
                self.ollama_window, self.profile.window = loaded, min(self._given_window, loaded)
            window = loaded if cutting.is_cut(text, got.input_tokens, loaded) else None
        if window:
            watcher.say(small_window(self.endpoint, window))
            self._shrink(prompt, window, 0)

    def _accept(self, reception: Reception, prompt: Prompt, room: int) -> str:
        if reception.reasoned:
            self.profile.expect_thinking()
        if reception.finish_reason in ("length", "model_length"):
            if reception.reasoned or estimate_tokens(reception.text) < prompt.max_tokens / 2:
                self.profile.widen(prompt.routine, room)
            raise _cut_off()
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


def _cut_off() -> BadReply:
    return BadReply(Message("reply_cut_off", "The model's reply was cut off at its length limit."))


def small_window(endpoint: Endpoint, window: int) -> Message:
    return Message(
        "window_small",
        "%(host)s reads only %(window)s tokens at a time, so prompts are shortened to fit. For better reports give "
        "the model a larger window: start Ollama with OLLAMA_CONTEXT_LENGTH=16384.",
        host=endpoint.host,
        window=window,
    )


@lru_cache(maxsize=8)
def client_for(endpoint: Endpoint) -> Client:
    """One client an endpoint, so that its connections and what was learnt about it are shared."""
    return Client(endpoint)
